"""A lens's data set and settings in words."""

from ...core.spectral.operators import operator_for
from ..lens import Lens
from ..state import text_of
from ..storage.uploads import FILE_ROLES, Upload


def source_title(lens: Lens) -> str:
    source = lens.source
    return (
        lens.storage.uploads.stored(source.file).name
        if isinstance(source, Upload)
        else source.title
    )


def settings_line(lens: Lens, everything: bool = True) -> str:
    """The settings in words: all that apply, or only those that differ from the defaults."""
    source = lens.source
    changed = source.model_dump(exclude_defaults=True, exclude={*FILE_ROLES})
    names = (
        changed if isinstance(source, Upload) else filter(source.applies, type(source).model_fields)
    )
    parts = [
        f"{name} = {text_of(source.shown(name))}"
        for name in names
        if name in changed or (everything and source.shown(name) not in (False, None))
    ]
    if lens.page.absolute:
        parts.append("absolute values")
    if lens.graph.coupled:
        parts.append(f"ε = {lens.eps:g}")
    if lens.modes is not None:
        parts.append(f"modes of ranks {lens.modes.ranks[0]} to {lens.modes.ranks[-1]}")
    if everything or lens.operator != operator_for(lens.graph).name:
        parts.append(f"operator = {lens.operator}")
    return source_title(lens) + (": " if parts else "") + ", ".join(parts)
