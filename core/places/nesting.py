"""From the hundreds of sets that a ladder cuts to a short family whose sets nest or lie apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from .cuts import Sweep, Ties, ladder, sweeps

FEWEST_MEMBERS = 4
LARGEST_SHARE = 0.8  # of its parent's nodes; a larger set is just the parent, or all that is left
SAME_SET = 0.6  # a Jaccard index
CLEARLY_TIGHTER, OUTDONE_MERIT = 1.05, 0.1
SIZE_PENALTY = 0.3  # an exponent; where two sets cross, the larger is more often a mere union
INSIDE, APART = 0.8, 0.2  # shares of the smaller of two sets that lie in the larger
COVERED = 0.75  # of a union's nodes, by the sets inside it
LOOSE_LEAK, LOOSER = 0.5, 1.5  # a loose part leaks this much, and so many times what the whole does
# A union is a place in its own right if its parts are tied this many times as closely to each
# other as to any set outside, or if it lasts this many rungs.
OWN_CONTRAST, OWN_RUNGS = 2.0, 5


@dataclass(frozen=True, eq=False)
class Candidate:
    members: np.ndarray  # the leading ones first
    leak: float
    rungs: float  # how many rungs of the ladder give it, each weighted by how well


def candidates(
    ties: Ties, vectors: np.ndarray, metric: np.ndarray, with_hosts: bool = False
) -> list[Candidate]:
    """The sets that these vectors single out, the largest first.

    A window of the spectrum lacks the ranks that set its hosts apart. So `with_hosts` also cuts
    the vectors as they are, and everything along its magnitude, which gives a split's two sides
    together.
    """
    cuts: list[tuple[int, Sweep]] = []
    unturned = [(np.full(vectors.shape[1], -1), vectors.T)] if with_hosts else []
    for rungs, modes in chain(unturned, ladder(ties.levels(vectors), vectors, metric)):
        for rows in (modes, -modes, np.abs(modes)) if with_hosts else (modes,):
            cuts += zip(rungs.tolist(), sweeps(ties, rows), strict=True)
    return _nested(ties, cuts)


def _nested(ties: Ties, cuts: Sequence[tuple[int, Sweep]]) -> list[Candidate]:
    most = LARGEST_SHARE * np.count_nonzero(ties.degrees)
    cuts = [
        (rung, cut) for rung, cut in cuts if FEWEST_MEMBERS <= cut.size <= most and cut.leak < 1
    ]
    if not cuts:
        return []
    rung, sizes, leaks = np.array([(rung, cut.size, cut.leak) for rung, cut in cuts]).T
    shared = overlaps([cut.members for _, cut in cuts], ties.n)
    jaccard = shared / (sizes[:, None] + sizes - shared)
    likeness = np.where(jaccard >= SAME_SET, jaccard**2, 0)
    lasting = np.sum([likeness[:, rung == each].max(axis=1) for each in np.unique(rung)], axis=0)
    smaller, larger = np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes)
    nests = (shared >= INSIDE * smaller) & (smaller <= LARGEST_SHARE * larger)
    fits = (nests | (shared <= APART * smaller)) & (jaccard < LARGEST_SHARE)
    # Nor does a small set that straddles a border keep the large one behind that border out.
    fits |= (sizes[:, None] > sizes) & (shared <= APART * sizes[:, None])
    chosen: list[int] = []
    # A set that a like one beats clearly is a poor cut of the same place.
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


def overlaps(sets: Sequence[np.ndarray], n: int) -> np.ndarray:
    """How many nodes each two sets share."""
    rows = indicators(sets, n)
    if n > 20_000 or 20 * rows.nnz < len(sets) * n:
        return (rows @ rows.T).toarray()
    dense = rows.astype(np.float32).toarray()
    return (dense @ dense.T).astype(float)


def containment(sets: Sequence[np.ndarray], n: int) -> np.ndarray:
    """Bools, (sets, sets): entry (i, j) says that set j lies inside the larger set i."""
    shared, sizes = overlaps(sets, n), np.array([len(each) for each in sets])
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
        parts = parts[4 * sizes[parts] >= sizes[parts].max()]  # a speck's ties are mostly noise
        # Any block can be cut into loose halves, and that does not make it their union.
        loose = max(LOOSE_LEAK, LOOSER * family[union].leak)
        if len(parts) < 2 or min(family[each].leak for each in parts) > loose:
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
