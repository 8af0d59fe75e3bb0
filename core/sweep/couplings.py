"""The eigenvalue and the IPR of every rank, over a range of couplings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..progress import report
from ..solving import spectra
from ..spectral.operators import Operator

# At a crossing, a gap is less than this share of its widest at both lower and higher couplings.
NARROWING = 0.5
# A gap that never exceeds this share of the largest eigenvalue is a repeated eigenvalue.
TOUCHING = 1e-9


@dataclass(frozen=True)
class Crossing:
    """Among the couplings scanned, ranks `rank` and `rank + 1` come closest at `eps`."""

    rank: int
    eps: float
    value: float  # midway between the two
    gap: float


@dataclass(frozen=True, eq=False)
class CouplingScan:
    """The results of `scan_couplings` so far.

    `values` and `ipr` have the shape (couplings, k + 1), with NaN for what has not been computed.
    The IPR of a repeated eigenvalue depends on the basis, and is NaN too.
    """

    eps: np.ndarray  # rising
    values: np.ndarray
    ipr: np.ndarray
    transitions: tuple[int | None, ...]  # one for each coupling done

    def crossings(self) -> list[Crossing]:
        """Where two neighbouring curves draw close and part again, as at an avoided crossing.

        Between two couplings of the scan the curves may come closer still, or truly cross.
        """
        gaps = np.abs(np.diff(self.values, axis=1))
        before, after = np.fmax.accumulate(gaps), np.fmax.accumulate(gaps[::-1])[::-1]
        widest, gap = np.minimum(before, after)[1:-1], gaps[1:-1]
        apart = widest > TOUCHING * np.nanmax(np.abs(self.values))
        narrowest = (gap < gaps[:-2]) & (gap <= gaps[2:]) & (gap < NARROWING * widest) & apart
        return [
            Crossing(
                rank,
                float(self.eps[i + 1]),
                float(self.values[i + 1, rank : rank + 2].mean()),
                float(gap[i, rank]),
            )
            for i, rank in np.argwhere(narrowest).tolist()
        ]


def scan_couplings(
    graph: Graph, eps_values: Iterable[float], k: int = 100, operator: Operator | None = None
) -> Iterator[CouplingScan]:
    """Yield the scan so far after each coupling, from the weakest up. The solves share their work.

    >>> from eigenlens.core import load
    >>> *_, scan = scan_couplings(load("twolevel"), [0.1, 1], k=10)
    >>> scan.ipr.shape, scan.transitions
    ((2, 11), (5, 5))
    """
    given = [graph.checked_eps(eps) for eps in islice(eps_values, limits.SWEEP_VALUES + 1)]
    if not 1 <= len(given) <= limits.SWEEP_VALUES:
        raise InputError(f"Scan 1 to {limits.SWEEP_VALUES:,} couplings.", "eps")
    couplings = np.unique(given)
    transitions: list[int | None] = []
    for place, result in enumerate(spectra(graph, couplings.tolist(), k, operator)):
        if place == 0:  # by now the solver has checked k
            table = np.full((2, len(couplings), min(k + 1, graph.n)), np.nan)
        ipr = np.where(result.repeated, np.nan, result.ipr)
        table[:, place, : len(ipr)] = result.values, ipr
        transitions.append(result.transition)
        yield CouplingScan(couplings, table[0].copy(), table[1].copy(), tuple(transitions))
        report("Scanning couplings", (place + 1) / len(couplings))
