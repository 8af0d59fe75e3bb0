"""From a few draws of a null to a p-value, and from many p-values to verdicts."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

# No null is the exact way in which the data arose. So its draws are taken to spread by at least
# this share of their own size, however alike they are.
LEAST_SPREAD = 0.03
NEAR_MISS = 2  # times alpha


class Verdict(StrEnum):
    REAL = "real"  # beyond its null, and it survives resampling
    FRAGILE = "fragile"  # beyond its null, but resampling changes it
    UNDECIDED = "undecided"  # a near miss, too few draws, or a null that cannot tell
    CHANCE = "chance"  # its null gives as much

    @property
    def beyond_chance(self) -> bool:
        return self in (Verdict.REAL, Verdict.FRAGILE)


@dataclass(frozen=True)
class Evidence:
    """A set of nodes beside the tightest sets of like size in the surrogates.

    A *level* is 1 less the set's normalized cut: 1 if no edge leaves it, and 0 if its edges leave
    as often as a random set's do. It is the walk's Rayleigh quotient of the set's indicator.
    """

    p: float  # adjusted for all that was tested with it, so that it can be read against alpha
    observed: float  # the set's level
    null: float  # the highest level of like size in any draw
    deviations: float  # from the draws' mean, in their spread, on the scale that p is taken on
    reached: int  # how many draws had a set of like size with that level or more
    draws: int
    size: int  # of the set
    nodes: int  # that the surrogates were drawn on: the graph, a layer, or a real place
    drawn: str  # what they were, such as "shuffles of the edges"
    keeps: str  # what each of them keeps of the data
    resampled: str  # how this kind of data is resampled
    beyond: bool  # p is at most alpha, under a null that can tell
    undecided: bool
    flat: bool = False  # the graph is flat like a space, which this null knows nothing of

    def verdict(self, survives: bool) -> Verdict:
        if self.beyond:
            return Verdict.REAL if survives else Verdict.FRAGILE
        return Verdict.UNDECIDED if self.undecided else Verdict.CHANCE


def tail_probability(observed: float, draws: np.ndarray) -> float:
    """The chance that one more draw reaches `observed`.

    Among the draws it is the usual share, `(reached + 1) / (draws + 1)`. Beyond them all, the m
    highest are taken to exceed the next one by exponential amounts with the sum s. Whatever the
    scale of those, a further draw then exceeds it by x with the chance `(1 + x / s)^-m`. That is
    exact for an exponential tail, and too large for a Gumbel or a normal one.

    >>> [round(tail_probability(x, np.arange(5.0)), 4) for x in (2.5, 10, 100)]
    [0.5, 0.0521, 0.0001]
    """
    count, reached = len(draws), np.count_nonzero(draws >= observed)
    counted = (reached + 1) / (count + 1)
    if reached or count < 2:
        return float(counted)
    highest = np.sort(draws)[::-1][: 1 + min(count - 1, max(4, count // 2))]
    above, start = len(highest) - 1, highest[-1]
    excess = max((highest - start).sum(), above * _least_spread(observed, start))
    beyond = (above + 1) / (count + 1) * (1 + (observed - start) / excess) ** -above
    return float(min(counted, beyond))


def deviations(observed: float, draws: np.ndarray) -> float:
    mean = float(draws.mean())
    return (observed - mean) / max(float(draws.std(ddof=1)), _least_spread(observed, mean))


def _least_spread(observed: float, typical: float) -> float:
    """Draws that are all zero have no size of their own, so the data's counts a little too."""
    return max(LEAST_SPREAD * max(abs(typical), abs(observed) / 3), 1e-12)


def adjusted(p: np.ndarray, tries: int) -> np.ndarray:
    """The least false discovery rate at which each p-value passes, after Benjamini and Hochberg.

    `tries` is the number of separate chances that noise had to give a small one.

    >>> adjusted(np.array([0.001, 0.01, 0.5]), 10).tolist()
    [0.01, 0.05, 1.0]
    """
    order = np.argsort(p, kind="stable")
    rates = p[order] * np.maximum(tries / np.arange(1, len(p) + 1), 1)
    result = np.empty(len(p))
    result[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return result
