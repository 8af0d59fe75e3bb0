"""From the hundreds of sets that a ladder cuts to a short family whose sets nest or lie apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from .cuts import Sweep, Ties, ladder, sweeps

FEWEST_MEMBERS = 4
LARGEST_SHARE = 0.8  # A set with a larger share of its parent's nodes is just that parent again.
SAME_SET = 0.6  # Two cuts with this Jaccard index are the same set.
# A cut is outdone if the same set has another whose -log(leak) is CLEARLY_TIGHTER times its own.
# Its merit is then multiplied by OUTDONE_MERIT.
CLEARLY_TIGHTER, OUTDONE_MERIT = 1.05, 0.1
# Merit is divided by this power of the size, as the larger of two crossing sets is often a union.
SIZE_PENALTY = 0.3
# The smaller of two sets is inside the larger, or apart from it, with these shares of it in there.
INSIDE, APART = 0.8, 0.2
COVERED = 0.75  # A set may be a mere union if the sets inside it cover this share of its nodes.
SPECK = 0.25  # A part under this share of the largest part's size is ignored in judging a union.
# A union is a place in its own right if its parts are tied OWN_CONTRAST times as closely to each
# other as to any set outside, or if OWN_RUNGS rungs find it.
OWN_CONTRAST, OWN_RUNGS = 2.0, 5


@dataclass(frozen=True, eq=False)
class Candidate:
    """A set that the search found."""

    members: np.ndarray  # The most central come first.
    leak: float
    rungs: float  # So many rungs found it, each weighted by how closely its cut matches.


def candidates(
    ties: Ties, vectors: np.ndarray, metric: np.ndarray, with_hosts: bool = False
) -> list[Candidate]:
    """The sets that these vectors single out, the largest first.

    A window from the middle of the spectrum lacks the low ranks that would set its vectors' hosts
    apart. So `with_hosts` also cuts the unrotated vectors, and cuts each vector by magnitude as
    well as by sign, which gives the two sides of a split as one set.
    """
    cuts: list[tuple[int, Sweep]] = []
    unturned = [(np.full(vectors.shape[1], -1), vectors.T)] if with_hosts else []
    for rungs, modes in chain(unturned, ladder(ties.levels(vectors), vectors, metric)):
        for rows in (modes, -modes, np.abs(modes)) if with_hosts else (modes,):
            cuts += zip(rungs.tolist(), sweeps(ties, rows), strict=True)
    return _nested(ties, cuts)


def _nested(ties: Ties, cuts: Sequence[tuple[int, Sweep]]) -> list[Candidate]:
    """Choose cuts greedily, best first, so that any two of them nest or lie apart."""
    most = LARGEST_SHARE * np.count_nonzero(ties.degrees)
    cuts = [
        (rung, cut) for rung, cut in cuts if FEWEST_MEMBERS <= cut.size <= most and cut.leak < 1
    ]
    if not cuts:
        return []
    rung, sizes, leaks = np.array([(rung, cut.size, cut.leak) for rung, cut in cuts]).T
    shared = shared_nodes([cut.members for _, cut in cuts], ties.n)
    jaccard = shared / (sizes[:, None] + sizes - shared)
    likeness = np.where(jaccard >= SAME_SET, jaccard**2, 0)
    lasting = np.sum([likeness[:, rung == each].max(axis=1) for each in np.unique(rung)], axis=0)
    smaller, larger = np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes)
    nests = (shared >= INSIDE * smaller) & (smaller <= LARGEST_SHARE * larger)
    fits = (nests | (shared <= APART * smaller)) & (jaccard < LARGEST_SHARE)
    # A small set that straddles a large one's border must not keep the large one out.
    fits |= (sizes[:, None] > sizes) & (shared <= APART * sizes[:, None])
    chosen: list[int] = []
    # Of two cuts of nearly the same set, the one that is clearly looser is a poor cut.
    tightness = -np.log(leaks)
    outdone = ((jaccard >= SAME_SET) & (tightness > CLEARLY_TIGHTER * tightness[:, None])).any(
        axis=1
    )
    merit = lasting * tightness / sizes**SIZE_PENALTY * np.where(outdone, OUTDONE_MERIT, 1)
    for each in np.argsort(-merit, kind="stable").tolist():
        if fits[each, chosen].all():
            chosen.append(each)
    chosen.sort(key=lambda each: -sizes[each])
    family = [Candidate(cuts[each][1].members, leaks[each], lasting[each]) for each in chosen]
    return _without_unions(ties, family)


def indicators(sets: Sequence[np.ndarray], n: int) -> sparse.csr_array:
    """A row of ones and zeros for each set; shape (sets, n)."""
    starts = np.cumsum([0, *map(len, sets)])
    members = np.concatenate([np.zeros(0, np.int32), *sets])
    return sparse.csr_array((np.ones(starts[-1]), members, starts), (len(sets), n))


def shared_nodes(sets: Sequence[np.ndarray], n: int) -> np.ndarray:
    """How many nodes each two sets share."""
    rows = indicators(sets, n)
    if n > 20_000 or 20 * rows.nnz < len(sets) * n:
        return (rows @ rows.T).toarray()
    dense = rows.astype(np.float32).toarray()
    return (dense @ dense.T).astype(float)


def containment(sets: Sequence[np.ndarray], n: int) -> np.ndarray:
    """Bools, (sets, sets): entry (i, j) says that set j lies inside the larger set i."""
    shared, sizes = shared_nodes(sets, n), np.array([len(each) for each in sets])
    return (shared >= INSIDE * sizes) & (sizes[:, None] > sizes)


def _without_unions(ties: Ties, family: list[Candidate]) -> list[Candidate]:
    """Low rungs give arbitrary unions, such as the first two beads of a chain. Drop those."""
    sets = [each.members for each in family]
    holds, rows = containment(sets, ties.n), indicators(sets, ties.n)
    volumes, sizes = rows @ ties.degrees, np.diff(rows.indptr)
    pull = rows @ ties.weights
    kept = np.ones(len(family), bool)
    for union in reversed(range(len(family))):
        inside = holds[union] & kept
        parts = np.flatnonzero(inside & ~holds[inside].any(axis=0))
        if sizes[parts].sum() < COVERED * sizes[union] or family[union].rungs >= OWN_RUNGS:
            continue
        parts = parts[sizes[parts] >= SPECK * sizes[parts].max()]
        if len(parts) < 2:
            continue
        others = kept & ~inside & ~holds[:, union] & (2 * sizes >= sizes[parts].min())
        others[union] = False
        towards = pull[parts].toarray() / volumes[parts, None]
        among = towards @ rows[parts].T / volumes[parts]
        np.fill_diagonal(among, 0)
        towards[:, sets[union]] = 0
        outwards = towards @ rows[others].T / volumes[others]
        kept[union] = among.max(axis=1).min() >= OWN_CONTRAST * outwards.max(initial=0)
    return [each for each, keep in zip(family, kept, strict=True) if keep]
