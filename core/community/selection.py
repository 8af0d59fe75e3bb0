"""The default method: cut a walk's scores in many places, refine each cut, and keep the best."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..graph import Graph
from .candidates import (
    TALK_WALK,
    candidates,
    distinct,
    large_candidates,
    long_scores,
    onward_scores,
    shared_neighbours,
    walk_scores,
)
from .merit import Verdict, best_of, is_accidental
from .region import Region, region_around
from .rounds import Community, Round

REGION_SIZES = (1_500, 6_000, 24_000, 96_000, 384_000)
CLOSE_SIZE = 6_000  # up to here, a set that only lacks room is sought as closely as at first
JOINING_SIZE = 24_000  # seeds that a region of this size does not join are taken to be apart
ROOM = 6  # a community is trusted if its region is this many times as large
COMPLETE_SHARPNESS = 0.93  # a part of a community is not this sharp, so half the room will do
SMALLEST_PART = 40  # of a later region; a smaller community had room in the one before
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


@dataclass(frozen=True, eq=False)
class Level:
    """The best set in one region."""

    region: Region
    title: str  # of `walked`
    walked: np.ndarray  # (m,) the scores of a walk from the seeds
    members: np.ndarray  # (m,) bools; it may lack some seeds
    notes: list[str]
    needs: float  # the size of a region in which to trust the set; infinite if it is accidental


def automatic(graph: Graph, seeds: Iterable[int | str], eps: float | None) -> Community:
    """Search ever larger regions around the seeds, until a community has room in one."""
    found: list[Level] = []
    start = None
    for size in REGION_SIZES:
        region = region_around(graph, seeds, eps, size, start)
        more_beyond = len(region.nodes) == size < graph.n
        _, piece = connected_components(region.weights, connection="strong")  # W is symmetric
        first = not found
        if first and more_beyond and np.ptp(piece[region.seeds]) and size < JOINING_SIZE:
            continue
        close = first or found[-1].needs <= size <= CLOSE_SIZE
        level = _level(region, piece, 0 if close else 1 + len(piece) // SMALLEST_PART)
        if first or not {FAINT, NO_BOUNDARY} & set(level.notes):
            found.append(level)
            if more_beyond and size < level.needs < np.inf:
                level.notes.append(CRAMPED.format(size))
            elif level.needs < np.inf:
                break
        if not (more_beyond or first):
            break
        start = region.nodes, level.walked * region.degrees
    return _community(found[-1])


def _community(level: Level) -> Community:
    region, walked, members = level.region, level.walked, level.members.copy()
    members[region.seeds] = True
    # Members score from 1/2 up and the others below it, by their ties and the walk's scores.
    ties = region.weights @ members / region.degrees
    scores = (2 * members + ties + 0.99 * np.minimum(walked, 1)) / 4
    given = region.nodes[region.seeds]
    rounds = (
        Round(level.title, given, region.sweep(walked), region, walked),
        Round("Refined", given, region.sweep(scores, int(members.sum())), region, scores),
    )
    return Community(rounds, tuple(dict.fromkeys(level.notes)))


def _level(region: Region, piece: np.ndarray, fewest: int) -> Level:
    """Search each piece that has seeds: closely if `fewest` is 0, else for sets that large."""
    pieces = np.unique(piece[region.seeds])
    members, walked, needs = np.zeros(len(piece), bool), np.zeros(len(piece)), 0.0
    notes = [APART.format(len(pieces))] if len(pieces) > 1 else []
    for number in pieces:
        connected = piece == number
        own = replace(region, seeds=region.seeds[connected[region.seeds]])
        if fewest:
            walked += (scores := long_scores(own))
            sets = large_candidates(own, scores, fewest)
        else:
            walked += (rankings := walk_scores(own))[TALK_WALK]
            sets = np.column_stack([shared_neighbours(own), connected, candidates(own, rankings)])
        verdict = best_of(own, distinct(sets & connected[:, None]))
        if verdict is None:
            members |= connected
            notes.append(NO_BOUNDARY)
            needs += ROOM * connected.sum()
            continue
        if verdict.split > SLOW_SPLIT:
            scores = onward_scores(own, verdict.members)
            further = large_candidates(own, scores, fewest) if fewest else candidates(own, [scores])
            sets = np.column_stack([verdict.members, further]) & connected[:, None]
            verdict = best_of(own, distinct(sets)) or verdict
        chance = is_accidental(own, verdict)
        chosen, note = (verdict.members, []) if chance else _qualified(own, verdict)
        members |= chosen
        notes += [*note, FAINT] if chance or verdict.sharpness < CLEAR_SHARPNESS else note
        complete = fewest and verdict.sharpness > COMPLETE_SHARPNESS
        needs += np.inf if chance else chosen.sum() * (ROOM / 2 if complete else ROOM)
    return Level(region, "Walk scores" if fewest else "Ritz scores", walked, members, notes, needs)


def _qualified(region: Region, verdict: Verdict) -> tuple[np.ndarray, list[str]]:
    """The set, and a note if it is not one community of all the seeds."""
    shared = shared_neighbours(region)
    # A set that only bundles the seeds' separate communities is no answer.
    bundle = verdict.contested and verdict.split > CLEAR_SPLIT
    if bundle and len(region.seeds) < shared.sum() < verdict.members.sum():
        return shared, [ACROSS]
    if not verdict.members[region.seeds].all():
        return verdict.members, [LOOSE]
    nodes = np.flatnonzero(verdict.members)
    _, part = connected_components(region.weights[nodes][:, nodes], connection="strong")
    return verdict.members, [SCATTERED] if np.ptp(part[np.isin(nodes, region.seeds)]) else []
