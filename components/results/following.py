"""Keeping hold of an eigenvector while the coupling moves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.findings.matching import follow
from ..lens import Anchor, Lens

RESEMBLANCE = 0.6  # a cosine; at the middle of a crossing of two vectors it is 0.71


def followed(lens: Lens, eps: float, anchor: Anchor | None = None) -> Lens:
    """The lens, with the rank and sign that continue the vector which it showed at `eps`.

    Small steps would carry a vector round an avoided crossing and never across it. So a vector
    is matched with the one at `anchor`, where following began, for as long as it resembles it.
    """
    before = lens.changed(eps=eps)
    if lens.page.follow == "rank":
        rank, cosine = follow(before.vector, lens.basis, before.rank)
        return lens.changed(rank=rank, flip=cosine < 0)
    for start in filter(None, (anchor, (before.eps, before.rank, before.page.flip))):
        origin = lens.changed(eps=start[0], rank=start[1], flip=start[2])
        rank, cosine = follow(origin.vector, lens.basis)
        if abs(cosine) >= RESEMBLANCE:
            break
    return replace(lens.changed(rank=rank, flip=cosine < 0), anchor=start)


def along_eps(lens: Lens, stops: Sequence[float], ranked: bool) -> list[Lens]:
    """A lens for each of the ascending `stops`, continued outwards from the lens's own coupling."""

    def outwards(couplings: Sequence[float]) -> Iterator[Lens]:
        last = lens.changed(rank=lens.rank) if ranked else lens
        for eps in couplings:
            moved = last.changed(eps=eps)
            yield (last := followed(moved, last.eps, last.anchor) if ranked else moved)

    below = [eps for eps in stops if eps < lens.eps]
    return [*reversed([*outwards(below[::-1])]), *outwards(stops[len(below) :])]
