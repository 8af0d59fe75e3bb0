"""Captions whose numbers are computed: `{rank}` in a caption stands for the rank in view."""

import re
from collections.abc import Callable

from ...core.errors import InputError
from ...core.findings import group_phrase, mass_by_group, node_phrase
from ...core.findings.fiedler import compare_with_host
from ...core.findings.phrases import percent, place
from ..lens import Lens
from ..results.chosen_community import Search
from ..results.judgement import headline, selected
from ..results.seed_nodes import seeds_of
from ..state import text_of
from ..storage.uploads import Upload
from ..views.community_walks import dimensions


def _host(lens: Lens) -> int:
    return int(mass_by_group(lens.basis)[:, lens.rank].argmax())


def _group_names(lens: Lens) -> tuple[str, ...]:
    return lens.graph.partition.names if lens.graph.partition else ()


def _host_name(lens: Lens) -> str:
    host = _host(lens)
    return group_phrase(lens.graph, _group_names(lens)[host])


FACTS: dict[str, Callable[[Lens], object]] = {
    "n": lambda lens: f"{lens.graph.n:,}",
    "groups": lambda lens: len(_group_names(lens)),
    "eps": lambda lens: f"{lens.eps:g}",
    "rank": lambda lens: lens.rank,
    "headline": headline,
    "transition": lambda lens: lens.spectrum.transition or "none",
    "eigenvalue": lambda lens: f"{lens.spectrum.values[lens.rank]:.4g}",
    "ipr": lambda lens: f"{lens.basis.ipr[lens.rank]:.2g}",
    "n_ipr": lambda lens: f"{lens.graph.n * lens.basis.ipr[lens.rank]:.1f}",
    "nodes": lambda lens: f"{1 / lens.basis.ipr[lens.rank]:,.0f}",
    "square": lambda lens: f"{lens.spectrum.square_spectrum[lens.rank]:.2%}",
    "host": _host_name,
    "place": lambda lens: place(lens.graph, selected(lens)),
    "mass": lambda lens: percent(mass_by_group(lens.basis)[_host(lens), lens.rank]),
    "l1_mass": lambda lens: percent(mass_by_group(lens.basis, 1)[_host(lens), lens.rank]),
    "difference": lambda lens: (
        f"{compare_with_host(lens.spectrum, lens.rank).largest_difference:.2g}"
    ),
    "seeds": lambda lens: " and ".join(node_phrase(lens.graph, seed) for seed in seeds_of(lens)),
    "members": lambda lens: f"{Search(lens).size:,}",
    "f1": lambda lens: f"{scores.f1:.2f}" if (scores := Search(lens).accuracy) else "?",
    "communities": lambda lens: len(lens.graph.communities),
    "dimensions": dimensions,
}


def filled(caption: str, lens: Lens) -> str:
    """Other text in braces stays as typed. A setting's name stands for its value."""

    def fact(match: re.Match[str]) -> str:
        try:
            if match[1] in FACTS:
                return str(FACTS[match[1]](lens))
        except InputError:
            return "?"
        for settings in (lens.source, lens.page):
            if match[1] in type(settings).model_fields and not isinstance(settings, Upload):
                return text_of(settings.shown(match[1]))
        return match[0]

    return re.sub(r"\{(\w+)\}", fact, caption)
