"""Shapes and findings in words. Each sentence says only what its argument holds."""

from collections.abc import Sequence

from ..graph import Graph
from ..phrasing import (
    capitalized,
    class_phrase,
    in_a_row,
    node_phrase,
    own_name,
    percent,
    shared_group,
)
from ..places import Place
from ..places.naming import person
from ..places.telling import VERDICTS, chance_sentence
from ..spectral.eigenpairs import Spectrum
from .attribution import REAL_SHARE
from .causes import Cause, minor_component
from .meaning import CLEAR_NAME, Name, names_of
from .modes import Modes
from .phrases import ONE_NODE_MASS, classes_phrase, host_phrase, place
from .shapes import Shape, shape
from .verdicts import Finding, Part, findings

# Two places are the sides of one split if they hold this share of the nodes around them.
WHOLE_SPLIT = 0.8
MOSTLY = 0.5  # a rank is "mostly" some places if they account for this share of it
EVERY_NODE = 0.995  # a vector is called even if this share of the nodes takes part in it
NOISE_IPR = 3  # times 1/n: the IPR of a vector of Gaussian noise

CAUSE_MEANINGS = {
    Cause.SPLIT: "the host has two sides of opposite sign, tied more to each other than outside",
    Cause.AXIS: "the host's nodes lie along one line, with no gap between its two ends",
    Cause.SPOT: "the host is one connected set of nodes",
    Cause.POCKET: "the vector has one sign on its host, which is loosely tied to the rest",
    Cause.HUB: "much of the mass is on one node of very high degree",
    Cause.ODD_NODE: "half of the mass or more is on one node that is no hub",
    Cause.SYMMETRY: "the eigenvalue is repeated, or the vector is exactly 0 outside a few nodes",
    Cause.COMPONENT: "no edge joins the host's part of the graph to the rest",
    Cause.MIXTURE: "the host falls into parts that are only loosely tied to each other",
}


def headline(result: Spectrum, rank: int) -> str:
    """Say in one sentence where a rank lives and, if it is localized, whether that is chance.

    The first call on a spectrum tests all its ranks against surrogates, as `findings` does.

    Parameters
    ----------
    result
        The spectrum.
    rank
        The eigenvector to describe.

    Returns
    -------
    The sentence that the page shows above its plots.

    Examples
    --------
    >>> import eigenlens as el
    >>> from eigenlens.core.findings import headline
    >>> headline(el.spectrum(el.load("twolevel"), k=10), 1)
    'Rank 1 is spread out, and sets bead 1 against bead 5'
    """
    found = findings(result, [rank])
    seen = found[0] if found else shape(result, rank)
    return description(result, seen, judged=True, parts=found.parts[rank])


def description(
    result: Spectrum, seen: Shape, judged: bool = False, parts: Sequence[Part] = ()
) -> str:
    """The headline for a vector, from as much as is known of it.

    If `seen` is a `Finding`, the sentence ends with its verdict. If it is only a `Shape` although
    the ranks were `judged`, the vector is known not to be localized. It may still set the places
    in `parts` apart.
    """
    graph, subject = result.graph, _subject(result, seen.rank)
    verdict = f". {VERDICTS[seen.verdict]}" if isinstance(seen, Finding) else ""
    if minor_component(result, seen.rank) is not None:
        holding = place(graph, seen) if seen.names else node_phrase(graph, seen.top_node)
        return f"{subject} lives on a separate component, which holds {holding}{verdict}"
    if result.repeated[seen.rank]:
        return f"{subject} is in a repeated eigenvalue, shown in its most localized basis{verdict}"
    if seen.nodes > EVERY_NODE * graph.n:
        return f"{subject} is spread evenly over all {graph.n:,} nodes"
    if isinstance(seen, Finding) and is_a_listed_place(seen) and not _is_told_by_labels(seen):
        return f"{subject} is {_made_of(graph, seen.parts)}{verdict}"
    if verdict or (not judged and seen.concentrated):
        return f"{subject} has {whereabouts(graph, seen)}{verdict}"
    if judged and _share(parts) >= MOSTLY:
        first, second = _named(parts)
        ending = f"against {_brief(graph, second.place)}" if second else "apart"
        return f"{subject} is spread out, and sets {_brief(graph, first.place)} {ending}"
    if not judged:
        return _taking_in(result, seen.rank, seen.names)
    nodes, mainly = _how_many(result, seen.rank), _most_of_all(seen.names)
    return f"{subject} is spread out: {nodes} take part{mainly}{_why_not_localized(graph, seen)}"


def _why_not_localized(graph: Graph, seen: Shape) -> str:
    """A clause for a vector that is not localized, although its IPR is above that of noise."""
    if seen.ipr * graph.n <= NOISE_IPR:
        return ""
    if not seen.concentrated:
        return ", but they do not lie together"
    return f"; it only tells one {graph.layers.noun} from another" if graph.layers else ""


def is_a_listed_place(found: Finding) -> bool:
    """Whether enough of a rank is a listed place for that place to name it.

    A rank that lives on other nodes can still have a trace of a place, which would be a false name.
    """
    return bool(found.parts) and found.parts[0].share >= REAL_SHARE


def _made_of(graph: Graph, parts: Sequence[Part]) -> str:
    """Such as: mostly Michigan, against Kentucky."""
    first, second = _named(parts)
    how_far = "mostly" if _share(parts) >= MOSTLY else "partly"
    layer = first.place.name.removeprefix(first.place.short_name)
    against = f", against {_brief(graph, second.place)}" if second else ""
    return f"{how_far} {_brief(graph, first.place)}{against}{',' * bool(against and layer)}{layer}"


def _brief(graph: Graph, place: Place) -> str:
    """A place's name, short enough for a headline that names two places.

    The sentence says "mostly" already, so a place that is roughly a class takes the class's name.
    A place that is named by a list of its members keeps only the first of them.
    """
    leader = person(graph, place.leaders[0])
    if (
        not place.known
        and place.short_name.startswith(leader)
        and place.short_name.endswith("more")
    ):
        return in_a_row([leader], total=len(place.members))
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
    """The share of a rank that its named places account for. A split's two sides count once."""
    if not parts:
        return 0.0
    first, second = _named(parts)
    if second is None or _is_one_split(first, second):
        return max(first.share, second.share if second else 0)
    return first.share + second.share


def _is_told_by_labels(found: Finding) -> bool:
    """Whether known labels describe the vector, as "a Congress, split by party" does."""
    return bool(found.names and found.sign_follows not in (None, found.names[0].noun))


def extent(result: Spectrum, rank: int) -> str:
    """How many nodes take part in a rank, and which. It needs no host, and so suits a preview."""
    names = names_of(result.graph, result.vectors[:, rank] ** 2)
    return _taking_in(result, rank, names)


def _taking_in(result: Spectrum, rank: int, names: Sequence[Name]) -> str:
    return f"{_subject(result, rank)} takes in {_how_many(result, rank)}{_most_of_all(names)}"


def _how_many(result: Spectrum, rank: int) -> str:
    rounded = float(f"{1 / result.ipr[rank]:.2g}")
    return f"about {rounded:,.0f} of {result.graph.n:,} nodes"


def _most_of_all(names: Sequence[Name]) -> str:
    clear = [name for name in names if name.fit >= CLEAR_NAME]
    return f", most of all {classes_phrase(clear[0], 1)}" if clear else ""


def _subject(result: Spectrum, rank: int) -> str:
    return f"Rank {rank}" if result.near is None else f"The vector at {result.values[rank]:.5g}"


def mode_description(modes: Modes, seen: Shape) -> str:
    """The headline for a mode, whose shape in `modes.in_place` is `seen`."""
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
    """All that was concluded about a finding, as the sentences that the page shows.

    Parameters
    ----------
    graph
        The graph that the finding is of.
    found
        One of the results of `findings`.

    Returns
    -------
    Sentences by their labels. There is always a "Verdict", a "Host" and a "Cause".

    Examples
    --------
    >>> import eigenlens as el
    >>> from eigenlens.core.findings import facts
    >>> result = el.spectrum(el.load("twolevel"), k=6)
    >>> facts(result.graph, el.findings(result, [5])[0])["Sign"]
    'Follows module.'
    """
    made_of = _made_of(graph, found.parts) if is_a_listed_place(found) else ""
    said = {
        "Verdict": f"{found.verdict.capitalize()}. {chance_sentence(graph, found.evidence)}",
        **({"Places": f"{capitalized(made_of)}."} if made_of else {}),
        "Host": f"The vector lives on {host_phrase(graph, found)}, with {percent(found.mass)} of "
        f"its mass. Cut off from the rest, the host gives {found.host_overlap:.0%} of the vector.",
        "Cause": f"{found.cause.capitalize()}: {CAUSE_MEANINGS[found.cause]}.",
    }
    if found.stability is not None:
        stays = f"{found.stability:.0%} of the vector stays the same"
        said["Verdict"] += f" With {found.evidence.resampled}, {stays}."
    name = own_name if shared_group(graph, found.members) else node_phrase
    ends = ["; ".join(name(graph, node) for node in pole) for pole in found.poles if pole]
    said["Two ends" if len(ends) > 1 else "Peak"] = " against ".join(ends) + "."
    if found.sign_follows:
        said["Sign"] = f"Follows {found.sign_follows}."
    if found.items:
        said["Separated by"] = found.separated_by + "."
    return said
