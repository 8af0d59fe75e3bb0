"""Shapes and findings in words. Each sentence says only what its argument holds."""

from collections.abc import Sequence

from ..counting import counted
from ..graph import Graph
from ..phrasing import (
    capitalized,
    class_phrase,
    node_phrase,
    own_name,
    percent,
    shared_group,
)
from ..places import Place
from ..places.telling import VERDICTS, chance_sentence
from ..spectral.eigenpairs import Spectrum
from .causes import minor_component
from .meaning import CLEAR_NAME, Name, names_of
from .modes import Modes
from .phrases import ONE_NODE_MASS, classes_phrase, place
from .shapes import Shape, shape
from .verdicts import Finding, Part, findings

HOST_SUFFICES = 0.8  # a squared cosine; noise seldom passes it
WHOLE_SPLIT = 0.8  # of the nodes around two places
MOSTLY = 0.5  # of a rank, for the places that name it


def headline(result: Spectrum, rank: int) -> str:
    """Where a rank's mass is and, if it is localized, its verdict. That takes null graphs.

    >>> from eigenlens.core import load, spectrum
    >>> headline(spectrum(load("twolevel"), k=10), 1)
    'Rank 1 is spread out, and sets bead 1 against bead 5'
    """
    found = findings(result, [rank])
    seen = found[0] if found else shape(result, rank)
    return description(result, seen, judged=True, parts=found.parts[rank])


def description(
    result: Spectrum, seen: Shape, judged: bool = False, parts: Sequence[Part] = ()
) -> str:
    """A `Finding` gets its verdict. A mere shape that was `judged` is known not to be localized,
    and may still set the places of its `parts` apart."""
    subject = _subject(result, seen.rank)
    graph, verdict = (
        result.graph,
        f". {VERDICTS[seen.verdict]}" if isinstance(seen, Finding) else "",
    )
    if minor_component(result, seen.rank) is not None:
        holding = place(graph, seen) if seen.names else node_phrase(graph, seen.top_node)
        return f"{subject} lives on a separate component, which holds {holding}{verdict}"
    if result.repeated[seen.rank]:
        return f"{subject} is in a repeated eigenvalue, shown in its most localized basis{verdict}"
    if seen.nodes > 0.995 * graph.n:
        return f"{subject} is spread evenly over all {graph.n:,} nodes"
    if isinstance(seen, Finding) and seen.parts and not _is_told_by_labels(seen):
        return f"{subject} is {made_of(seen.parts)}{verdict}"
    if verdict or (not judged and seen.concentrated):
        return f"{subject} has {whereabouts(graph, seen)}{verdict}"
    if judged and _share(parts) >= MOSTLY:
        first, second = _named(parts)
        ending = f"against {_brief(second.place)}" if second else "apart"
        return f"{subject} is spread out, and sets {_brief(first.place)} {ending}"
    return _extent(result, seen.rank, seen.names, spread_out=judged)


def made_of(parts: Sequence[Part]) -> str:
    """Such as: mostly Michigan, against Kentucky."""
    first, second = _named(parts)
    how_far = "mostly" if _share(parts) >= MOSTLY else "partly"
    layer = first.place.name.removeprefix(first.place.short_name)
    against = f", against {_brief(second.place)}" if second else ""
    return f"{how_far} {_brief(first.place)}{against}{',' * bool(against and layer)}{layer}"


def _brief(place: Place) -> str:
    """The sentence says "mostly" already, so a place that is roughly a class takes its name."""
    if place.resembles and place.short_name.startswith("roughly "):
        return place.resembles
    name = place.short_name.replace(", around ", " around ")
    if name.startswith("mostly ") and " around " in name:
        return f"the nodes around {name.partition(' around ')[2]}"
    return f"a {name}" if name.startswith("part of ") else name


def _named(parts: Sequence[Part]) -> tuple[Part, Part | None]:
    """The largest part, and the largest on the other side of it in the same layer.

    Of the two sides of one split, the smaller is named first, since it is what stands out.
    """
    first = parts[0]
    against = (p for p in parts if p.sign != first.sign and p.place.layer == first.place.layer)
    second = next((p for p in against if not _nest(p.place, first.place)), None)
    if (
        second
        and _is_one_split(first, second)
        and len(second.place.members) < len(first.place.members)
    ):
        return second, first
    return first, second


def _nest(one: Place, other: Place) -> bool:
    return one.parent is other or other.parent is one


def _is_one_split(first: Part, second: Part) -> bool:
    """Whether each of the two places is nearly all that surrounds the other."""
    assert first.place.evidence is not None
    together = len(first.place.members) + len(second.place.members)
    return together >= WHOLE_SPLIT * first.place.evidence.nodes


def _share(parts: Sequence[Part]) -> float:
    """Of a rank, in the places that are named for it. Two halves of one split count once."""
    if not parts:
        return 0.0
    first, second = _named(parts)
    if second is None or _is_one_split(first, second):
        return max(first.share, second.share if second else 0)
    return first.share + second.share


def _is_told_by_labels(found: Finding) -> bool:
    """A group that an attribute splits needs no places to tell it: a Congress, split by party."""
    return bool(found.names and found.sign_follows not in (None, found.names[0].noun))


def extent(result: Spectrum, rank: int) -> str:
    """How many nodes take part in a rank, and which. It needs no host, and so suits a preview."""
    names = names_of(result.graph, result.vectors[:, rank] ** 2)
    return _extent(result, rank, names, spread_out=False)


def _extent(result: Spectrum, rank: int, names: tuple[Name, ...], spread_out: bool) -> str:
    graph, subject = result.graph, _subject(result, rank)
    taking_part = f"about {float(f'{1 / result.ipr[rank]:.2g}'):,.0f} of {graph.n:,} nodes"
    clear = [name for name in names if name.fit >= CLEAR_NAME]
    most = f", most of all {classes_phrase(clear[0], 1)}" if clear else ""
    if spread_out:
        return f"{subject} is spread out: {taking_part} take part{most}"
    return f"{subject} takes in {taking_part}{most}"


def _subject(result: Spectrum, rank: int) -> str:
    return f"Rank {rank}" if result.near is None else f"The vector at {result.values[rank]:.5g}"


def mode_description(modes: Modes, seen: Shape) -> str:
    """`seen` is the shape of a mode of `modes.in_place`."""
    return f"Mode {seen.rank} has {whereabouts(modes.spectrum.graph, seen)}"


def whereabouts(graph: Graph, seen: Shape) -> str:
    """Such as: 98.0% of its mass on the 106th Congress and splits it by party."""
    top = node_phrase(graph, seen.top_node)
    if seen.top_mass >= ONE_NODE_MASS:
        return f"{percent(seen.top_mass)} of its mass on {top}"
    split = f", split by {seen.sign_follows}" if seen.sign_follows else ""
    if not seen.names:
        nodes = f"{len(seen.members):,} of {graph.n:,} nodes"
        return f"{percent(seen.mass)} of its mass on {nodes}, led by {top}{split}"
    name, *further = seen.names
    (first, mass), *others = name.classes
    words = f"{percent(mass)} of its mass on {class_phrase(name.noun, first)}"
    for other, share in others[:1]:
        words += f" and {percent(share)} on {class_phrase(name.noun, other)}"
    if others:
        words += split
    elif seen.sign_follows not in (None, name.noun):
        words += f" and splits it by {seen.sign_follows}"
    for also in further:
        words += f"; {percent(also.classes[0][1])} is on {classes_phrase(also, 1)}"
    return words


def facts(graph: Graph, found: Finding) -> dict[str, str]:
    """All that was concluded about a finding, as labelled sentences."""
    enough = "reproduces" if found.host_overlap >= HOST_SUFFICES else "does not reproduce"
    count = counted(len(found.members), "node")
    said = {
        "Verdict": f"{found.verdict.capitalize()}. {chance_sentence(graph, found.evidence)}",
        **({"Places": capitalized(made_of(found.parts)) + "."} if found.parts else {}),
        "Cause": f"{found.cause.capitalize()}.",
        "Host": f"{count}, with {percent(found.mass)} of the mass. By itself the host {enough} "
        f"the vector (overlap {found.host_overlap:.2f}).",
    }
    if found.stability is not None:
        said["Verdict"] += (
            f" With {found.evidence.resampled}, the vector keeps an overlap of "
            f"{found.stability:.2f}."
        )
    name = own_name if shared_group(graph, found.members) else node_phrase
    ends = ["; ".join(name(graph, node) for node in pole) for pole in found.poles if pole]
    said["Poles" if len(ends) > 1 else "Peak"] = " against ".join(ends) + "."
    if found.sign_follows:
        said["Sign"] = f"Follows {found.sign_follows}."
    if found.items:
        said["Separated by"] = found.separated_by + "."
    return said
