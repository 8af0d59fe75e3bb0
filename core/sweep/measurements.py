"""One point of a sweep.

A row must not depend on where it was computed, or on what was computed before it. So each point
is solved afresh on one BLAS thread, and its measures are rounded well above the solver's error.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..community.measures import accuracy
from ..community.search import find_community
from ..errors import InputError, MissingDataError
from ..findings import findings
from ..graph import Graph
from ..solving import spectrum
from ..spacing import MOST_NODES, spacing_ratio
from ..spectral.eigenpairs import Spectrum
from .axes import Value
from .plan import Plan

MEASURES = {
    "n_ipr": "Mean IPR of the band, times n",
    "ipr": "Mean IPR of the band",
    "host_mass": "Mean mass on the heaviest group",
    "transition": "Transition rank",
    "findings": "Ranks of the band beyond chance",
    "f1": "Community F1",
    "spacing": "Spacing ratio",
}
ON_REQUEST = ("findings", "f1", "spacing")  # these are costly, so a plan has a switch for each
DIGITS = 6  # significant
QUERIES = 10  # that the F1 score is averaged over
SMALLEST_QUERIED = 5  # members of a community


@dataclass(frozen=True)
class Row:
    """The measures at one point, with None for any that is undefined there.

    If the point's settings are impossible, the row has only an `error`.
    """

    point: int
    values: dict[str, Value]  # of the varied settings
    replicate: int
    ipr: float | None = None
    n_ipr: float | None = None
    host_mass: float | None = None
    transition: int | None = None
    f1: float | None = None
    first_rank: int | None = None  # of the band that was measured
    last_rank: int | None = None
    # How many ranks of the band have a repeated eigenvalue, where the IPR depends on the basis.
    repeated: int | None = None
    error: str | None = None
    spacing: float | None = None
    findings: int | None = None


def measures_of(graph: Graph) -> list[str]:
    """The `MEASURES` that a graph can have a value for."""
    sizes = map(len, graph.communities)
    possible = {
        "host_mass": graph.partition is not None,
        "f1": not graph.has_negatives and any(size >= SMALLEST_QUERIED for size in sizes),
        "spacing": graph.n <= MOST_NODES,
    }
    return [name for name in MEASURES if possible.get(name, True)]


def row_at(plan: Plan, point: int, **results: Any) -> Row:
    return Row(point, plan.values_at(point), point % plan.replicates, **results)


def measure(plan: Plan, point: int) -> Row:
    """Solve one point of a plan, and take its measures."""
    try:
        return row_at(plan, point, **_measures(plan, _graph_at(plan, point), point))
    except MissingDataError:
        # Missing data is no fault of the point. In the table, the error would stay after a
        # download.
        raise
    except InputError as error:
        return row_at(plan, point, error=" ".join(str(error).split()))


@lru_cache(maxsize=1)
def built(build: Callable[..., Graph], settings: Hashable) -> Graph:
    """`build(settings)`, kept for the next points, which may differ only in how they solve."""
    return build(settings)


def _graph_at(plan: Plan, point: int) -> Graph:
    if (source := plan.source_at(point)) is not None:
        return built(type(source).build, source)
    if plan.original is not None:
        return built(plan.original.read, plan.reading_at(point))
    assert plan.graph is not None
    return plan.graph


def _measures(plan: Plan, graph: Graph, point: int) -> dict[str, Any]:
    result = spectrum(graph, plan.k, plan.eps_at(point), plan.operator_at(point))
    top = len(result.values) - 1
    groups = len(result.group_mass)
    # With g groups, ranks below g tell the groups apart and the next g live inside them.
    first, last = plan.band or ((groups, 2 * groups - 1) if 1 < groups <= top else (1, top))
    if first > top:
        raise InputError(f"The band starts at rank {first}, but this graph's last rank is {top}.")
    band = slice(first, last + 1)
    ipr = result.ipr[band].mean()
    spacing = spacing_ratio(graph, result.eps, result.operator) if plan.spacing else None
    return {
        "spacing": spacing and _rounded(spacing),
        "findings": _count_beyond_chance(result, band) if plan.findings else None,
        "ipr": _rounded(ipr),
        "n_ipr": _rounded(ipr * graph.n),
        "host_mass": _rounded(result.group_mass[:, band].max(axis=0).mean()) if groups else None,
        "transition": result.transition,
        "f1": _mean_f1(graph, result.eps) if plan.f1 else None,
        "first_rank": first,
        "last_rank": min(last, top),
        "repeated": int(result.repeated[band].sum()),
    }


def _count_beyond_chance(result: Spectrum, band: slice) -> int:
    """How many ranks of the band are localized beyond chance, by the verdicts of `findings`.

    Noise can have any IPR or host mass, so only this measure tells structure from noise.
    """
    found = findings(result, range(len(result.values))[band])
    return sum(each.verdict.beyond_chance for each in found)


def _mean_f1(graph: Graph, eps: float) -> float | None:
    """The mean F1 score of searches that each start from two members of a known community."""
    linked = graph.degrees(eps) > 0
    known = [c for c in graph.communities if np.count_nonzero(linked[c]) >= SMALLEST_QUERIED]
    if not known:
        return None
    random, scores = np.random.default_rng(0), []
    for chosen in np.resize(random.permutation(len(known)), QUERIES):
        truth = known[chosen]
        seeds = random.choice(truth[linked[truth]], 2, replace=False).tolist()
        scores.append(accuracy(find_community(graph, seeds, eps=eps).members, truth).f1)
    return _rounded(np.mean(scores))


def _rounded(value: Any) -> float:
    return float(f"{value:.{DIGITS}g}")
