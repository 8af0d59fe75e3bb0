"""Test the sets that a search found, from the outside in."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arguments import checked_whole
from ..errors import InputError
from ..graph import Graph
from ..nulls import Null, null_for
from ..processes import Crew
from ..progress import report
from ..spectral.eigenpairs import Spectrum
from .cuts import Ties
from .evidence import Evidence
from .flatness import is_flat
from .nesting import INSIDE, containment
from .searching import CHAMBER_LEAK, FEWEST_VECTORS, MOST_VECTORS, Search, has_votes
from .trials import FEWEST_DRAWS, MOST_DRAWS, TESTING, Claim, Trial, tested


@dataclass(frozen=True)
class Asked:
    """The settings of a test. If `draws` is None, a trial's size decides how many it draws."""

    null: type[Null]
    alpha: float = 0.05
    seed: int = 0
    draws: int | None = None

    @classmethod
    def checked(
        cls, graph: Graph, null: str | type[Null] | None, alpha: float, seed: int, draws: int | None
    ) -> "Asked":
        if not isinstance(alpha, float | np.floating) or not 0 < alpha < 0.5:
            raise InputError(f"alpha must be above 0 and below 0.5, not {alpha!r:.40}.", "alpha")
        seed = checked_whole(seed, "seed")
        if draws is not None:
            draws = checked_whole(draws, "draws", FEWEST_DRAWS, MOST_DRAWS)
        return cls(null_for(graph, null), float(alpha), seed, draws)


@dataclass(eq=False)
class Site:
    """A set that may be a place. Testing fills in the fields after `layer`."""

    members: np.ndarray  # The most central come first.
    leak: float
    rungs: float
    layer: int  # This is 0 in a graph without layers.
    scope: "Scope | None" = None  # This is the innermost scope in which it was tested.
    evidence: Evidence | None = None

    @property
    def beyond(self) -> bool:
        return self.evidence is not None and self.evidence.beyond


@dataclass(eq=False)
class Scope:
    """A trial, with the sites that lie in it."""

    trial: Trial
    sites: list[Site]
    parent: Site | None = None  # The real site that the trial is drawn on, if it is not a root.
    # There is one inner scope for each of the outermost sites that pass, or are chambers.
    inner: list["Scope"] = field(default_factory=list)


def sites_of(found: Search) -> list[Site]:
    return [
        Site(each.members, each.leak, each.rungs, layer)
        for layer, sets in enumerate(found.sets)
        for each in sets
    ]


class Survey:
    """The tested sites of one spectrum, with the scopes that they were tested in.

    The `roots` are the whole graph, or its layers. Each site that passes becomes a scope of its
    own, in which the sites inside it are tested again.
    """

    def __init__(self, result: Spectrum, found: Search, asked: Asked, crew: Crew) -> None:
        self.graph, self.eps, self.asked, self.crew = result.graph, result.eps, asked, crew
        self.sites, self.layer_nodes = sites_of(found), found.nodes
        self._mass = np.einsum("ij,ij->i", *[result.vectors[:, :MOST_VECTORS]] * 2)
        self.roots = [
            Scope(self._trial(nodes, vectors), [s for s in self.sites if s.layer == layer])
            for layer, (nodes, vectors) in enumerate(zip(found.nodes, found.vectors, strict=True))
            if len(nodes) > 1
        ]
        scopes = self.roots
        while scopes:
            self._test(scopes)
            for scope in scopes:
                scope.inner = [
                    self._inside(site, scope)
                    for site in _outermost([*filter(self._is_scope, scope.sites)], self.graph.n)
                    if len(site.members) >= asked.null.fewest_nodes
                ]
            scopes = [inner for scope in scopes for inner in scope.inner if inner.sites]

    def _is_scope(self, site: Site) -> bool:
        """Whether what lies inside the site must be tested against surrogates of the site alone.

        Shuffled votes keep who was present, and so they keep a chamber. It is then not beyond
        chance, but as a yardstick it would hide every party of its own size in another chamber.
        """
        return site.beyond or (has_votes(self.graph) and site.leak < CHAMBER_LEAK)

    def _trial(self, nodes: np.ndarray, vectors: int) -> Trial:
        null = self.asked.null(self.graph, self.eps, nodes)
        return Trial(null, max(vectors, FEWEST_VECTORS), self.asked.seed, self.asked.draws)

    def _inside(self, site: Site, around: Scope) -> Scope:
        nodes, held = np.sort(site.members), np.zeros(self.graph.n, bool)
        held[nodes] = True
        sites = [
            each
            for each in around.sites
            if len(each.members) < len(nodes) and held[each.members].mean() >= INSIDE
        ]
        # The surrogates get as many vectors as the data spent on this site: its share by size, or
        # the eigenvectors' total mass on it if that is more.
        share = around.trial.vectors * len(nodes) / len(around.trial.nodes)
        living_here = self._mass[nodes].sum() * (self.graph.layers is None)
        vectors = min(round(max(share, living_here)) + 1, around.trial.vectors)
        return Scope(self._trial(nodes, vectors), sites, site)

    def _test(self, scopes: Sequence[Scope]) -> None:
        """All the scopes of one depth are tested together, and share one false discovery rate."""
        claims: dict[Site, Claim] = {}
        for scope in scopes:
            report(TESTING)
            for site in scope.sites:
                site.scope = scope
                claims[site] = scope.trial.claim(scope.trial.local(site.members))
        self._settle(claims)
        for scope in scopes:
            beyond = [each for each in scope.sites if each.beyond]
            outermost, trial = _outermost(beyond, self.graph.n), scope.trial
            if outermost and not trial.null.knows_space:
                trial.flat = is_flat(trial.ties, [trial.local(each.members) for each in outermost])
            rest = Rest(trial.ties)
            for site in sorted(outermost, key=lambda each: claims[each].leak):
                members = trial.local(site.members)
                claims[site] = claims[site].at_least(rest.leak_of(members))
                rest.remove(members)
        self._settle(claims)

    def _settle(self, claims: dict[Site, Claim]) -> None:
        for site, evidence in zip(
            claims, tested(list(claims.values()), self.asked.alpha, self.crew), strict=True
        ):
            site.evidence = evidence


class Rest:
    """What is left of a trial once its tighter places are taken out.

    Any half of the rest is tight in the whole, merely because it avoids those places. So a set must
    also be tight in the rest alone.
    """

    def __init__(self, ties: Ties) -> None:
        self.ties, self.degrees, self.left = ties, ties.degrees.copy(), np.ones(ties.n, bool)

    def remove(self, members: np.ndarray) -> None:
        members = members[self.left[members]]
        self.left[members] = False
        self.degrees -= np.abs(self.ties.towards(members))

    def leak_of(self, members: np.ndarray) -> float:
        """The leak within the rest. It is 0 for nearly all of the rest, which has no rival."""
        members = members[self.left[members]]
        volume, total = self.degrees[members].sum(), self.degrees[self.left].sum()
        if not len(members):
            return 1.0
        if volume >= INSIDE * total:
            return 0.0
        return float(self.ties.leak(volume, self.ties.towards(members)[members].sum(), total))


def _outermost(sites: Sequence[Site], n: int) -> list[Site]:
    """Those of the sites that lie inside no other."""
    holders = containment([each.members for each in sites], n).T
    return [each for each, held in zip(sites, holders, strict=True) if not held.any()]
