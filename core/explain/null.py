"""What localization the degrees and chance alone would give.

Rewiring destroys the groups, so any weakly coupled graph lies above the band, even where its
vectors are noise. `findings` tests a rank.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .. import limits
from ..errors import InputError
from ..findings.rewiring import null_graphs
from ..graph import Graph
from ..progress import report
from ..solving import spectrum
from ..spectral.eigenpairs import Spectrum

DRAWS = 39  # the fewest whose range is a 95% band
ROUNDING = 1e-6  # relative; a null graph may equal the data, and then must not differ from it
BARELY_REWIRED = 0.9  # the share of edges in place


@dataclass(frozen=True, eq=False, repr=False)
class Band:
    """One measure by rank: the data's, and the least, median and greatest of the null graphs'."""

    observed: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray
    judged: np.ndarray  # false at rank 0, at a repeated eigenvalue, and past a null graph's ranks

    @property
    def above(self) -> np.ndarray:
        """Bools: more localized than in every null graph."""
        return self.judged & (self.observed > self.high * (1 + ROUNDING))

    @property
    def outside(self) -> np.ndarray:
        """Bools: above the band, or below it."""
        return self.above | self.judged & (self.observed < self.low * (1 - ROUNDING))


@dataclass(frozen=True, eq=False, repr=False)
class NullBand:
    """`host_mass` is the largest mass on one group; it is None for a graph without groups."""

    ipr: Band
    host_mass: Band | None
    draws: int
    notes: tuple[str, ...]

    @property
    def rate(self) -> float:
        """The chance that one more null graph lies within the band at a given rank."""
        return (self.draws - 1) / (self.draws + 1)


def null_band(data: Spectrum, draws: int = DRAWS, seed: int = 0) -> NullBand:
    """The range, rank by rank, over `draws` random graphs with the degrees of the data.

    >>> from eigenlens.core import load
    >>> band = null_band(spectrum(load("twolevel"), k=6), draws=9)
    >>> band.rate, band.ipr.above[4:].tolist()
    (0.8, [False, True, True])
    """
    return deque(null_bands(data, draws, seed), maxlen=1)[0]


def null_bands(data: Spectrum, draws: int = DRAWS, seed: int = 0) -> Iterator[NullBand]:
    """Yield the band after each null graph, so that it can be drawn while it widens."""
    if data.near is not None:
        raise InputError("The null band compares ranks, so it needs the top of the spectrum.")
    if not 1 <= draws <= limits.NULL_GRAPHS:
        raise InputError(f"Ask for 1 to {limits.NULL_GRAPHS} null graphs, not {draws}.", "draws")
    weights = data.graph.weights(data.eps)
    judged = ~data.repeated & (np.arange(len(data.values)) > 0)
    observed, notes = _measures(data), None
    samples: list[np.ndarray] = []
    for null in islice(null_graphs(data.graph, data.eps, seed), draws):
        report("Solving null graphs", len(samples) / draws)
        result = spectrum(_giant(null), max(1, len(judged) - 1), operator=data.operator)
        measures = _measures(replace(result, graph=data.graph))
        ranks, last = np.arange(len(judged)), len(result.values) - 1
        judged = judged & (ranks <= last)  # the component may have fewer ranks than the data
        samples.append(measures[:, np.minimum(ranks, last)])
        notes = notes or _notes(weights, null.weights())
        low, median, high = np.quantile(samples, (0, 0.5, 1), axis=0)
        ipr, *mass = (Band(*each, judged) for each in zip(observed, low, median, high, strict=True))
        yield NullBand(ipr, mass[0] if mass else None, len(samples), notes)


def _giant(null: Graph) -> Graph:
    """The largest component alone. Each stray one would take a top rank, with an IPR up to 1/2."""
    weights = null.weights()
    count, component = csgraph.connected_components(weights, directed=False)
    inside = component == np.bincount(component, null.degrees() > 0).argmax()
    return null if count == 1 else Graph.from_matrix(weights * inside)


def _measures(result: Spectrum) -> np.ndarray:
    mass = [] if result.graph.groups is None else [result.group_mass.max(axis=0)]
    return np.array([result.ipr, *mass])


def _notes(data: sparse.csr_array, null: sparse.csr_array) -> tuple[str, ...]:
    notes = [
        "Each null graph rewires the edges at random and keeps every node's number of edges. "
        "If it falls apart, only its largest component is measured."
    ]
    if data.data.min() < data.data.max():
        degrees, restored = data.sum(axis=1), null.sum(axis=1)
        error = np.abs(restored[degrees > 0] / degrees[degrees > 0] - 1).max()
        notes.append(
            "Weights are shuffled over the edges, then scaled to restore every node's weighted "
            f"degree; in the first null graph the largest error left is {error:.1%}."
        )
    elif (in_place := (data.astype(bool) * null.astype(bool)).nnz / data.nnz) > BARELY_REWIRED:
        notes.append(f"These degrees leave little to chance: {in_place:.0%} of edges stay put.")
    return tuple(notes)
