"""Which ranks are localized, and whether that is real."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..counting import counted
from ..errors import InputError
from ..graph import Graph
from ..neighbours import centred
from ..progress import report, watched_as
from ..solvers.threads import one_numpy_thread, one_thread_pool
from ..spectral.eigenpairs import Spectrum
from ..tables import data_frame, findings_table
from .causes import Cause, cause_of, minor_component
from .cells import cells_of, ranks_before_gap
from .hosts import block_of, concentration, envelope_order, host_overlap, is_concentrated
from .meaning import Item, separating_items
from .nulls import Evidence, Null
from .phrases import items_text, place
from .shapes import Shape, shape
from .stability import SURVIVES, stability

if TYPE_CHECKING:
    import pandas as pd

# Over cells a vector is free of noise, so it need only be clear of a wave's 0.32.
CONCENTRATED_ON_CELLS = 0.4
LISTED = 20  # in a repr
JUDGING = "Testing the findings against chance"


class Verdict(StrEnum):
    REAL = "real"  # beyond its null, and it survives resampling
    FRAGILE = "fragile"  # beyond its null, but this particular vector does not survive
    CHANCE = "chance"  # shuffled data gives it too


@dataclass(frozen=True, eq=False, repr=False)
class Finding(Shape):
    """A localized rank: its `Shape`, and what was concluded."""

    verdict: Verdict
    evidence: Evidence
    stability: float | None  # squared cosine after resampling; None where that was not needed
    host_overlap: float  # how well the host alone reproduces the vector, from 0 to 1
    cause: Cause
    items: tuple[Item, ...]  # the roll calls or features that most separate its two sides
    place: str  # the host, in a few words
    separated_by: str  # the items, in words

    def __repr__(self) -> str:
        size = counted(len(self.members), "node")
        return f"<Finding: rank {self.rank}, {self.verdict}, {self.cause} of {size}>"


class Findings(list[Finding]):
    """The findings of one spectrum."""

    def __init__(self, found: Iterable[Finding], graph: Graph) -> None:
        super().__init__(found)
        self.graph = graph

    def to_frame(self) -> "pd.DataFrame":
        """A row for each finding."""
        return data_frame(findings_table(self, self.graph))

    def __repr__(self) -> str:
        lines = [f"\n  rank {f.rank}: {f.verdict}, {f.cause}; on {f.place}" for f in self]
        more = f"\n  and {len(self) - LISTED:,} more" * (len(self) > LISTED)
        return f"<Findings: {len(self):,} localized{''.join(lines[:LISTED])}{more}>"


@one_thread_pool()
@one_numpy_thread()
def findings(result: Spectrum, ranks: Iterable[int] | None = None, seed: int = 0) -> Findings:
    """The localized ranks, in rank order. A rank's finding does not depend on the other `ranks`.

    >>> from eigenlens.core import load, spectrum
    >>> [f.rank for f in findings(spectrum(load("twolevel"), k=20)) if f.verdict == "real"]
    [5, 6, 7, 8, 9]
    """
    ranks = range(len(result.values)) if ranks is None else sorted(set(ranks))
    if not all(rank in range(len(result.values)) for rank in ranks):
        raise InputError(f"The rank must be from 0 to {len(result.values) - 1}.", "rank")
    judge, tested = _Judge(result, seed), {}
    for done, rank in enumerate(ranks):
        with watched_as(JUDGING, done, 2 * len(ranks)):
            report(JUDGING)
            if (evidence := judge.evidence(rank)) is not None:
                tested[rank] = evidence
    resampled = [rank for rank, each in tested.items() if each.beyond and each.measure == "level"]
    with watched_as(JUDGING, 1, 2):
        kept = dict(zip(resampled, stability(result, resampled, seed).tolist(), strict=True))
    found = (_finding(result, rank, each, kept.get(rank)) for rank, each in tested.items())
    return Findings(found, result.graph)


def best_first(found: Iterable[Finding]) -> list[Finding]:
    """By verdict; then single places, and the steadiest and most self-contained, first."""

    def key(each: Finding) -> tuple[int, bool, float, int]:
        clarity = each.host_overlap * (1 if each.stability is None else each.stability)
        return (
            list(Verdict).index(each.verdict),
            each.cause == Cause.MIXTURE,
            -round(clarity, 1),
            each.rank,
        )

    return sorted(found, key=key)


def _finding(result: Spectrum, rank: int, evidence: Evidence, kept: float | None) -> Finding:
    report(JUDGING, 1)
    seen = shape(result, rank)
    block = block_of(result, seen.members)
    fragile = kept is not None and kept < SURVIVES
    items = separating_items(result.graph, result.vectors[:, rank], seen.members)
    return Finding(
        **vars(seen),
        verdict=Verdict.FRAGILE if fragile else Verdict.REAL if evidence.beyond else Verdict.CHANCE,
        evidence=evidence,
        stability=kept,
        host_overlap=host_overlap(result, rank, seen.members, block),
        cause=cause_of(result, seen, block),
        items=items,
        place=place(result.graph, seen),
        separated_by=items_text(result.graph, items),
    )


class _Judge:
    """Holds the cells and the nulls that the ranks of one spectrum share."""

    def __init__(self, result: Spectrum, seed: int) -> None:
        self.result, self.seed = result, seed
        self.linked = result.graph.degrees(result.eps) > 0
        self.before_gap = ranks_before_gap(result)
        self.cells = cache(lambda count: cells_of(result, count))
        self.points = None
        if (features := result.graph.features) and features.neighbours:
            points = centred(features.values.toarray(), features.standardized)
            self.points = points, features.neighbours
        self.nulls: dict[bytes, Null] = {}

    def evidence(self, rank: int) -> Evidence | None:
        """None if the rank is not localized."""
        result, vector = self.result, self.result.vectors[:, rank]
        if (component := minor_component(result, rank)) is not None:
            return self._null(np.flatnonzero(self.linked)).component(len(component))
        cells, mass = self.cells(self.before_gap[rank]), vector**2
        held, sizes = np.bincount(cells, mass), np.bincount(cells, self.linked)
        order = np.argsort(-held / np.maximum(sizes, 1))
        on_cells = concentration(held[order], sizes[order]) >= CONCENTRATED_ON_CELLS
        if not (on_cells or is_concentrated(mass[envelope_order(result, rank)])):
            return None
        nodes = np.flatnonzero(cells == held.argmax())
        null = self._null(nodes)
        return null.level(vector[null.nodes])

    def _null(self, nodes: np.ndarray) -> Null:
        if (key := nodes.tobytes()) not in self.nulls:
            result = self.result
            if not (block := block_of(result, nodes)).nnz:  # it has nothing to shuffle
                return self._null(np.flatnonzero(result.components == result.components[nodes[0]]))
            observed = self.points and (self.points[0][nodes], self.points[1])
            self.nulls[key] = Null(nodes, block, result.operator, self.seed, observed)
        return self.nulls[key]
