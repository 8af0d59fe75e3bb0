"""Why one rank is where it is. Nothing is explained until its verdict says that it is no noise."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arguments import checked_whole
from ..errors import InputError
from ..findings import Cause, Finding, Shape, Verdict, findings, group_phrase, node_phrase, shape
from ..findings.phrases import place
from ..findings.sentences import description, facts
from ..graph import Graph
from ..phrasing import percent
from ..places.telling import chance_sentence
from ..spectral.eigenpairs import Spectrum, require_spectrum_or_preview
from .effective import HOLDS, EffectiveModel, Levels, Prediction, require_walk
from .groups import with_groups

SHARED = 0.1  # a vector is shared if this much of its mass lies on the neighbour
# Two modes whose levels differ by g times their coupling exchange (1 - g / sqrt(g^2 + 4)) / 2 of
# their mass. That equals `SHARED` at this g.
APART = 8 / 3
UNCOUPLED = 1e-12  # a smaller coupling is rounding error
LARGEST_RATIO = 10_000  # a larger ratio of gap to coupling is not spelt out
# Noise fills a set if this share of its nodes take part: half as many as in a Gaussian vector.
FILLS_ITS_CELL = 1 / 6
MODELLED = (Cause.SPLIT, Cause.AXIS, Cause.MIXTURE)

Kind = Literal["stays", "mixes", "leaks", "cause", "undecided", "chance", "spread"]


@dataclass(frozen=True)
class Mixing:
    """A group's own split, beside the mode of another group that the exact vector has most of.

    A `level` is a mode's eigenvalue in its own group's block.
    """

    group: str
    level: float
    mass: float  # of the exact vector, on the group
    neighbour: str
    neighbour_mode: int
    neighbour_level: float
    neighbour_mass: float
    coupling: float  # direct, and by way of the model's other modes
    overlap: float  # of the model's vector with the exact one

    @property
    def gap(self) -> float:
        return abs(self.level - self.neighbour_level)

    @property
    def outcome(self) -> Kind:
        """It `stays` or `mixes` only where the two levels and the exact vector agree on that."""
        apart = self.gap > APART * self.coupling
        if apart and self.mass >= 1 - SHARED:
            return "stays"
        return "mixes" if not apart and self.neighbour_mass >= SHARED else "leaks"


@dataclass(frozen=True)
class Reason:
    """Why one rank is where it is.

    If there is a `mixing`, `kind` is its outcome. Otherwise `kind` is "cause" for a finding that is
    beyond chance, "undecided" or "chance" for one that is not, and "spread" for a rank that is not
    localized.
    """

    rank: int
    kind: Kind
    finding: Finding | None
    mixing: Mixing | None
    headline: str
    facts: dict[str, str]  # labelled sentences


def why(result: Spectrum, rank: int) -> Reason:
    """Test one rank against chance, and say why it is where it is.

    >>> from eigenlens.core import load, spectrum
    >>> result = spectrum(load("twolevel"), k=20, eps=0.1)
    >>> [why(result, rank).kind for rank in (1, 5, 18)]
    ['spread', 'stays', 'chance']
    """
    require_spectrum_or_preview(result)
    rank = checked_whole(rank, "rank", 0, len(result.values) - 1)
    seen = next(iter(findings(result, [rank])), None) or shape(result, rank)
    return reason_for(result, seen, _prediction(result) if needs_model(result, seen) else None)


def needs_model(result: Spectrum, seen: Shape) -> bool:
    """Whether the effective model could add to the reason."""
    beyond = isinstance(seen, Finding) and seen.verdict.beyond_chance and seen.cause in MODELLED
    return beyond and not result.repeated[seen.rank]


def reason_for(result: Spectrum, seen: Shape, model: Prediction | None) -> Reason:
    """What `why` returns, from results that the caller already has.

    `seen` is the rank's `Finding` or, if the rank is not localized, its shape.
    """
    subject = f"Rank {seen.rank}" if result.near is None else f"The vector at {seen.value:.5g}"
    if not isinstance(seen, Finding):
        where = description(result, seen, judged=True)
        said = {"Where": f"{where}.", "Verdict": "None. Only localized ranks are tested."}
        headline = f"{subject} is not localized, so there is nothing to explain"
        repeated = result.repeated[seen.rank]  # another basis might be localized
        return Reason(seen.rank, "spread", None, None, where if repeated else headline, said)
    graph, known = result.graph, facts(result.graph, seen)
    if seen.verdict == Verdict.UNDECIDED:
        said = {"Verdict": known["Verdict"], "Where": f"On {place(graph, seen)}."}
        headline = f"{subject} may be no more than chance, so it is not explained"
        return Reason(seen.rank, "undecided", seen, None, headline, said)
    if seen.verdict == Verdict.CHANCE:
        return _by_chance(result, seen, subject)

    subject += " (fragile)" * (seen.verdict == Verdict.FRAGILE)
    mixing = _mixing(result, seen, model) if model and needs_model(result, seen) else None
    if model and mixing:
        headline, said = _of_mixing(model.graph, mixing)
        headline = f"{subject} {headline}"
        said["Verdict"] = known["Verdict"]
        return Reason(seen.rank, mixing.outcome, seen, mixing, headline, said)
    said = {"Why": _mechanism(result, seen), "Host": known["Host"], "Verdict": known["Verdict"]}
    if model and needs_model(result, seen):
        said["Model"] = "The effective model does not give it as a group's own split."
    headline = f"{subject} is {seen.cause}: {place(graph, seen)}"
    return Reason(seen.rank, "cause", seen, None, headline, said)


def _prediction(result: Spectrum) -> Prediction | None:
    with suppress(InputError):  # where the model does not apply, the finding alone gives the reason
        require_walk(result)
        return EffectiveModel(with_groups(result.graph, known=result)).predict(result)
    return None


def _mixing(result: Spectrum, found: Finding, model: Prediction) -> Mixing | None:
    """The vector's split and its neighbour; None unless the model reproduces it from a split."""
    levels, shares = model.levels, model.shares[:, found.rank]
    overlap, own = model.reproduction(found.rank), int(shares.argmax())
    others = np.flatnonzero(levels.group != levels.group[own])
    if overlap < HOLDS or levels.mode[own] == 0 or len(others) == 0:
        return None
    other = others[shares[others].argmax()]
    names, mass = model.groups.names, model.exact_mass[:, found.rank]
    mixing = Mixing(
        group=names[levels.group[own]],
        level=float(levels.level[own]),
        mass=float(mass[levels.group[own]]),
        neighbour=names[levels.group[other]],
        neighbour_mode=int(levels.mode[other]),
        neighbour_level=float(levels.level[other]),
        neighbour_mass=float(mass[levels.group[other]]),
        coupling=_coupling(levels, own, other, found.value),
        overlap=overlap,
    )
    # The places of a mixture that stays on one group lie inside it, where the model cannot see.
    return None if found.cause == Cause.MIXTURE and mixing.outcome == "stays" else mixing


def _coupling(levels: Levels, one: int, other: int, value: float) -> float:
    """The entry that ties two modes once the rest are eliminated: a Schur complement at `value`.

    Two beads that share no edge still mix through the one between them.
    """
    matrix, rest = levels.matrix, np.delete(np.arange(len(levels.group)), [one, other])
    shifted = value * np.eye(len(rest)) - matrix[np.ix_(rest, rest)]
    through = matrix[one, rest] @ np.linalg.solve(shifted, matrix[rest, other])
    return float(abs(matrix[one, other] + through))


def _of_mixing(graph: Graph, mixing: Mixing) -> tuple[str, dict[str, str]]:
    """The headline, without the subject that opens it, and the labelled sentences."""
    own, other = (group_phrase(graph, name) for name in (mixing.group, mixing.neighbour))
    kept, passed = percent(mixing.mass), percent(mixing.neighbour_mass)
    said = {
        "Own split": f"The best split of {own} into two sides has the eigenvalue "
        f"{mixing.level:.3g}, if the vector is held to those nodes."
    }
    if mixing.coupling < UNCOUPLED and mixing.outcome == "stays":
        said["Result"] = f"Nothing couples it, so it cannot spread: {kept} of the mass stays."
        return f"cannot spread: {own}'s split is coupled to no other", said

    ratio = mixing.gap / max(mixing.coupling, UNCOUPLED)
    times = f"{float(f'{ratio:.2g}'):,g} times"
    times = times if ratio < LARGEST_RATIO else f"over {LARGEST_RATIO:,} times"
    opening, outcome = {
        "stays": (
            f"cannot spread: {own}'s split",
            f"The gap is {times} the coupling, so it cannot spread: {kept} of the mass stays.",
        ),
        "mixes": (
            f"is shared: {own}'s split",
            f"The gap is only {times} the coupling, so the two mix: they hold {kept} and {passed} "
            "of the mass.",
        ),
        "leaks": (
            f"keeps {kept} on {own}, whose split",
            f"The gap is {times} the coupling, but these two alone do not settle it: they hold "
            f"{kept} and {passed} of the mass.",
        ),
    }[mixing.outcome]
    side = "above" if mixing.level > mixing.neighbour_level else "below"
    mode = "split" if mixing.neighbour_mode else "uniform mode"
    said |= {
        "Neighbour": f"That is a gap of {mixing.gap:.2g} {side} the {mode} of {other}, which it "
        f"mixes with most. The edges couple the two by {mixing.coupling:.2g}.",
        "Result": outcome,
    }
    theirs = f"{other.removesuffix(f' {graph.group_noun}')}'s"
    theirs += "" if mixing.neighbour_mode else f" {mode}"
    return f"{opening} is {mixing.gap:.2g} {side} {theirs}, {times} their coupling", said


def _mechanism(result: Spectrum, found: Finding) -> str:
    """The measured facts behind the finding's cause."""
    graph, degrees = result.graph, result.graph.degrees(result.eps)
    leaving = f"{percent(found.conductance)} of their edges' weight leads to other nodes"
    node = (
        f"{percent(found.top_mass)} of the mass is on {node_phrase(graph, found.top_node)}, whose "
        f"degree is {degrees[found.top_node]:.3g}; the median is "
        f"{np.median(degrees[degrees > 0]):.3g}."
    )
    sides = f", which follow {found.sign_follows}" if found.sign_follows else ""
    return {
        Cause.SPLIT: f"The nodes that it lives on form two sides{sides}. The sides are tied to "
        f"each other more than to the rest: {leaving}.",
        Cause.AXIS: "The nodes that it lives on lie along one line, with no gap between its two "
        f"ends. Together they keep to themselves: {leaving}.",
        Cause.SPOT: f"It lives on one connected set of nodes, and {leaving}.",
        Cause.POCKET: f"It has one sign on the nodes that it lives on, and {leaving}.",
        Cause.HUB: node,
        Cause.ODD_NODE: node,
        Cause.COMPONENT: "No edge joins its component to the rest, so it has nowhere to spread.",
        Cause.SYMMETRY: "Its eigenvalue is repeated, so its shape depends on the basis."
        if result.repeated[found.rank]
        else "It cancels exactly outside some nodes, as on two with the same neighbours.",
        Cause.MIXTURE: "The vector lies on several places that are only loosely tied to each "
        "other, not on one.",
    }[found.cause]


def _by_chance(result: Spectrum, found: Finding, subject: str) -> Reason:
    """The reason for a rank that is no more than chance.

    Whatever holds such a vector in place is something that the null kept too: a weakly coupled set
    that the vector fills, or the degrees.
    """
    graph, evidence = result.graph, found.evidence
    component = np.count_nonzero(result.components == result.components[found.top_node])
    if found.cause == Cause.COMPONENT:
        noise = "is a separate component of a size that chance gives too"
        held = "No edge joins it to the rest. Random graphs with these degrees fall apart too."
    elif evidence.nodes < component and found.nodes >= FILLS_ITS_CELL * evidence.nodes:
        noise = "is no more than noise, which weak coupling holds in place"
        held = (
            f"The {evidence.nodes:,} nodes around it keep to themselves. Such a weakly "
            "coupled part holds any vector in place, noise included."
        )
    else:
        on_hub = found.cause == Cause.HUB
        noise = "is no more than the degrees give" if on_hub else "is no more than chance gives"
        held = f"The {evidence.drawn} keep only {evidence.keeps}, and give as much."
    said = {
        "Verdict": f"Chance. {chance_sentence(graph, evidence)}",
        "Where": f"On {place(graph, found)}.",
        "Held by": held,
        "Caution": "Its localization is no evidence of structure; it may still mean something.",
    }
    return Reason(found.rank, "chance", found, None, f"{subject} {noise}", said)
