"""Places and their evidence in words. Each sentence says only what its argument holds."""

from collections.abc import Sequence

import numpy as np

from ..counting import counted
from ..graph import Graph
from ..phrasing import capitalized, in_a_row, layer_phrase
from ..spectral.eigenpairs import Spectrum
from ..version import VERSION
from .borders import MATCHES_CLOSELY
from .contrasts import item_text
from .evidence import Evidence, Verdict
from .listing import Places
from .naming import MATCHES, person
from .place import Place
from .survival import SURVIVES
from .timeline import Change, Thread

VERDICTS = {
    Verdict.REAL: "Beyond chance.",
    Verdict.FRAGILE: "Beyond chance, but fragile.",
    Verdict.UNDECIDED: "Undecided.",
    Verdict.CHANCE: "Chance gives this too.",
}
NAMED_MEMBERS, NAMED_MOVERS, TOLD_CHANGES, TOLD_ITEMS = 5, 6, 3, 2
SMALLEST_P = 0.001  # A few dozen draws cannot vouch for a smaller figure.
NEARLY_WHOLE = 0.95  # Surrogates on this share of the linked nodes are said to be of the graph.
# A file's column heading, such as "louvain" or "value", does not read as a noun for its groups.
COMMON_NOUNS = {
    "bead",
    "class",
    "cluster",
    "community",
    "conference",
    "department",
    "party",
    "state",
}


def p_text(p: float) -> str:
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.2g}"


def chance_sentence(graph: Graph, evidence: Evidence) -> str:
    """Which null was used, and how the set stands against it."""
    whole = evidence.nodes >= NEARLY_WHOLE * np.count_nonzero(graph.degrees())
    where = "" if whole else f", on the {evidence.nodes:,} nodes around it"
    reached = f"{evidence.reached} had" if evidence.reached else "none had"
    said = (
        f"Of {evidence.draws} {evidence.drawn}{where}, {reached} a set of about "
        f"{counted(evidence.size, 'node')} that keeps to itself as well"
    )
    # Counting the draws cannot give so small a p, so the reader is told where it comes from.
    if evidence.p < 1 / (evidence.draws + 1):
        said += f". It lies so far beyond them that a fitted tail gives {p_text(evidence.p)}."
    else:
        said += f" ({p_text(evidence.p)})."
    if evidence.flat and evidence.undecided:
        return (
            f"{said} But the graph is flat like a space, where any region beats shuffles. "
            "Give its coordinates, or the observations that it was made from."
        )
    return f"{said} More draws may settle it." if evidence.undecided else said


def place_headline(place: Place) -> str:
    """For example: "Michigan: 67 nodes, seen in ranks 7 and 3. Beyond chance." """
    said = f"{capitalized(place.name)}: {counted(len(place.members), 'node')}, {_hiding(place)}."
    return f"{said} {VERDICTS[place.verdict]}" if place.verdict else said


def _hiding(place: Place) -> str:
    if not place.ranks:
        return "hardly seen in these ranks"
    return f"seen in rank{'s' * (len(place.ranks) > 1)} {in_a_row([*map(str, place.ranks)])}"


def place_facts(graph: Graph, place: Place) -> dict[str, str]:
    """All that was concluded about a place, as labelled sentences."""
    leaders = [person(graph, node) for node in place.leaders[:NAMED_MEMBERS]]
    said = {"Led by": f"{in_a_row(leaders, total=len(place.members))}."}
    if (evidence := place.evidence) is None:
        return said
    if place.items:
        around = "the rest" if place.parent is None else f"the rest of {place.parent.short_name}"
        items = "; ".join(item_text(graph, item) for item in place.items[:TOLD_ITEMS])
        said["Set apart"] = f"From {around} by {items}."
    if graph.features is not None and evidence.beyond:
        said["Border"] = (
            "It is a camp: few stand between it and the rest."
            if place.distinct
            else "It is one end of a smooth axis: many stand between it and the rest."
        )
    said["Verdict"] = f"{capitalized(str(place.verdict))}. {chance_sentence(graph, evidence)}"
    if place.stability is not None:
        said["Verdict"] += f" With {evidence.resampled}, {place.stability:.0%} of its members stay."
    return said


def thread_span(graph: Graph, thread: Thread) -> str:
    """Its first and last layers, by the short names that an axis gives them."""
    first, last = (
        layer_tick(graph, each.layer or 0) for each in (thread.places[0], thread.places[-1])
    )
    return first if first == last else f"{first} to {last}"


def layer_tick(graph: Graph, layer: int) -> str:
    """A Congress's year, or a layer's own name."""
    assert graph.layers is not None
    by_layer = graph.partition is not None and graph.partition.names == graph.layers.names
    return (graph.group_ticks if by_layer and graph.group_ticks else graph.layers.names)[layer]


def thread_sizes(thread: Thread) -> str:
    return _range([len(each.members) for each in thread.places])


def _range(counts: Sequence[int]) -> str:
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def thread_story(graph: Graph, thread: Thread) -> str:
    """How long a place lasts, and the few layers in which its members change most."""
    assert graph.layers is not None
    beyond = sum(bool(each.verdict and each.verdict.beyond_chance) for each in thread.places)
    tested = f", and beyond chance in {beyond}" if thread.best.verdict else ""
    found = (
        f"Found in {len(thread.places)} of {len(graph.layers.names)} layers{tested}, "
        f"with {thread_sizes(thread)} members."
    )
    largest = sorted(thread.changes, key=lambda each: -abs(len(each.joined) - len(each.left)))
    told = sorted(largest[:TOLD_CHANGES], key=lambda each: each.layer)
    changes = [
        f"In {layer_phrase(graph, each.layer)}, {change_text(each)}."
        for each in told
        if each.joined or each.left
    ]
    return " ".join([found, *changes])


def change_text(change: Change) -> str:
    """For example: Poland and Hungary join, and Turkey leaves."""
    moves = (
        f"{in_a_row(names, NAMED_MOVERS)} {verb}{'s' * (len(names) == 1)}"
        for names, verb in ((change.joined, "join"), (change.left, "leave"))
        if names
    )
    return ", and ".join(moves)


def summary(found: Places) -> str:
    """How the list stands against its null and, where there are groups, against those."""
    if found.asked is None:
        return ""
    drawn, verdicts = found.asked.null.title, [each.verdict for each in found]
    beyond = sum(bool(each and each.beyond_chance) for each in verdicts)
    flat = [each for each in found if each.evidence and each.evidence.flat]
    if not beyond and flat:
        return (
            "The graph is flat like a space, where any region beats shuffled edges, so no place is "
            "decided. Give its coordinates, or the observations that it was made from."
        )
    count = f"{beyond:,} of {counted(len(found), 'place')} {'is' if beyond == 1 else 'are'}"
    if beyond in (0, len(found)):
        count = {0: "No place is", 1: "One place is", 2: "Both places are"}.get(
            beyond, f"All {beyond:,} places are"
        )
    said = f"{count} beyond chance, judged against {drawn}."
    if found.asked.null.explains_regions and (chance := verdicts.count(Verdict.CHANCE)):
        said += f" Distance makes regions as tight as {chance:,} of those listed."
    return f"{said} {borders_sentence(found)}".rstrip()


def borders_sentence(found: Places) -> str:
    """Whether the places follow the known groups better than the surrogates' sets do."""
    if (borders := found.borders) is None:
        return ""
    noun = found.graph.group_noun if found.graph.group_noun in COMMON_NOUNS else "group"
    own = f"{borders.matched:,} of the {counted(borders.groups, noun)}"
    drawn = f"the same search in {len(borders.by_chance)} draws of chance"
    if borders.matched <= max(borders.by_chance):
        return f"Places match {own}, and {drawn} matches as many ({_range(borders.by_chance)})."
    matches = _range(borders.by_chance) if any(borders.by_chance) else "none"
    yet = "Yet places" if found.asked and found.asked.null.explains_regions else "Places"
    return f"{yet} follow the borders of {own}, where {drawn} finds {matches}."


def methods(found: Places, result: Spectrum) -> str:
    """A paragraph for a paper, with the settings that were used."""
    assert found.asked is not None
    graph, asked, null = found.graph, found.asked, found.asked.null
    searched = (
        f"The {len(result.values)} leading eigenvectors of the {result.definition.title} operator"
    )
    if graph.layers is not None:
        searched = "In each layer, the leading eigenvectors of its own random walk"
    elif result.near is not None:
        searched = searched.replace("leading ", "") + f" nearest to {result.near:g}"
    if graph.coupled and graph.layers is None:
        searched += f", at a coupling of {result.eps:g},"
    draws = _range([each.evidence.draws for each in found if each.evidence] or [0])
    sentences = [
        f"Places were found with Eigenlens {VERSION} in a graph of "
        f"{counted(graph.n, 'node')} and {counted(graph.edge_count, 'edge')}.",
        f"{searched} were rotated to their most localized basis (quartimax), in nested bands of "
        "growing width, and each rotated vector was cut into a set by its normalized cut.",
        "Sets that recurred were merged into a nested family. Known groups only named them.",
        "Each set's normalized cut was compared with the least that the same search found, at a "
        f"like size, in {f'{draws} ' * bool(found)}{null.drawn}, which keep {null.keeps}.",
        "A set inside a significant one was compared with surrogates of that one alone.",
        "Beyond the range of the draws, p-values assume an exponential tail. They were adjusted "
        f"for a false discovery rate of {asked.alpha:g} at each depth (seed {asked.seed}).",
        f"A significant place is called real if {SURVIVES:.0%} of its members stay with "
        f"{null.resampled}, and fragile otherwise.",
    ]
    if found.borders is not None:
        sentences.append(
            f"A place matches a group at a Jaccard index of {MATCHES}; {found.borders.closely:,} "
            f"did so at {MATCHES_CLOSELY}, against {_range(found.borders.closely_by_chance)} in "
            "the surrogates."
        )
    return " ".join(sentences)
