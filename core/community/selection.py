"""The default method: cut a walk's scores in many places, refine each cut, and keep the best."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..graph import Graph
from .bottlenecks import narrowed
from .candidates import (
    SHARE,
    SUM,
    TALK_WALK,
    candidates,
    close_candidates,
    dips_of,
    distinct,
    long_scores,
    onward_scores,
    settled,
    walk_scores,
)
from .homes import Home, are_one, separate_homes
from .levels import ladder
from .merit import CLEAR_SHARPNESS, Appraisal, best_of, firmness, is_accidental
from .region import Region, region_around
from .rounds import LOOSE, Community, refining_rounds

REGION_SIZES = (1_500, 6_000, 24_000, 96_000, 384_000)
# A *close* search tries several walks and all sizes of set. It is used in the first region, and in
# a region up to this size if the answer before was good but had too little room.
CLOSE_SIZE = 6_000
JOINING_SIZE = 24_000  # seeds that a region of this size does not join are taken to be apart
ROOM = 6  # a community is trusted if its region is this many times as large
COMPLETE_SHARPNESS = 0.93  # a mere part of a community is not this sharp, so half the room will do
# Any other search looks only for sets with one in this many of the region's nodes, or more. A
# smaller community would have had room in the region before.
SMALLEST_PART = 40
# The next three say when the first walks may have stopped short of a community's far side.
SLOW_SPLIT = 0.8  # the set nearly falls apart, by its `split`
THIN_NOISE = 0.7  # or it has about four edges a node, as a grid has, so even chance mixes slowly,
THIN_SHARPNESS = 0.85  # and it is as sharp as a stretch of such a graph
ONWARD_WALKS = 3  # the most times that the search then walks on from the whole set
RESETTLING_ROUNDS = 2

APART = "No walk joins all the seeds; these are the communities of {} separate sets of them."
NO_BOUNDARY = "No set around the seeds stands out, so this is all that their walks reach."
FAINT = "The boundary is faint: the seeds may have no clear community."
ACROSS = "The seeds lie in different communities, which are given together: {}."
SCATTERED = "No edge joins the parts of this set that hold the seeds."
CRAMPED = "The community fills much of the {:,} nodes that were searched, and may go on beyond."


@dataclass(frozen=True, eq=False)
class Answer:
    """The best set in one region."""

    region: Region
    title: str  # what kind of scores `walked` holds
    walked: np.ndarray  # (m,) the scores of a walk from the seeds
    members: np.ndarray  # (m,) bools; it may lack some seeds
    notes: list[str]
    needs: float  # the size of a region in which to trust the set; infinite if it is accidental
    judged: list[tuple[Region, np.ndarray]]  # the seeds and the candidates of each contest
    homes: list[Home]  # if the seeds lie in different communities


def automatic(graph: Graph, seeds: Iterable[int | str], eps: float | None) -> Community:
    """Search ever larger regions around the seeds, until a community has room in one."""
    found: list[Answer] = []
    start = None
    for size in REGION_SIZES:
        region = region_around(graph, seeds, eps, size, start)
        more_beyond = len(region.nodes) == size < graph.n
        _, piece = connected_components(region.weights, connection="strong")  # W is symmetric
        first = not found
        if first and more_beyond and np.ptp(piece[region.seeds]) and size < JOINING_SIZE:
            continue
        close = first or found[-1].needs <= size <= CLOSE_SIZE
        answer = _answer(graph, region, piece, 0 if close else 1 + len(piece) // SMALLEST_PART)
        if first or not {FAINT, NO_BOUNDARY} & set(answer.notes):
            found.append(answer)
            if more_beyond and size < answer.needs < np.inf:
                answer.notes.append(CRAMPED.format(size))
            elif answer.needs < np.inf:
                break
        if not (more_beyond or first):
            break
        start = region.nodes, answer.walked * region.degrees
    return _community(graph, eps, found[-1])


def _community(graph: Graph, eps: float | None, answer: Answer) -> Community:
    """The answer as a result, with any seed that it lacks added to its members."""
    region, members = answer.region, answer.members.copy()
    members[region.seeds] = True
    return Community(
        refining_rounds(region, answer.title, answer.walked, members),
        tuple(dict.fromkeys(answer.notes)),
        partial(ladder, graph, eps, region, members),
        partial(firmness, region, answer.judged),
        tuple(region.nodes[home.members] for home in answer.homes),
    )


def _answer(graph: Graph, region: Region, piece: np.ndarray, fewest: int) -> Answer:
    """The best set in a region, from a search of each of its connected pieces that has seeds.

    `piece` numbers each node's piece. The search is a close one if `fewest` is 0. Otherwise it
    looks only for sets of `fewest` nodes or more.
    """
    pieces = np.unique(piece[region.seeds])
    members, walked, needs, judged = np.zeros(len(piece), bool), np.zeros(len(piece)), 0.0, []
    notes = [APART.format(len(pieces))] if len(pieces) > 1 else []
    apart: list[Home] = []
    for number in pieces:
        connected = piece == number
        own = replace(region, seeds=region.seeds[connected[region.seeds]])
        scores, sets, appraisal = _contest(own, connected, fewest)
        walked += scores
        if appraisal is None:
            members |= connected
            notes.append(NO_BOUNDARY)
            needs += ROOM * connected.sum()
            continue
        chance = is_accidental(own, appraisal.members, appraisal.sharpness)
        if homes := [] if chance else separate_homes(own, appraisal, fewest):
            chosen = np.any([home.members for home in homes], axis=0)
            judged += [(home.region, home.sets) for home in homes]
            apart += [] if are_one(own, homes) else homes
        else:
            chosen = appraisal.members
            judged.append((own, sets))
            notes += [] if chance else _seed_notes(own, chosen)
            notes += [FAINT] if chance or appraisal.sharpness < CLEAR_SHARPNESS else []
        members |= chosen
        complete = fewest and appraisal.sharpness > COMPLETE_SHARPNESS
        needs += np.inf if chance else chosen.sum() * (ROOM / 2 if complete else ROOM)
    notes += [_across(graph, apart)] if apart else []
    title = "Walk scores" if fewest else "Ritz scores"
    return Answer(region, title, walked, members, notes, needs, judged, apart)


def _contest(
    region: Region, connected: np.ndarray, fewest: int = 0
) -> tuple[np.ndarray, np.ndarray, Appraisal | None]:
    """A walk's scores, the candidates within the `connected` nodes, and the best of those."""
    if fewest:
        scores = long_scores(region)
        sets = candidates(region, scores, fewest)
    else:
        scores = (rankings := walk_scores(region))[TALK_WALK]
        sets = np.column_stack([connected, close_candidates(region, rankings)])
    sets = distinct(sets & connected[:, None])
    appraisal = best_of(region, sets)
    if appraisal is not None and not fewest:
        # Each walk's cuts were settled in one way only, so the winner is settled in the others.
        winner = appraisal.members[:, None]
        rivals = distinct(
            np.hstack(
                [winner, *(settled(region, winner, p, RESETTLING_ROUNDS) for p in (SUM, SHARE))]
            )
        )
        if rivals.shape[1] > 1:
            appraisal, sets = best_of(region, rivals), distinct(np.hstack([sets, rivals]))
    for _ in range(ONWARD_WALKS):
        if appraisal is None or not _is_slow(appraisal):
            break
        before, onward = appraisal.members, onward_scores(region, appraisal.members)
        further = np.hstack([candidates(region, onward, fewest), dips_of(region, onward)])
        further &= connected[:, None]
        appraisal = best_of(region, distinct(np.column_stack([before, further])))
        sets = distinct(np.hstack([sets, further]))
        if appraisal is None or appraisal.members.sum() <= before.sum():
            break
    if appraisal is not None and (inner := narrowed(region, appraisal)) is not appraisal:
        # What lay beyond the bottleneck has no say in the members' firmness.
        sets = distinct(np.column_stack([inner.members, sets]) & inner.members[:, None])
        appraisal = inner
    return scores, sets, appraisal


def _is_slow(appraisal: Appraisal) -> bool:
    """Whether the first walks may not have reached the far side of the set's community."""
    thin = appraisal.slowest > appraisal.noise > THIN_NOISE and appraisal.sharpness > THIN_SHARPNESS
    return thin or appraisal.split > SLOW_SPLIT


def _across(graph: Graph, homes: list[Home]) -> str:
    """The note that the seeds lie in these different communities."""
    names = (graph.labels[home.region.nodes[home.region.seeds[0]]] for home in homes)
    *others, last = (
        f"{h.members.sum():,} nodes around {name}" for h, name in zip(homes, names, strict=True)
    )
    return ACROSS.format(f"{', '.join(others)} and {last}")


def _seed_notes(region: Region, members: np.ndarray) -> list[str]:
    """A note if the set is not one community of all the seeds."""
    if not members[region.seeds].all():
        return [LOOSE]
    nodes = np.flatnonzero(members)
    _, part = connected_components(region.weights[nodes][:, nodes], connection="strong")
    return [SCATTERED] if np.ptp(part[np.isin(nodes, region.seeds)]) else []
