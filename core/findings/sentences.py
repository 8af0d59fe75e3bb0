"""Shapes and findings in words. Each sentence says only what its argument holds."""

import numpy as np

from ..counting import counted
from ..graph import Graph
from ..spectral.eigenpairs import Spectrum
from .causes import minor_component
from .meaning import CLEAR_NAME, Name, names_of
from .modes import Modes
from .nulls import Evidence
from .phrases import (
    ONE_NODE_MASS,
    class_phrase,
    classes_phrase,
    node_phrase,
    own_name,
    percent,
    place,
    shared_group,
)
from .shapes import Shape, shape
from .stability import DROPPED
from .verdicts import Finding, Verdict, findings

HOST_SUFFICES = 0.8  # a squared cosine; noise seldom passes it
VERDICTS = {
    Verdict.REAL: "Beyond chance.",
    Verdict.FRAGILE: "Beyond chance, but fragile.",
    Verdict.CHANCE: "Chance gives this too.",
}


def headline(result: Spectrum, rank: int) -> str:
    """Where a rank's mass is and, if it is localized, its verdict. That takes null graphs.

    >>> from eigenlens.core import load, spectrum
    >>> headline(spectrum(load("twolevel"), k=10), 1)
    'Rank 1 is spread out: about 330 of 500 nodes take part'
    """
    found = findings(result, [rank])
    return description(result, found[0] if found else shape(result, rank), judged=True)


def description(result: Spectrum, seen: Shape, judged: bool = False) -> str:
    """A `Finding` gets its verdict. A mere shape that was `judged` is known not to be localized."""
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
    if verdict or (not judged and seen.concentrated):
        return f"{subject} has {whereabouts(graph, seen)}{verdict}"
    return _extent(result, seen.rank, seen.names, spread_out=judged)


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
        "Cause": f"{found.cause.capitalize()}.",
        "Host": f"{count}, with {percent(found.mass)} of the mass. By itself the host {enough} "
        f"the vector (overlap {found.host_overlap:.2f}).",
    }
    if found.stability is not None:
        said["Verdict"] += (
            f" With {DROPPED:.0%} of the edges dropped, the vector keeps an overlap of "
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


def chance_sentence(graph: Graph, evidence: Evidence) -> str:
    """Which null was used, and how far beyond it the data are."""
    relation = "of" if evidence.drawn == "shuffles" else "like"
    whole = evidence.nodes >= np.count_nonzero(graph.degrees())
    where = "the whole graph" if whole else f"the {evidence.nodes:,} nodes around it"
    shuffles = f"{evidence.draws} {evidence.drawn} {relation} {where}"
    if evidence.measure == "size":
        broken = f"break off at most {evidence.null:,.0f}" if evidence.null else "break off none"
        return f"The component has {evidence.observed:,.0f} nodes; {shuffles} {broken}."
    alone = "Its" if whole else "Cut out of the graph, its"
    level = f"{alone} level is {evidence.observed:.3g}; {shuffles} reach {evidence.null:.3g}"
    if abs(evidence.observed) <= abs(evidence.null):
        return f"{level}."
    margin = f"{float(f'{evidence.deviations:.2g}'):g} standard deviations beyond their mean"
    return f"{level}. That is {margin}." if evidence.beyond else f"{level}. That is only {margin}."
