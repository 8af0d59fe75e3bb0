"""A lens's data set and settings in words."""

from collections.abc import Collection
from typing import NamedTuple

from ...core.spectral.operators import operator_for
from ..lens import Lens
from ..state import text_of
from ..storage.uploads import FILE_ROLES, Upload


class Phrase(NamedTuple):
    """One setting in words, and which lines mention it."""

    words: str
    in_short_line: bool = False
    in_full_line: bool = False


def source_title(lens: Lens) -> str:
    source = lens.source
    return _file_name(lens, source.file) if isinstance(source, Upload) else source.title


def settings_line(lens: Lens, everything: bool = True) -> str:
    """The settings in words: all that apply, or only those that differ from the defaults."""
    return _line(lens, everything)


def told_apart(a: Lens, b: Lens) -> tuple[str, str]:
    """A short line of settings for each of two results. Both name whatever the two differ in."""
    ours, theirs = _phrases(a), _phrases(b)
    differing = {name for name in ours.keys() & theirs if ours[name].words != theirs[name].words}
    first, second = (_line(each, False, differing) for each in (a, b))
    if first == second and a.source != b.source:
        second += " (another file of the same name)"
    return first, second


def _line(lens: Lens, everything: bool, also: Collection[str] = ()) -> str:
    parts = [
        phrase.words
        for name, phrase in _phrases(lens).items()
        if phrase.in_short_line or (everything and phrase.in_full_line) or name in also
    ]
    return source_title(lens) + (": " if parts else "") + ", ".join(parts)


def _phrases(lens: Lens) -> dict[str, Phrase]:
    """A phrase for each setting that the spectrum or its verdicts depend on."""
    page = lens.page
    phrases = _source_phrases(lens)
    phrases["absolute"] = Phrase(
        "absolute values" if page.absolute else "signs kept", page.absolute
    )
    if lens.graph.coupled:
        phrases["eps"] = Phrase(f"ε = {lens.eps:g}", True)
    if lens.modes is not None:
        band = lens.modes.ranks
        phrases["unmix"] = Phrase(f"modes of ranks {band[0]} to {band[-1]}", True)
    is_unusual = lens.operator != operator_for(lens.graph).name
    window = "the first ranks" if page.near is None else f"around eigenvalue {page.near:g}"
    draws = f"up to {page.draws} draws" if page.draws else "the usual draws"
    return phrases | {
        "operator": Phrase(f"operator = {lens.operator}", is_unusual, True),
        "near": Phrase(window, False, page.near is not None),
        "k": Phrase(f"last rank {lens.k}"),
        "chance": Phrase(f"judged against {lens.asked.null.title}", False, bool(page.chance)),
        "draws": Phrase(draws, False, page.draws is not None),
    }


def _source_phrases(lens: Lens) -> dict[str, Phrase]:
    source, phrases = lens.source, {}
    changed, is_file = source.model_dump(exclude_defaults=True), isinstance(source, Upload)
    for name in type(source).model_fields:
        value, key = source.shown(name), f"{source.name}.{name}"
        if is_file and name in FILE_ROLES:
            if name != "file":  # the line starts with that one's name
                phrases[key] = Phrase(f"{name} = {_file_name(lens, value) if value else 'none'}")
        elif is_file or source.applies(name):
            is_set = not is_file and value not in (False, None)
            phrases[key] = Phrase(f"{name} = {text_of(value) or 'auto'}", name in changed, is_set)
    return phrases


def _file_name(lens: Lens, token: str) -> str:
    return lens.storage.uploads.stored(token).name
