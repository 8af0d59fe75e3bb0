"""The communities inside a community, and those around it.

A set is a *level* if the walk mixes inside it faster than it leaves it. Two of many equal blocks
together fail that test, and so does a part of a grid or of a random graph. The places that hold the
seeds are levels too, if they nest among the others. All the levels together are the *ladder*.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..freezing import FrozenArrays
from ..graph import Graph
from ..places.nesting import INSIDE
from .candidates import (
    SHARE,
    SHORT_STEPS,
    candidates,
    close_candidates,
    cuts_of,
    distinct,
    long_scores,
    onward_scores,
    settled,
    walk_scores,
)
from .inner_places import MOST_SEARCHED, places_inside
from .merit import CLEAR_SHARPNESS, firmness, inner_mode, is_accidental, outline
from .region import Region, region_around

MOST_LEVELS = 5
SMALLEST_LEVEL = 4
SMALLEST_STEP = 1.2  # a level has at least this many times the nodes of the one inside it
SEPARATION = 1.2  # the walk must mix inside a level this many times as fast as it leaves
LEAST_LEAK = 1e-6  # added to a set's leak, so that a set that nothing leaves has a finite ratio
SEMICIRCLE = 1.25  # a random graph's eigenvalues end at about this many times `inner_mode`'s noise
KINSHIP = 2.5  # how much more densely a level's parts are joined to each other than to outsiders
# This many meetings of edges are added to those counted, since a few edges may miss each other by
# luck however densely they are spread.
SPARE_MEETINGS = 4
RIVAL_RATIO = 1.5  # a set bears on a level's firmness if their sizes are within this factor
MODE_STEPS = 30
CLOSELY_SEARCHED = 1_500  # inside a larger set, only large parts are sought, by plain walks
MOST_PARTS = 100  # a large part has at least one in this many of the set's nodes
REACH = 24  # a level is sought among this many times the nodes of the one inside it,
SEARCHED_NODES = (6_000, 96_000)  # but among no fewer and no more nodes than these


@dataclass(frozen=True, eq=False)
class Ladder(FrozenArrays):
    """Nested communities around the same seeds."""

    region: Region  # it holds every level
    levels: tuple[np.ndarray, ...]  # node indices of the graph, smallest set first
    loose: tuple[int, ...] = ()  # the sizes of the levels that took in a seed from just outside


def ladder(graph: Graph, eps: float | None, region: Region, members: np.ndarray) -> Ladder:
    """Nested sets of the graph's nodes, smallest first. `members`, (m,) bools, is one of them."""
    nodes = region.nodes[members]
    below = _below(region, nodes)
    levels = [*below, nodes]
    while len(levels) < len(below) + MOST_LEVELS:
        size = int(np.clip(REACH * len(levels[-1]), *SEARCHED_NODES))
        if len(region.nodes) < min(size, graph.n):
            start = levels[-1], graph.degrees(eps)[levels[-1]]
            region = region_around(graph, region.nodes[region.seeds], eps, size, start)
        if (above := _next_above(region, levels[-1])) is None:
            break
        levels.append(above)
    loose = []
    for place in places_inside(region, eps, _searched(graph, levels)):
        if (level := _fitted(place.nodes, levels)) is not None:
            levels = sorted([*levels, level], key=len)
            loose += [len(level)] if place.loose else []
    own = [len(level) for level in levels].index(len(nodes))
    first = np.clip(own - MOST_LEVELS // 2, 0, max(len(levels) - MOST_LEVELS, 0))
    return Ladder(region, tuple(levels[first : first + MOST_LEVELS]), tuple(loose))


def firmness_of(region: Region, level: np.ndarray, walked: np.ndarray) -> np.ndarray:
    """Each node's firmness, (m,), among the candidates that have about the size of `level`."""
    size, onward = level.sum(), onward_scores(region, level)
    cuts = np.hstack([cuts_of(region, scores, size // RIVAL_RATIO) for scores in (walked, onward)])
    cuts = np.column_stack([level, cuts[:, cuts.sum(axis=0) <= RIVAL_RATIO * size]])
    sets = np.hstack([cuts, settled(region, cuts, SHARE)])
    rivals = np.abs(np.log(np.maximum(sets.sum(axis=0), 1) / size)) <= np.log(RIVAL_RATIO)
    return firmness(region, [(region, distinct(sets[:, rivals]))])


def form_a_level(region: Region, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two disjoint sets, (m,) bools, are one level together."""
    return _are_kin(region, one, other) and _best_level(region, (one | other)[:, None]) is not None


def _searched(graph: Graph, levels: list[np.ndarray]) -> np.ndarray:
    """The level to search for places: the smallest, but among voters the largest in one layer.

    Any camp of voters can be split further by opinion. Only a search of the whole chamber shows
    whether such a split matters beside the main one.
    """
    if graph.features is None or not graph.features.votes:
        return levels[0]
    layers = graph.layers
    chambers = [
        level
        for level in levels
        if len(level) <= MOST_SEARCHED and (layers is None or not np.ptp(layers.codes[level]))
    ]
    return chambers[-1] if chambers else levels[0]


def _fitted(place: np.ndarray, levels: list[np.ndarray]) -> np.ndarray | None:
    """The place, trimmed to nest between two levels; None if it repeats one, or cuts across one."""
    at = sum(len(level) < len(place) for level in levels)
    lower, upper = levels[at - 1] if at else place[:0], levels[at]
    fitted = np.union1d(lower, np.intersect1d(place, upper))
    nests = np.isin(place, upper).mean() >= INSIDE and (
        np.isin(lower, place).sum() >= INSIDE * len(lower)
    )
    differs = SMALLEST_STEP * len(lower) <= len(fitted) <= len(upper) / SMALLEST_STEP
    return fitted if nests and differs else None


def _below(region: Region, nodes: np.ndarray) -> list[np.ndarray]:
    """The levels that lie inside `nodes` and hold all the seeds."""
    inside = region.alone(region.holding(nodes))
    if len(inside.seeds) < len(region.seeds) or inside.n <= SMALLEST_LEVEL:
        return []
    slowest, noise = inner_mode(region, region.holding(nodes), MODE_STEPS)
    if slowest < SEMICIRCLE * noise:
        return []
    if inside.n <= CLOSELY_SEARCHED:
        sets = close_candidates(inside, walk_scores(inside))
    else:
        rankings = long_scores(inside, SHORT_STEPS), long_scores(inside)
        sets = np.hstack([candidates(inside, each, inside.n // MOST_PARTS) for each in rankings])
    sizes = sets.sum(axis=0)
    fits = (sizes >= SMALLEST_LEVEL) & (SMALLEST_STEP * sizes <= inside.n)
    if (best := _best_level(inside, sets[:, fits & sets[inside.seeds].all(axis=0)])) is None:
        return []
    part = inside.nodes[best]
    return [*_below(inside, part), part, *_all_above(inside, part)]


def _all_above(region: Region, nodes: np.ndarray) -> list[np.ndarray]:
    """The levels around `nodes` in this region, smallest first."""
    above = _next_above(region, nodes)
    return [] if above is None else [above, *_all_above(region, above)]


def _next_above(region: Region, nodes: np.ndarray) -> np.ndarray | None:
    """The smallest level around `nodes`, or None if the region holds none."""
    lower = region.holding(nodes)
    if lower.sum() < len(nodes) or SMALLEST_STEP * len(nodes) > len(region.nodes):
        return None
    around = replace(region, seeds=np.flatnonzero(lower))
    rankings = long_scores(around, SHORT_STEPS), onward_scores(around, lower)
    sets = np.hstack([candidates(around, each) for each in rankings])
    sets |= lower[:, None]
    sizes = sets.sum(axis=0)
    sets = distinct(
        sets[:, (sizes >= SMALLEST_STEP * len(nodes)) & (SMALLEST_STEP * sizes <= region.n)]
    )
    kin = [_are_kin(region, lower, upper & ~lower) for upper in sets.T]
    if (upper := _best_level(region, sets[:, np.array(kin, bool)])) is None:
        return None
    # The best level need not be the next one, so a smaller one is sought inside it. Searching it
    # as a graph of its own keeps a union of most of its parts from passing for a level.
    between = _next_above(region.alone(upper), nodes)
    return region.nodes[upper] if between is None else between


def _best_level(region: Region, sets: np.ndarray) -> np.ndarray | None:
    """The column of `sets` that is most clearly a level, or None if none is one.

    A set's *separation* is the rate at which the walk mixes inside it, over the rate at which the
    walk leaves it. Of the sharp sets, the one with the greatest separation is taken, provided that
    this exceeds `SEPARATION`.
    """
    sets, leaks, terms = outline(region, distinct(sets))
    best, highest = None, SEPARATION
    for members, leak, sharp in zip(sets.T, leaks + LEAST_LEAK, terms["sharp"], strict=True):
        if sharp < CLEAR_SHARPNESS or highest * leak >= 1:
            continue
        separation = round(min(1 - inner_mode(region, members, MODE_STEPS)[0], 1) / leak, 6)
        if separation > highest and not is_accidental(region, members, sharp):
            best, highest = members, separation
    return best


def _are_kin(region: Region, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two sets are joined to each other more densely than either is to its outsiders.

    In a chain of blocks, two neighbours are not. The density of a set's ties to outsiders is
    estimated from how often two of its edges meet at one outsider. Unlike a count of the outsiders
    that it reaches, that estimate is not biased in a sparse graph.
    """
    degrees, outside = region.degrees, ~(one | other)
    between = (region.weights @ one) @ other
    for part, rest in ((one, other), (other, one)):
        rows = region.weights[np.flatnonzero(part)]
        ties, squares = rows.sum(axis=0) * outside, rows.power(2).sum(axis=0) * outside
        if not ties.any():
            continue
        edges = np.count_nonzero(outside[rows.indices])
        meetings = (ties**2 - squares + SPARE_MEETINGS * squares / edges) @ (1 / degrees)
        if between / (degrees @ rest) < KINSHIP * meetings / ties.sum():
            return False
    return True
