"""The one test: is a set tighter than any of like size that the null gives?

A *trial* is a part of the graph with its surrogates. That part is the whole graph, one layer, or
a place that has been found real, since half of any real place beats shuffles of the whole graph.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .. import limits
from ..lazy import cached_property
from ..nulls.protocol import Null
from ..processes import Crew
from ..progress import report
from .cuts import Ties
from .evidence import NEAR_MISS, Evidence, adjusted, deviations, tail_probability
from .yardsticks import Yardstick, yardstick

TESTING = "Testing against chance"
# After each of these numbers of draws, it is decided whether to go on.
STAGES = (2, 4, 8, 19, 39, 99, 199, 499, limits.NULL_GRAPHS)
FEWEST_DRAWS, USUAL_DRAWS, MOST_DRAWS = STAGES[1], STAGES[4], STAGES[-1]
# Looking at p after every stage gives noise several chances to pass. Multiplying p by this factor
# makes up for that.
LOOKS = 2
# A trial whose `work` exceeds USUAL_WORK draws fewer surrogates by default: the usual number times
# (USUAL_WORK / work) ** THRIFT.
USUAL_WORK, THRIFT = 1.2e6, 0.4
NODE_WORK = 20  # A node costs the search about as much as this many stored weights.
TIE = 1 + 1e-9  # Two leaks within this factor of each other count as equal.


class Trial:
    """A part of the graph, with the surrogates and resamples that have been drawn of it."""

    def __init__(self, null: Null, vectors: int, seed: int, draws: int | None) -> None:
        """The data was searched with this many `vectors`, and so each surrogate will be."""
        self.null, self.nodes, self.vectors, self.seed = null, null.nodes, vectors, seed
        self.flat = False
        self._asked_draws = draws
        self._drawn: dict[bool, list[Yardstick]] = {False: [], True: []}

    @cached_property
    def ties(self) -> Ties:
        return Ties.of(self.null.weights)

    @property
    def work(self) -> int:
        """About what it costs to search one surrogate."""
        return (self.ties.weights.nnz + NODE_WORK * self.ties.n) * self.vectors

    @property
    def most_draws(self) -> int:
        affordable = USUAL_DRAWS * (USUAL_WORK / max(self.work, 1)) ** THRIFT
        return self._asked_draws or int(np.clip(affordable, FEWEST_DRAWS, USUAL_DRAWS))

    def local(self, nodes: np.ndarray) -> np.ndarray:
        """Turn the graph's node indices into this trial's, and drop the nodes that it lacks."""
        at = np.searchsorted(self.nodes, nodes).clip(max=len(self.nodes) - 1)
        return at[self.nodes[at] == nodes]

    def claim(self, members: np.ndarray) -> "Claim":
        """The claim that these nodes, given by this trial's indices, keep to themselves.

        Only the members in one component count, since a union of components is tight in any graph.
        """
        component = self._components[members]
        members = members[component == np.bincount(component, minlength=1).argmax()]
        return Claim(self, len(members), self.ties.leak_of(members))

    @cached_property
    def _components(self) -> np.ndarray:
        return csgraph.connected_components(self.ties.weights, connection="strong")[1]

    def drawn(self, alternating: bool = False) -> list[Yardstick]:
        return self._drawn[alternating]

    def missing_draws(self, alternating: bool) -> int:
        """How many more surrogates it takes to reach the next stage."""
        drawn = len(self.drawn(alternating))
        return min(self.most_draws, next(stage for stage in STAGES if stage > drawn)) - drawn

    def next_search(self, alternating: bool) -> Callable[[], Yardstick]:
        """Draw one surrogate, and return the task of searching it, which any process can do."""
        rough = not self.null.knows_space
        return partial(yardstick, next(self._surrogates), self.vectors, alternating, rough)

    def random(self, purpose: int) -> np.random.Generator:
        """Each trial has streams of its own, so that no result depends on the order of the work."""
        return np.random.default_rng([self.seed, purpose, len(self.nodes), self.nodes[0]])

    @cached_property
    def resamples(self) -> "Resamples":
        return Resamples(self.null, self.random(1))

    @cached_property
    def _surrogates(self) -> Iterator[sparse.csr_array]:
        return self.null.surrogates(self.random(0))


@dataclass
class Resamples:
    """A list of resamples, each of which is drawn when it is first asked for."""

    null: Null
    random: np.random.Generator
    known: list[Ties] = field(default_factory=list)

    def __getitem__(self, number: int) -> Ties:
        while len(self.known) <= number:
            report("Resampling")
            self.known.append(Ties.of(self.null.resample(self.random)))
        return self.known[number]


@dataclass(frozen=True, eq=False)
class Claim:
    """The claim that a set of this size and leak is tighter than its trial's surrogates allow.

    An `alternating` set is two sides that are joined mostly to each other.
    """

    trial: Trial
    size: int
    leak: float
    alternating: bool = False

    def at_least(self, leak: float) -> "Claim":
        return replace(self, leak=max(self.leak, leak))

    @property
    def smaller_side(self) -> int:
        """A set leaks just as much as the rest does, so it is the smaller one that counts."""
        return self.size if self.alternating else min(self.size, len(self.trial.nodes) - self.size)

    @property
    def null_leaks(self) -> np.ndarray:
        return np.array(
            [each.least_leak(self.smaller_side) for each in self.trial.drawn(self.alternating)]
        )

    @property
    def reached(self) -> int:
        return int(np.count_nonzero(self.null_leaks <= self.leak * TIE))

    @property
    def p(self) -> float:
        """The p-value before it is adjusted for other claims. Leaks are compared as logarithms."""
        if len(leaks := self.null_leaks) < FEWEST_DRAWS or self.leak >= 1:
            return 1.0
        return min(LOOKS * tail_probability(-np.log(self.leak * TIE), -np.log(leaks)), 1.0)


def tested(claims: Sequence[Claim], alpha: float, crew: Crew) -> list[Evidence]:
    """Draw until each claim is settled or its trial can afford no more, and give the evidence.

    A surrogate's tightest set stands for all of its sets of like size. So noise has one try in
    each trial for each doubling of the size, and the p-values are adjusted for that many.
    """
    tries = len({(each.trial, each.alternating, each.smaller_side.bit_length()) for each in claims})
    while True:
        p = adjusted(np.array([each.p for each in claims]), tries)
        wanted = dict.fromkeys(
            (each.trial, each.alternating)
            for each, own in zip(claims, p, strict=True)
            if own > alpha and _is_open(each, alpha)
        )
        if not wanted:
            return [_evidence(each, float(own), alpha) for each, own in zip(claims, p, strict=True)]
        draws = [(trial, end) for trial, end in wanted for _ in range(trial.missing_draws(end))]
        searches = (trial.next_search(end) for trial, end in draws)
        for (trial, end), found in zip(
            draws, crew.results(searches, len(draws), TESTING), strict=True
        ):
            trial.drawn(end).append(found)


def _is_open(claim: Claim, alpha: float) -> bool:
    """Whether more draws could still let the claim pass."""
    draws, most = len(claim.trial.drawn(claim.alternating)), claim.trial.most_draws
    return draws < most and (not draws or claim.reached + 1 <= max(alpha * (most + 1) / 2, 1))


def _evidence(claim: Claim, p: float, alpha: float) -> Evidence:
    trial, leaks = claim.trial, claim.null_leaks
    return Evidence(
        p=p,
        observed=1 - claim.leak,
        null=1 - float(leaks.min()),
        deviations=deviations(-np.log(claim.leak), -np.log(leaks)),
        reached=claim.reached,
        draws=len(leaks),
        size=claim.size,
        nodes=len(trial.nodes),
        drawn=trial.null.drawn,
        keeps=trial.null.keeps,
        resampled=trial.null.resampled,
        beyond=p <= alpha and not trial.flat,
        undecided=(trial.flat and p <= alpha)
        or (p > alpha and (p <= NEAR_MISS * alpha or not claim.reached)),
        flat=trial.flat,
    )
