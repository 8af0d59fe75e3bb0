"""Captions whose numbers are computed: `{rank}` in a caption stands for the rank in view."""

import re
from collections.abc import Callable
from typing import Literal

import numpy as np

from ...core.errors import InputError
from ...core.findings import group_phrase, mass_by_group, node_phrase
from ...core.findings.fiedler import compare_with_group
from ...core.findings.phrases import place
from ...core.phrasing import class_phrase, percent
from ...core.places.telling import summary
from ...core.spacing import gap_ratios, middle_half
from ...core.spectral.decay import decay
from ..lens import Lens
from ..results.chosen_community import ChosenCommunity
from ..results.embeddings import dimensions
from ..results.judgement import headline, selected
from ..results.seed_nodes import seeds_of
from ..state import text_of
from ..storage.uploads import Upload


def _host(lens: Lens, norm: Literal[1, 2] = 2) -> tuple[str, float]:
    """What `{host}` stands for, and the share of the vector's mass on it.

    It is the group with the most mass. On a graph without groups it is the class, or else the set
    of nodes, that the headline names.
    """
    graph = lens.graph
    if graph.partition is not None:
        code = int(lens.basis.group_mass[:, lens.rank].argmax())
        mass = mass_by_group(lens.basis, norm)[code, lens.rank]
        return group_phrase(graph, graph.partition.names[code]), mass
    seen = selected(lens)
    name, nodes = f"{len(seen.members):,} of {graph.n:,} nodes", seen.members
    if seen.names:
        noun, label = seen.names[0].noun, seen.hosts[0][0]
        classes = graph.attributes[noun]
        name, nodes = class_phrase(noun, label), classes.members(classes.names.index(label))
    weights = np.abs(lens.vector) ** norm
    return name, weights[nodes].sum() / weights.sum()


def _group_count(lens: Lens) -> int:
    return len(lens.graph.partition.names) if lens.graph.partition else 0


def _decay_length(lens: Lens) -> str:
    length = decay(lens.graph, lens.vector).length
    return "no decay length" if length is None else f"a decay length of {length:.3g}"


def _spacing(lens: Lens) -> str:
    """The spacing ratio, from the dense solve that its panel keeps."""
    _, ratios = lens.kept(gap_ratios, lens.graph, lens.eps, lens.operator)
    return f"{middle_half(ratios).mean():.3f}"


def _f1(lens: Lens) -> str:
    if (scores := ChosenCommunity(lens).accuracy) is None:
        raise InputError("The seeds lie in no known community.")
    return f"{scores.f1:.2f}"


FACTS: dict[str, Callable[[Lens], object]] = {
    "n": lambda lens: f"{lens.graph.n:,}",
    "groups": _group_count,
    "eps": lambda lens: f"{lens.eps:g}",
    "rank": lambda lens: lens.rank,
    "headline": headline,
    "transition": lambda lens: lens.transition or "none",
    "eigenvalue": lambda lens: f"{lens.basis.values[lens.rank]:.5g}",
    "ipr": lambda lens: f"{lens.basis.ipr[lens.rank]:.2g}",
    "n_ipr": lambda lens: f"{lens.graph.n * lens.basis.ipr[lens.rank]:.1f}",
    "nodes": lambda lens: f"{1 / lens.basis.ipr[lens.rank]:,.0f}",
    "spacing": _spacing,
    "decay": _decay_length,
    "square": lambda lens: f"{100 * lens.spectrum.square_spectrum[lens.rank]:.3g}%",
    "host": lambda lens: _host(lens)[0],
    "place": lambda lens: place(lens.graph, selected(lens)),
    "places": lambda lens: "" if (found := lens.places) is None else summary(found),
    "mass": lambda lens: percent(_host(lens)[1]),
    "l1_mass": lambda lens: percent(_host(lens, 1)[1]),
    "difference": lambda lens: (
        f"{compare_with_group(lens.spectrum, lens.rank).largest_difference:.2g}"
    ),
    "seeds": lambda lens: " and ".join(node_phrase(lens.graph, seed) for seed in seeds_of(lens)),
    "members": lambda lens: f"{ChosenCommunity(lens).size:,}",
    "f1": _f1,
    "communities": lambda lens: len(lens.graph.communities),
    "dimensions": dimensions,
}


def filled(caption: str, lens: Lens) -> tuple[str, str]:
    """The caption as it reads, and a warning if a name in it has no value here.

    A name in braces is one of `FACTS`, or a setting, which stands for its value. Other text in
    braces stays as typed, and so do the settings of an own file, since some hold its token.
    """
    faults = {}

    def fact(match: re.Match[str]) -> str:
        try:
            if match[1] in FACTS:
                return str(FACTS[match[1]](lens))
        except InputError as error:
            faults[match[0]] = f"The caption's {match[0]} has no value here. {error}"
            return "?"
        for settings in (lens.source, lens.page):
            if match[1] in type(settings).model_fields and not isinstance(settings, Upload):
                return text_of(settings.shown(match[1]))
        return match[0]

    return re.sub(r"\{(\w+)\}", fact, caption), " ".join(faults.values())
