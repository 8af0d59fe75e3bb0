"""The whole spectrum at once: how many eigenvalues lie where, and on how many nodes they live."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import limits
from .arguments import checked_whole, require_type
from .counting import counted
from .errors import InputError
from .graph import Graph
from .lazy import cached_property, frozen
from .solvers.local_density import LocalDensity, Windows
from .solvers.matrix import Family
from .solvers.threads import one_thread_pool
from .solving import require_edges, spectrum
from .spectral.operators import Operator, definition_of, operator_for
from .tables import data_frame

if TYPE_CHECKING:
    import pandas as pd

EXACT_NODES = 2_000  # up to here a dense solve takes about as long as an estimate
WINDOWS, FEWEST_WINDOWS, MOST_WINDOWS = 64, 4, 1_000
DENSITY_ENTRIES = 320_000_000  # nodes times windows; it allows the default on the largest graph
# By default an estimate takes as many probes as `PROBING_WORK` pays for, between these two counts.
FEWEST_PROBES, MOST_PROBES = 8, 64
PROBING_WORK = 16_000_000  # probes times the entries in one product
PROBE_LIMIT = 10_000  # the most that can be asked for
SMALLEST_BLOCK = 12  # nodes; with many probes at once, dense products win on smaller blocks
NODE_COST = 20  # storing and combining one node's terms costs as much as this many entries
EMPTY = 0.01  # a window that counts fewer eigenvalues holds only the tails of its neighbours
OCCUPIED = 0.1  # a lone eigenvalue counts 0.47 or more in its window; an estimate may give less
LOCALIZED_SHARE = 0.1  # of the nodes; one vector of Gaussian noise has 1/3, and several have more
# Windows with this many times the median share of their run are the edge of a spread bulk, and so
# make a band of their own.
LOOSER = 8
SMALLEST_BAND = 0.3  # eigenvalues; less is the tail of one that lies in a neighbouring window
TIE = 1e-9  # of a window's width; eigenvalues that are closer differ only by rounding


@dataclass(frozen=True, eq=False, repr=False)
class SpectrumScan:
    """The whole spectrum in windows of one width, by rising eigenvalue. `scan` returns it.

    Attributes
    ----------
    graph, operator, eps
        The graph that was scanned, the operator's name, and the coupling.
    windows
        Their `low` and `high` ends, their `count`, `width` and `edges`.
    values
        The eigenvalue in the middle of each window.
    counts
        How many eigenvalues each window holds. They sum to the number of nodes that have edges.
    share
        The share of the nodes that each window's vectors live on. It is NaN for an empty window.
    bands
        The stretches (low, high) whose share is under a tenth, with the most localized first.
    exact
        Whether the scan comes from a full solve, and not from an estimate.
    probes
        The number of random vectors behind an estimate, or 0.
    eigenvalues, ipr
        For an exact scan, those of every rank, with an IPR of NaN where the eigenvalue is
        repeated. For an estimate both are None.

    Examples
    --------
    >>> import eigenlens as el
    >>> seen = el.scan(el.load("karate"))
    >>> seen.exact, round(float(seen.counts.sum())), seen.count_between(0.5, 1)
    (True, 34, 4.0)
    """

    graph: Graph
    operator: Operator
    eps: float
    windows: Windows
    counts: np.ndarray
    share: np.ndarray
    probes: int = 0
    eigenvalues: np.ndarray | None = None
    ipr: np.ndarray | None = None

    @property
    def exact(self) -> bool:
        """Whether the scan comes from a full solve."""
        return self.eigenvalues is not None

    @property
    def values(self) -> np.ndarray:
        """The eigenvalue in the middle of each window."""
        return self.windows.middles

    @cached_property
    def bands(self) -> list[tuple[float, float]]:
        """The runs of localized windows, as (low, high), with the most localized first."""
        share = self.share
        if self.eigenvalues is not None and self.ipr is not None:
            # Vectors can each be localized and yet cover the graph between them. An exact scan
            # knows their own shares, and takes the geometric mean of those where it is smaller.
            weights = self.windows.weights(self.eigenvalues)
            own = np.where(np.isnan(self.ipr), 1, 1 / (self.graph.n * self.ipr))
            share = np.fmin(share, np.exp(weights @ np.log(own) / np.maximum(self.counts, EMPTY)))
        localized = (self.counts >= OCCUPIED) & (share < LOCALIZED_SHARE)
        runs = [
            (start + a, start + b)
            for start, stop in _runs(localized)
            for loose in [share[start:stop] > LOOSER * np.median(share[start:stop])]
            for a, b in (*_runs(~loose), *_runs(loose))
            if self.counts[start + a : start + b].sum() >= SMALLEST_BAND
        ]
        typical = [np.average(np.log(share[a:b]), weights=self.counts[a:b]) for a, b in runs]
        edges = self.windows.edges.tolist()
        return [(edges[runs[at][0]], edges[runs[at][1]]) for at in np.argsort(typical)]

    def count_between(self, low: float, high: float) -> float:
        """How many eigenvalues lie from `low` to `high`."""
        if self.eigenvalues is not None:
            blur = TIE * self.windows.width
            return float(
                np.sum((low - blur <= self.eigenvalues) & (self.eigenvalues <= high + blur))
            )
        below = np.interp([low, high], self.windows.edges, np.append(0, np.cumsum(self.counts)))
        return float(below[1] - below[0])

    def middle_of(self, low: float, high: float) -> float:
        """The mean eigenvalue of a band, which is where to look `near` for its vectors."""
        inside = self._inside(low, high)
        return float(np.average(self.values[inside], weights=self.counts[inside]))

    def rank_at(self, value: float) -> int:
        """The rank that an eigenvalue of this size has; approximate, unless the scan is exact."""
        if self.eigenvalues is not None:
            distances = np.abs(self.eigenvalues - value)
            return int(np.argmax(distances <= distances.min() + TIE * self.windows.width))
        ahead = self.count_between(*((-np.inf, value) if self._ascends else (value, np.inf)))
        return min(round(ahead), round(self.counts.sum()) - 1)

    @property
    def beyond_last(self) -> float:
        """A value past the end of the spectrum, which as `near` gives the last ranks."""
        step = self.windows.width
        return self.windows.high + step if self._ascends else self.windows.low - step

    def rank_phrase(self, value: float) -> str:
        """`rank_at` in words, rounded unless the scan is exact."""
        rank = self.rank_at(value)
        return f"rank {rank:,}" if self.exact else f"about rank {roughly(rank, 3):,}"

    def describe(self, low: float, high: float) -> str:
        """A band or a window in words: how many eigenvalues, on what share of the nodes, where."""
        inside = self._inside(low, high)
        count = max(1, roughly(self.counts[inside].sum(), 2 + self.exact))
        share = np.exp(np.average(np.log(self.share[inside]), weights=self.counts[inside]))
        middle, each = self.middle_of(low, high), " in a typical window" * int(inside.sum() > 1)
        many = counted(count, "eigenvalue")
        return (
            f"about {many} around {middle:.4g} ({self.rank_phrase(middle)}), "
            f"on {float(f'{100 * share:.2g}'):g}% of the nodes{each}"
        )

    def table(self) -> dict[str, Any]:
        """A row for each window, as columns. `band` counts from 1, the most localized."""
        numbers = [
            next((at + 1 for at, (low, high) in enumerate(self.bands) if low < value < high), None)
            for value in self.values
        ]
        return {
            "eigenvalue": self.values,
            "rank": [self.rank_at(value) for value in self.values],
            "count": self.counts,
            "share": [None if np.isnan(share) else share for share in self.share.tolist()],
            "band": numbers,
        }

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each window."""
        return data_frame(self.table())

    @property
    def _ascends(self) -> bool:
        return definition_of(self.operator).counts_up_from is not None

    def _inside(self, low: float, high: float) -> np.ndarray:
        """The windows from `low` to `high` that hold anything."""
        inside = (low <= self.values) & (self.values <= high) & (self.counts >= EMPTY)
        if not inside.any():
            raise InputError(f"No window from {low:g} to {high:g} holds an eigenvalue.")
        return inside

    def __repr__(self) -> str:
        how = "exact" if self.exact else f"estimated from {self.probes} probes"
        return (
            f"<SpectrumScan of {self.operator} at eps {self.eps:g}, {how}: eigenvalues "
            f"{self.windows.low:.4g} to {self.windows.high:.4g}, bands: {len(self.bands)}>"
        )


class Scanner:
    """A scan that is made a step at a time, and can be shown after each. For one thread at a time.

    The arguments are those of `scan`. A cancelled step leaves the scanner usable.
    """

    def __init__(
        self,
        graph: Graph,
        eps: float | None = None,
        operator: Operator | None = None,
        windows: int = WINDOWS,
        probes: int | None = None,
        seed: int = 0,
    ) -> None:
        require_type(graph, Graph)
        windows = checked_whole(windows, "windows", FEWEST_WINDOWS, MOST_WINDOWS)
        probes = None if probes is None else checked_whole(probes, "probes", 2, PROBE_LIMIT)
        seed = checked_whole(seed, "seed")
        limits.require_within(graph.n * windows, DENSITY_ENTRIES, "nodes times windows", "windows")
        self.graph, self.eps = graph, graph.checked_eps(eps)
        self.definition = operator_for(graph, operator)
        require_edges(graph, self.eps)
        self.windows, self.probes, self.seed = windows, probes, seed
        self.latest: SpectrumScan | None = None
        self.finished = False
        self._density: LocalDensity | None = None

    @property
    def working_bytes(self) -> int:
        """About how much memory is held between the steps of an estimate."""
        entries = self.graph.within.nnz + self.graph.between.nnz
        return 4 * self.windows * self.graph.n + 16 * entries

    @property
    def nbytes(self) -> int:
        return 16 * EXACT_NODES + (0 if self._density is None else self.working_bytes)

    @one_thread_pool()
    def sharpen(self) -> None:
        """Take the next step, if one is left."""
        if self.finished:
            return
        if self.probes is None and self.graph.n <= EXACT_NODES:
            self.latest, self.finished = self._exact(), True
            return
        density = self._density = self._density or self._started()
        cost = density.matrix.cost + NODE_COST * self.graph.n
        usual = int(np.clip(PROBING_WORK / cost, FEWEST_PROBES, MOST_PROBES))
        wanted = self.probes or usual - usual % FEWEST_PROBES
        density.add(min(density.block, wanted - density.probes))
        if density.probes > 1:  # a share is estimated from pairs of different probes
            self.latest = self._estimate(density)
        if density.probes == wanted:
            self.finished, self._density = True, None

    def _started(self) -> LocalDensity:
        parts = self.graph.within, self.graph.between
        matrix = Family(*parts, self.definition, smallest_block=SMALLEST_BLOCK).at(self.eps)
        return LocalDensity(matrix, self.graph.degrees(self.eps) > 0, self.windows, self.seed)

    def _estimate(self, density: LocalDensity) -> SpectrumScan:
        ends = np.array([density.windows.low, density.windows.high]) * density.matrix.terms.unit
        ends = self.definition.own_values(ends)
        rising = slice(None, None, 1 if ends[0] < ends[1] else -1)
        windows = Windows(float(ends.min()), float(ends.max()), self.windows)
        return self._scan(windows, density.counts[rising], density.nodes[rising], density.probes)

    def _exact(self) -> SpectrumScan:
        result = spectrum(self.graph, self.graph.n - 1, self.eps, self.definition.name)
        low, high = float(result.values.min()), float(result.values.max())
        if result.eigenspace[-1] == 0:  # there is one eigenvalue, and so no width
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        windows = Windows(low, high, self.windows)
        weights, squares = windows.weights(result.values), result.csl
        density = weights @ (squares / (result.metric @ squares)).T
        density /= np.maximum(density.max(axis=1, keepdims=True), 1e-300)
        nodes = density.sum(axis=1) ** 2 / np.maximum((density**2).sum(axis=1), 1)
        ipr = frozen(np.where(result.repeated, np.nan, result.ipr))
        return self._scan(windows, weights.sum(axis=1), nodes, 0, result.values, ipr)

    def _scan(
        self, windows: Windows, counts: np.ndarray, nodes: np.ndarray, *rest: Any
    ) -> SpectrumScan:
        n = self.graph.n
        share = np.where(counts < EMPTY, np.nan, np.clip(nodes, 1, n) / n)
        fields = windows, frozen(counts), frozen(share)
        return SpectrumScan(self.graph, self.definition.name, self.eps, *fields, *rest)


def scan(
    graph: Graph,
    eps: float | None = None,
    operator: Operator | None = None,
    *,
    windows: int = WINDOWS,
    probes: int | None = None,
    seed: int = 0,
) -> SpectrumScan:
    """Survey every eigenvalue's region: how many lie there, and how localized they are.

    The windows overlap like bell curves, and each eigenvalue counts 1 over all of them. A window's
    vectors put a mass `rho_i` on node i between them, and its share of the nodes is
    `(sum rho)^2 / (n sum rho^2)`. For one vector alone that is `1 / (n IPR)`. Many localized
    vectors that together cover the graph have a large share; `spectrum(near=...)` shows each one.

    Parameters
    ----------
    graph, eps, operator
        These are as for `spectrum`.
    windows
        The spectrum is cut into this many. The time of an estimate grows in proportion.
    probes
        An estimate filters this many random vectors, and its error falls as their root. By default
        a graph of up to 2,000 nodes is solved exactly, and a larger one gets 8 to 64.
    seed
        It chooses the probes.

    Returns
    -------
    SpectrumScan
        `values`, `counts` and `share` hold each window's middle, eigenvalues and share of the
        nodes, which is NaN where it is empty. `bands` lists the stretches whose share is under a
        tenth. If the scan is `exact`, `eigenvalues` and `ipr` hold those of every rank.

    Examples
    --------
    One heavy site on a chain holds a vector of its own, above all the waves:

    >>> chain = np.eye(200, k=1) + np.eye(200, k=-1) + np.diag(np.arange(200) == 70) * 3
    >>> seen = scan(Graph.from_matrix(chain, signed=True))
    >>> len(seen.bands), round(seen.bands[0][1] ** 2, 6)  # it ends at the root of 3^2 + 4
    (1, 13.0)
    """
    scanner = Scanner(graph, eps, operator, windows, probes, seed)
    while not scanner.finished:
        scanner.sharpen()
    assert scanner.latest is not None
    return scanner.latest


def _runs(flags: np.ndarray) -> list[list[int]]:
    """The start and stop of each run of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def roughly(number: float, digits: int) -> int:
    """The nearest whole number with this many significant digits."""
    return round(float(f"{number:.{digits}g}"))
