"""From a few draws of a null to a p-value, and from many p-values to verdicts."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

# No null is the exact way in which the data arose. So its draws are taken to spread by at least
# this share of their own size, however alike they are.
LEAST_SPREAD = 0.03
NEAR_MISS = 2  # A p-value under this multiple of alpha is a near miss, and stays undecided.
FEWEST_TAIL_DRAWS = 4  # The tail is fitted to the upper half of the draws, but to at least these.


class Verdict(StrEnum):
    """What a test concluded. Each member equals its own name in lower case."""

    REAL = "real"  # It is beyond its null, and it survives resampling.
    FRAGILE = "fragile"  # It is beyond its null, but resampling changes it.
    UNDECIDED = "undecided"  # It narrowly failed, too few were drawn, or the null cannot tell.
    CHANCE = "chance"  # The null gives sets that are as tight.

    @property
    def beyond_chance(self) -> bool:
        return self in (Verdict.REAL, Verdict.FRAGILE)


@dataclass(frozen=True)
class Evidence:
    """How a set of nodes compares with the tightest sets of like size in the surrogates.

    A *level* is 1 less the set's normalized cut: 1 if no edge leaves it, and 0 if its edges leave
    as often as a random set's do. It is the walk's Rayleigh quotient of the set's indicator.

    Attributes
    ----------
    p
        The p-value, adjusted for all that was tested with it, so that it can be read against alpha.
    observed, null
        The set's level, and the highest level of a set of like size in any surrogate.
    deviations
        How many standard deviations the set lies from the surrogates' mean, in log normalized cut.
    reached, draws
        How many surrogates had a set that is as tight, and how many were drawn.
    size, nodes
        The number of nodes in the set, and in the part of the graph that the surrogates imitate.
        That part is the whole graph, a layer, or a real place.
    drawn, keeps, resampled
        In words: what the surrogates are, what they keep of the data, and how it is resampled.
    beyond
        Whether p is at most alpha, under a null that suits the graph.
    undecided
        Whether a set that is not `beyond` might be with more draws or a better null.
    flat
        Whether the graph resembles points in a space while the null ignores space.
    """

    p: float
    observed: float
    null: float
    deviations: float
    reached: int
    draws: int
    size: int
    nodes: int
    drawn: str
    keeps: str
    resampled: str
    beyond: bool
    undecided: bool
    flat: bool = False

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
    highest = np.sort(draws)[::-1][: 1 + min(count - 1, max(FEWEST_TAIL_DRAWS, count // 2))]
    above, start = len(highest) - 1, highest[-1]
    excess = max((highest - start).sum(), above * _least_spread(observed, start))
    beyond = (above + 1) / (count + 1) * (1 + (observed - start) / excess) ** -above
    return float(min(counted, beyond))


def deviations(observed: float, draws: np.ndarray) -> float:
    mean = float(draws.mean())
    return (observed - mean) / max(float(draws.std(ddof=1)), _least_spread(observed, mean))


def _least_spread(observed: float, typical: float) -> float:
    """A floor for the draws' spread. The observed value sets it where all draws are near zero."""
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
