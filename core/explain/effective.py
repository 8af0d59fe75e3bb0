"""The effective model: each group's own leading modes, coupled by eps.

A group's *modes* are the top eigenvectors of its diagonal block of `S = D^-1/2 W D^-1/2`, and a
mode's *level* is its eigenvalue in that block. Projecting S onto the modes gives a small matrix
with the levels on its diagonal and their couplings off it. A mode stays on its group when its level
differs from its neighbours' by more than it is coupled to them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

import numpy as np
from scipy import linalg, sparse

from .. import limits
from ..arguments import is_whole
from ..errors import InputError
from ..findings import Finding, findings
from ..freezing import FrozenArrays
from ..graph import Graph, Partition
from ..lazy import cached_property, frozen
from ..progress import report
from ..solvers.threads import one_thread_pool
from ..spectral.clustering import orthonormal_columns
from ..spectral.eigenpairs import Spectrum, require_spectrum_or_preview
from ..spectral.operators import WALK
from ..spectral.overlaps import overlaps_between
from .groups import groups_of, leading_modes

# The model holds, or is rough, from these mean overlaps of its vectors with the exact ones.
HOLDS = 0.9
ROUGH = 0.7
LEVEL_TOLERANCE = 1e-9  # an eigenvalue this close to the floor is on it, but for rounding
# The model leaves out slow modes if its floor is over this share of the median group's top level.
CROWDED = 0.9

ModelVerdict = Literal["holds", "rough", "fails", "untested"]


@dataclass(frozen=True, eq=False, repr=False)
class Levels(FrozenArrays):
    """The effective model at one coupling. Arrays have an entry for each of its m modes.

    Mode 0 of a group is nearly constant on it; mode 1 is its best split. A group of one node, or
    with no inner edge, has only mode 0, and one of isolated nodes has none.
    """

    eps: float
    group: np.ndarray  # codes into `graph.partition.names`
    mode: np.ndarray  # the mode's number within its group
    matrix: np.ndarray  # (m, m): S in the basis of the modes
    basis: sparse.csr_array  # (n, m), orthonormal
    floor: float  # the highest level left out; below it, exact ranks include modes that are missing

    @property
    def level(self) -> np.ndarray:
        """Each mode's eigenvalue in its own block, from -1 to 1."""
        return self.matrix.diagonal()

    @property
    def coupling(self) -> np.ndarray:
        """How strongly each mode is tied to other groups: `sqrt(sum_j matrix_ij^2)`, j != i."""
        return frozen(np.linalg.norm(self.matrix - np.diag(self.level), axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(FrozenArrays):
    """The model beside the exact spectrum. Arrays run over the ranks that both have.

    `top_group` is the code of the group that holds most of a predicted vector's mass, and
    `top_group_mass` is that share. Each `exact_` array has the same for the exact vector of the
    same rank. `matched_rank` is the exact rank whose eigenspace overlaps the predicted vector most,
    and `overlap` is that overlap, from 0 to 1. The `verdict` is on the model's accuracy alone: the
    model reproduces noise as well as it does structure.

    `host`, `host_mass` and their `exact_` forms are other names for the `top_group` arrays.
    """

    graph: Graph  # the model's, with its groups
    exact: Spectrum
    levels: Levels
    mode: np.ndarray  # which of its groups' modes the predicted vector is mostly made of
    values: np.ndarray
    exact_values: np.ndarray
    ipr: np.ndarray
    exact_ipr: np.ndarray
    top_group: np.ndarray
    exact_top_group: np.ndarray
    top_group_mass: np.ndarray
    exact_top_group_mass: np.ndarray
    matched_rank: np.ndarray
    overlap: np.ndarray
    shares: np.ndarray  # (modes, exact ranks): the overlap of each with each
    exact_mass: np.ndarray  # (groups, exact ranks)
    compared: np.ndarray  # the predicted ranks that the verdict rests on
    verdict: ModelVerdict
    headline: str  # the verdict in words
    evidence: str

    host = property(attrgetter("top_group"))
    exact_host = property(attrgetter("exact_top_group"))
    host_mass = property(attrgetter("top_group_mass"))
    exact_host_mass = property(attrgetter("exact_top_group_mass"))

    @cached_property
    def sentence(self) -> str:
        """The verdict, and how much of what was compared is beyond chance. That takes seconds."""
        try:
            chance = self.against_chance(findings(self.exact, self.splits.tolist()))
        except InputError as error:
            chance = f"Nothing was tested against chance. {error}"
        return f"{self.headline}: {self.evidence} {chance}".strip()

    @property
    def groups(self) -> Partition:
        return groups_of(self.graph)

    @property
    def splits(self) -> np.ndarray:
        """The compared ranks that, in the model, split groups rather than tell them apart."""
        return frozen(self.compared[self.mode[self.compared] > 0])

    def against_chance(self, found: Iterable[Finding]) -> str:
        """How many of the `splits` are beyond chance, given the findings among them."""
        if (count := len(self.splits)) == 0:
            return "That says nothing about chance." if len(self.compared) else ""
        beyond = sum(each.verdict.beyond_chance and each.rank in self.splits for each in found)
        outcome = f"{beyond} {'is' if beyond == 1 else 'are'}" if beyond else "none is"
        ranks = "1 rank that splits a group" if count == 1 else f"{count} ranks that split groups"
        return f"Of its {ranks}, {outcome} localized beyond chance."

    def reproduction(self, rank: int) -> float:
        """An exact rank's overlap with the predicted vector that matches it, or else 0."""
        return float(self.overlap[self.matched_rank == rank].max(initial=0))

    @property
    def nbytes(self) -> int:
        return 12 * self.levels.basis.nnz + self.levels.matrix.nbytes + 2 * self.shares.nbytes

    @property
    def value_error(self) -> np.ndarray:
        """Predicted minus exact. A projection never overestimates, so this is at most 0."""
        return frozen(self.values - self.exact_values)

    @property
    def ipr_error(self) -> np.ndarray:
        """`|predicted / exact - 1|`."""
        return frozen(np.abs(self.ipr / self.exact_ipr - 1))


class EffectiveModel:
    """The model of one graph with groups, for any eps. It never changes, so threads can share it.

    `modes` is how many of each group's top eigenvectors the model keeps.

    >>> from eigenlens.core import load, spectrum
    >>> graph = load("twolevel")
    >>> EffectiveModel(graph).predict(spectrum(graph, eps=0.1)).verdict
    'holds'
    """

    def __init__(self, graph: Graph, modes: int = 2) -> None:
        self.graph, self.modes, self.groups = graph, modes, groups_of(graph)
        if not is_whole(modes) or modes < 1:
            raise InputError(
                f"Give a whole number of modes, at least one mode a group, not {modes!r:.40}.",
                "modes",
            )
        size = np.minimum(self.groups.sizes, modes).sum()
        limits.require_within(size, limits.EIGENPAIRS, "modes", "modes")
        order = np.argsort(self.groups.codes, kind="stable")
        self._blocks = []
        for nodes in np.split(order, np.cumsum(self.groups.sizes)[:-1]):
            report("Cutting out the groups")
            self._blocks.append(
                (nodes, graph.within[nodes][:, nodes], graph.between[nodes][:, nodes])
            )

    @property
    def nbytes(self) -> int:
        return sum(12 * (h.nnz + n.nnz) + 16 * len(nodes) for nodes, h, n in self._blocks)

    def levels(self, eps: float | None = None) -> Levels:
        """The levels and couplings at eps. Degrees grow with eps, so the modes shift with it."""
        eps = self.graph.checked_eps(eps)
        degrees = self.graph.degrees(eps)
        columns: list[tuple[int, int, np.ndarray, np.ndarray]] = []
        floor = -1.0
        for code, (nodes, within, between) in enumerate(self._blocks):
            report("Solving each group", code / len(self._blocks))
            block = within + eps * between if between.nnz and eps else within
            if not (linked := degrees[nodes] > 0).all():
                nodes, block = nodes[linked], block[linked][:, linked]
            if block.nnz:
                values, vectors = leading_modes(block, degrees[nodes], self.modes + 1)
                floor = max([floor, *values[self.modes :]])
                columns += [(code, m, nodes, u) for m, u in enumerate(vectors.T[: self.modes])]
            elif len(nodes):
                # Every vector is a mode of an empty block; the constant one is what matters.
                columns.append((code, 0, nodes, np.sqrt(degrees[nodes] / degrees[nodes].sum())))
                floor = max(floor, 0 if len(nodes) > 1 else floor)
        if not columns:
            raise InputError("At ε = 0 this graph has no edges; raise the coupling.", "eps")

        group, mode, rows, entries = zip(*columns, strict=True)
        starts = np.cumsum([0, *map(len, rows)])
        basis = sparse.csc_array(
            (np.concatenate(entries), np.concatenate(rows), starts), (self.graph.n, len(rows))
        ).tocsr()
        walk = sparse.diags_array(WALK.terms(degrees).scale) @ basis
        matrix = (walk.T @ (self.graph.weights(eps) @ walk)).toarray()
        return Levels(eps, np.array(group), np.array(mode), matrix, basis, float(floor))

    @one_thread_pool()
    def predict(self, exact: Spectrum) -> Prediction:
        """Solve the model at the coupling of `exact`, a random-walk spectrum of the same graph.

        If the model's groups came from `with_groups`, that may be the graph without them.
        """
        require_walk(exact)
        if exact.graph.n != self.graph.n or exact.graph.groups not in (None, self.graph.groups):
            raise InputError("That spectrum is of a graph with other groups than the model's.")
        eps = exact.eps if exact.graph.groups else None
        levels = self.levels(eps)
        count = min(len(levels.group), len(exact.values))
        values, mixes = linalg.eigh(levels.matrix, driver="evd")
        values, mixes = values[::-1][:count], mixes[:, ::-1][:, :count]
        degrees = self.graph.degrees(eps)
        if not np.allclose(degrees, exact.graph.degrees(exact.eps), atol=0):
            raise InputError("That spectrum is of a graph with other weights than the model's.")
        predicted = (levels.basis @ mixes) * WALK.terms(degrees).scale[:, None]
        squares = predicted**2
        squares /= squares.sum(axis=0)
        mass = self.groups.indicator @ squares
        exact_mass = self.groups.indicator @ exact.csl

        overlaps = overlaps_between(predicted, exact.vectors, exact.metric, exact.eigenspace)
        best, overlap = overlaps.argmax(axis=1), overlaps.max(axis=1)
        own_space = exact.eigenspace[best] == exact.eigenspace[:count]
        # The modes are sparse and orthonormal, so one product gives their cosines with every rank.
        on_modes = levels.basis.T @ orthonormal_columns(exact.vectors, exact.metric)
        mode = ((levels.mode == np.arange(levels.mode.max() + 1)[:, None]) @ mixes**2).argmax(0)
        weights = _weights(exact, levels, values)
        verdict, headline, evidence = _judged(exact, levels, weights, overlap, mode)
        return Prediction(
            graph=self.graph,
            exact=exact,
            levels=levels,
            mode=mode,
            values=values,
            exact_values=exact.values[:count],
            ipr=(squares**2).sum(axis=0),
            exact_ipr=exact.ipr[:count],
            top_group=mass.argmax(axis=0),
            exact_top_group=exact_mass[:, :count].argmax(axis=0),
            top_group_mass=mass.max(axis=0),
            exact_top_group_mass=exact_mass[:, :count].max(axis=0),
            matched_rank=np.where(own_space, np.arange(count), best),
            overlap=overlap,
            shares=on_modes**2,
            exact_mass=exact_mass,
            compared=np.flatnonzero(weights),
            verdict=verdict,
            headline=headline,
            evidence=evidence,
        )


def require_walk(result: Spectrum) -> None:
    """Refuse any spectrum but the leading ranks of the random walk, which the models are of."""
    require_spectrum_or_preview(result)
    if not result.definition.is_random_walk or result.near is not None:
        raise InputError(
            "This needs the random walk's top ranks. Choose that operator, and no window."
        )


def _weights(exact: Spectrum, levels: Levels, values: np.ndarray) -> np.ndarray:
    """How much each predicted rank counts in the verdict."""
    ranks = np.arange(len(values))
    # An eigenspace that may go on past the last rank is incomplete, so its overlaps are too low.
    cut_short = exact.repeated[-1] & (exact.eigenspace[ranks] == exact.eigenspace[-1])
    testable = (ranks > 0) & ~cut_short
    # A mode just above the floor mixes with those left out, however weak the coupling.
    clearance = values - levels.floor
    clear = testable & (clearance > LEVEL_TOLERANCE)
    return clear * clearance if clear.any() else testable


def _judged(
    exact: Spectrum, levels: Levels, weights: np.ndarray, overlap: np.ndarray, mode: np.ndarray
) -> tuple[ModelVerdict, str, str]:
    """The verdict, its headline and its evidence.

    The ranks that tell groups apart and those that split groups are judged separately, and the
    worse of the two is reported.
    """
    if not weights.any():
        return "untested", "The spectrum has no rank to test the model on", "compute more ranks."
    ranks = np.arange(len(overlap))
    kinds = (ranks[(weights > 0) & kind] for kind in (mode == 0, mode > 0))
    mean, first, last = min(
        (np.average(overlap[kind], weights=weights[kind]), kind[0], kind[-1])
        for kind in kinds
        if len(kind)
    )
    span = f"ranks {first} to {last}" if last > first else f"rank {first}"
    evidence = f"at {span} the predicted vectors overlap the exact ones by {mean:.1%} on average."
    opening = f"At ε = {exact.eps:g} the" if exact.graph.coupled else "The"
    if mean >= HOLDS:
        return "holds", f"{opening} model is accurate", evidence
    verdict: ModelVerdict = "rough" if mean >= ROUGH else "fails"
    # If slow modes are left out, a weaker coupling may not help, so the coupling is not blamed.
    if levels.floor > CROWDED * np.median(levels.level[levels.mode == 0]):
        outcome = "is rough" if verdict == "rough" else "fails"
        words = f"model {outcome}; some groups have slow modes that the model leaves out"
    elif verdict == "rough":
        words = "coupling is strong enough to make the model rough"
    else:
        words = "coupling is too strong for the model"
    return verdict, f"{opening} {words}", evidence
