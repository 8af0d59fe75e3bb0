"""Which place is this rank? A rank takes the verdict of the place that it mostly is.

A rank that is no known place is cut into a set of its own, and that set gets the same test. It is
tested inside the smallest real place that the rank lives in, since weak coupling localizes noise
too, and half of any real place beats shuffles of the whole graph.
"""

from dataclasses import dataclass

import numpy as np

from ..places.cuts import sweeps
from ..places.evidence import Evidence
from ..places.shares import cosines
from ..places.survey import Rest, Scope, Site, Survey
from ..places.trials import TESTING, Claim, tested
from ..progress import report
from ..spectral.eigenpairs import Spectrum
from .causes import minor_component
from .hosts import concentration, envelope_order, is_concentrated

# A rank is identified with the site of whose contrast it holds the largest share, if that share is
# at least MAIN_SHARE. For a real site REAL_SHARE will do, since noise holds next to none of one.
MAIN_SHARE, REAL_SHARE = 0.25, 0.15
# A rank only tells some parts apart if its means on them explain this share of its variance.
TELLS_APART = 0.5
# Mass that is summed over places or layers is free of noise. So this `concentration` is enough to
# tell it from a wave, which has 0.32.
CONCENTRATED_ON_PLACES = 0.4
ON_ABSENTEES = 0.2  # A rank with this much mass on those who hardly voted is put down to chance.
# A rank is also localized if it holds IS_ONE_PLACE of the contrast of a real place that has at most
# SMALL_PLACE of the nodes. A wave along a chain of such places holds less of each.
IS_ONE_PLACE, SMALL_PLACE = 0.55, 0.2


@dataclass(frozen=True, eq=False)
class Attribution:
    """What was tested for one localized rank."""

    evidence: Evidence
    root: Scope  # This is the whole graph, or the layer that holds most of the rank.
    surroundings: np.ndarray  # It was tested among these nodes.


@dataclass(frozen=True, eq=False)
class Attributions:
    """The localized ranks' attributions, and the cosine of each site with each rank."""

    localized: dict[int, Attribution]
    cosines: np.ndarray


def attributions(result: Spectrum, survey: Survey) -> Attributions:
    scopes = [each.scope for each in survey.sites if each.scope is not None]
    signed = cosines(
        result, [each.members for each in survey.sites], [each.trial.nodes for each in scopes]
    )
    tracer = _Tracer(result, survey, signed**2)
    traced = {rank: found for rank in range(len(result.values)) if (found := tracer.trace(rank))}
    claims = [own for _, own in traced.values() if isinstance(own, Claim)]
    evidence = dict(zip(claims, tested(claims, survey.asked.alpha, survey.crew), strict=True))

    def attribution(root: Scope, own: Site | Claim) -> Attribution:
        if isinstance(own, Claim):
            return Attribution(evidence[own], root, own.trial.nodes)
        assert own.evidence is not None and own.scope is not None
        return Attribution(own.evidence, root, own.scope.trial.nodes)

    return Attributions({rank: attribution(*each) for rank, each in traced.items()}, signed)


class _Tracer:
    """Follows a rank into the innermost real place that holds most of its mass."""

    def __init__(self, result: Spectrum, survey: Survey, shares: np.ndarray) -> None:
        self.result, self.survey, self.shares = result, survey, shares
        self.placed = np.isin(np.arange(result.graph.n), np.concatenate(survey.layer_nodes))
        self.rests: dict[Scope, Rest] = {}

    def trace(self, rank: int) -> tuple[Scope, Site | Claim] | None:
        """The rank's root scope, and the site that it matches or else a claim for its own set.

        It is None for a rank that is not localized.
        """
        report(TESTING)
        result, roots = self.result, self.survey.roots
        vector = np.ascontiguousarray(result.vectors[:, rank])
        layers = [each.trial.nodes for each in roots]
        if not roots or (len(roots) > 1 and self._tells_apart(vector, layers)):
            return None
        mass = vector**2
        root = scope = roots[int(np.argmax([mass[each].sum() for each in layers]))]
        component = minor_component(result, rank)
        localized = component is not None or is_concentrated(mass[envelope_order(result, rank)])
        localized = localized or self._is_concentrated_on(mass, layers)
        share = self.shares[:, rank].max(initial=0)
        if localized and mass[~self.placed].sum() >= max(ON_ABSENTEES, share):
            # Whoever hardly voted stands out in any shuffle too, so this claim is made to fail.
            return root, Claim(root.trial, 1, 1.0)
        main = self._main_site(rank)
        while scope.inner and (main is None or main.scope is not scope):
            parts = [each.trial.nodes for each in scope.inner]
            held = np.array([mass[each].sum() for each in parts])
            if main is None and self._tells_apart(vector, parts, scope.trial.nodes):
                main = scope.inner[held.argmax()].parent
            elif main is None and held.sum() < mass[scope.trial.nodes].sum() / 2:
                break
            else:
                localized = localized or self._is_concentrated_on(mass, parts)
                scope = scope.inner[held.argmax()]
        if main is not None:
            is_small = len(main.members) <= SMALL_PLACE * result.graph.n
            localized = localized or (main.beyond and is_small and share >= IS_ONE_PLACE)
            return (root, main) if localized else None
        return (root, self._own_claim(vector, scope, component)) if localized else None

    def _main_site(self, rank: int) -> Site | None:
        if (share := self.shares[:, rank].max(initial=0)) < REAL_SHARE:
            return None
        site = self.survey.sites[self.shares[:, rank].argmax()]
        return site if site.beyond or share >= MAIN_SHARE else None

    def _tells_apart(
        self, vector: np.ndarray, parts: list[np.ndarray], among: np.ndarray | None = None
    ) -> bool:
        """Whether the vector is mostly constant on each part, apart from its mean `among` nodes."""
        metric = self.result.metric
        whole = slice(None) if among is None else among
        mean = 0 if among is None else np.average(vector[among], weights=metric[among] + 1e-300)
        explained = sum((metric[p] @ (vector[p] - mean)) ** 2 / metric[p].sum() for p in parts)
        return bool(explained >= TELLS_APART * (metric[whole] @ (vector[whole] - mean) ** 2))

    def _is_concentrated_on(self, mass: np.ndarray, parts: list[np.ndarray]) -> bool:
        held, sizes = np.array([(mass[each].sum(), len(each)) for each in parts]).T
        sizes = np.append(sizes, max(sum(map(len, self.survey.layer_nodes)) - sizes.sum(), 1e-9))
        held = np.append(held, 0)
        order = np.argsort(-held / sizes)
        return concentration(held[order], sizes[order]) >= CONCENTRATED_ON_PLACES

    def _own_claim(self, vector: np.ndarray, scope: Scope, component: np.ndarray | None) -> Claim:
        trial, ties = scope.trial, scope.trial.ties
        if component is not None and len(members := trial.local(component)):
            return trial.claim(members)
        part = vector[trial.nodes]
        if not self.result.graph.signed:
            part = part - ties.degrees @ part / (ties.total or 1)
        if part @ (ties.weights @ part) < 0:  # Its signs alternate along the edges.
            (cut,) = sweeps(ties, part[None], alternating=True)
            return Claim(trial, cut.size, cut.leak, alternating=True)
        (cut,) = sweeps(ties, part[None] if part @ (part * np.abs(part)) >= 0 else -part[None])
        return trial.claim(cut.members).at_least(self._rest(scope).leak_of(cut.members))

    def _rest(self, scope: Scope) -> Rest:
        if scope not in self.rests:
            self.rests[scope] = Rest(scope.trial.ties)
            for inner in scope.inner:
                self.rests[scope].remove(scope.trial.local(inner.trial.nodes))
        return self.rests[scope]
