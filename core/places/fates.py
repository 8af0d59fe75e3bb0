"""What became of one result's places in another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..nulls.protocol import weights_among
from ..spectral.eigenpairs import Spectrum
from .cuts import Ties
from .listing import Places
from .nesting import indicators
from .place import Place, surroundings
from .shares import cosines

SAME_PLACE = 0.6  # Places match from this Jaccard index, over the nodes that both graphs have.
STILL_TIGHT = 0.8  # A place is lost if its nodes keep less than this share of their level in B.
WITHIN_RANKS = 0.5  # B's ranks reach a place if they hold this share of its contrast.
SURVIVES, ABSENT, LOST = "survives", "not in B", "lost"
OUTSIDE, UNLISTED = "outside B's ranks", "as tight, but not listed"


@dataclass(frozen=True, eq=False)
class Fate:
    """What became of a `place` of result A in result B, and its `match` there, if it has one.

    `outcome` is one of the phrases above, or the verdict of a match that is not beyond chance.
    """

    place: Place
    outcome: str
    match: Place | None = None
    jaccard: float = 0.0


def fates(a: Places, b: Places, result: Spectrum) -> list[Fate]:
    """The fate of each place of A that is beyond chance. `result` is the spectrum of B.

    Nodes are matched by id. A place that B does not list is `lost` only if its nodes no longer keep
    to themselves there; B may just have too few ranks to show it.
    """
    return list(_fates(a, b, result))


def _fates(a: Places, b: Places, result: Spectrum) -> Iterator[Fate]:
    position = {name: node for node, name in enumerate(b.graph.ids)}
    in_b = np.array([position.get(name, -1) for name in a.graph.ids])
    shared = np.isin(np.arange(b.graph.n), in_b)
    rows = indicators([each.members for each in b], b.graph.n)
    sizes = rows @ shared
    for place in a:
        if place.verdict is None or not place.verdict.beyond_chance:
            continue
        members = in_b[place.members][in_b[place.members] >= 0]
        if 2 * len(members) < len(place.members):
            yield Fate(place, ABSENT)
            continue
        both = rows @ np.bincount(members, minlength=b.graph.n)
        jaccard = both / (sizes + len(members) - both)
        if jaccard.max(initial=0) < SAME_PLACE:
            yield Fate(place, _unmatched(a, place, in_b, result))
            continue
        match = b[int(jaccard.argmax())]
        beyond = match.verdict is not None and match.verdict.beyond_chance
        yield Fate(place, SURVIVES if beyond else str(match.verdict), match, float(jaccard.max()))


def _unmatched(a: Places, place: Place, in_b: np.ndarray, result: Spectrum) -> str:
    """Why B does not list this place. Its level in B is taken in the same surroundings as in A."""
    assert place.evidence is not None
    around = surroundings(a.graph, place)
    nodes, members = (np.sort(in_b[each][in_b[each] >= 0]) for each in (around, place.members))
    ties = Ties.of(weights_among(result.graph, nodes, result.eps))
    if 1 - ties.leak_of(np.searchsorted(nodes, members)) < STILL_TIGHT * place.evidence.observed:
        return LOST
    held = (cosines(result, [members], [nodes]) ** 2).sum()
    return OUTSIDE if held < WITHIN_RANKS else UNLISTED
