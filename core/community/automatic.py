"""The default method: cut the Ritz scores in many places, refine each cut, and keep the best."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..graph import Graph
from .candidates import (
    TALK_WALK,
    candidates,
    distinct,
    onward_scores,
    shared_neighbours,
    walk_scores,
)
from .judge import best_of
from .region import Region, region_around
from .result import Community, Round

REGION_SIZES = (1_500, 6_000, 24_000)
ROOM = 6  # a community is trusted if its region is this many times as large
SLOW_SPLIT = 0.8  # in such a set the first walks may not have reached the far side
CLEAR_SPLIT = 0.3
CLEAR_SHARPNESS = 0.7  # the best set in a random graph reaches about 0.65

APART = "No walk joins all the seeds; these are the communities of {} separate sets of them."
NO_BOUNDARY = "No set around the seeds stands out, so this is all that their walks reach."
FAINT = "The boundary is faint: the seeds may have no clear community."
ACROSS = "The seeds lie in different communities; these are the neighbours that they share."
SCATTERED = "The seeds lie in different communities, with no edge between them."
LOOSE = "Some seeds are tied only loosely to this community."
CRAMPED = "The community fills much of the {:,} nodes that were searched, and may go on beyond."


def automatic(graph: Graph, seeds: Iterable[int | str], eps: float | None) -> Community:
    """Search a region around the seeds, and a larger one if the community needs the room."""
    for size in REGION_SIZES:
        region = region_around(graph, seeds, eps, size)
        more_beyond = len(region.nodes) == size < graph.n
        _, piece = connected_components(region.weights, connection="strong")  # W is symmetric
        pieces = np.unique(piece[region.seeds])
        if more_beyond and len(pieces) > 1 and size < REGION_SIZES[-1]:
            continue
        members, ritz = np.zeros(len(piece), bool), np.zeros(len(piece))
        notes = [APART.format(len(pieces))] if len(pieces) > 1 else []
        for number in pieces:
            own = replace(region, seeds=region.seeds[piece[region.seeds] == number])
            rankings = walk_scores(own)
            found, note = _chosen(own, rankings, piece == number)
            members |= found
            ritz += rankings[TALK_WALK]
            notes += note
        if not more_beyond or ROOM * members.sum() <= size:
            break
    else:
        notes.append(CRAMPED.format(size))
    members[region.seeds] = True

    # Members score from 1/2 up and the others below it, by their ties and their Ritz scores.
    ties = region.weights @ members / region.degrees
    scores = (2 * members + ties + 0.99 * np.minimum(ritz, 1)) / 4
    given = region.nodes[region.seeds]
    rounds = (
        Round("Ritz scores", given, region.sweep(ritz), region, ritz),
        Round("Refined", given, region.sweep(scores, int(members.sum())), region, scores),
    )
    return Community(rounds, tuple(dict.fromkeys(notes)))


def _chosen(
    region: Region, rankings: list[np.ndarray], connected: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    shared = shared_neighbours(region)
    sets = np.column_stack([shared, connected, candidates(region, rankings)])
    verdict = best_of(region, distinct(sets & connected[:, None]))
    if verdict is None:
        return connected, [NO_BOUNDARY]
    if verdict.split > SLOW_SPLIT:
        further = candidates(region, [onward_scores(region, verdict.members)])
        sets = np.column_stack([verdict.members, further]) & connected[:, None]
        verdict = best_of(region, distinct(sets)) or verdict
    # A set that only bundles the seeds' separate communities is no answer.
    bundle = verdict.contested and verdict.split > CLEAR_SPLIT
    if bundle and len(region.seeds) < shared.sum() < verdict.members.sum():
        return shared, [ACROSS]
    if not verdict.members[region.seeds].all():
        return verdict.members, [LOOSE]
    nodes = np.flatnonzero(verdict.members)
    if connected_components(region.weights[nodes][:, nodes])[0] > 1:
        return verdict.members, [SCATTERED]
    return verdict.members, [FAINT] if verdict.sharpness < CLEAR_SHARPNESS else []
