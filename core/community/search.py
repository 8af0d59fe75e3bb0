"""Find the community around some seeds."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from .. import limits
from ..arguments import checked_whole
from ..graph import Graph
from ..settings import setting
from .conductance import ranking
from .measures import accuracy
from .region import node_indices, region_around
from .reseeding import reseeded
from .rounds import Community
from .selection import automatic
from .short_walks import REGION_NODES, RitzSettings

MISSES = 2  # the search for more communities ends after this many neighbours were tried in vain
SAME_COMMUNITY = 0.5  # two answers count as one if more than this share of either is in the other


class CommunitySettings(RitzSettings):
    """The settings of `find_community`, validated and frozen.

    The default method has no settings. All but `method` apply to the method of Bindel's talk.

    Attributes
    ----------
    method
        "auto" or "talk".
    laziness
        How much the walk prefers to stay put, from 0 to 100. At 1 it stays half of the time.
    steps
        The length of each seed's walk, from 2 to 100.
    vectors
        How many Ritz vectors are taken from each seed's walk, from 1 to 10.
    reseeds
        How many times the best-scoring other node is added to the seeds, from 0 to 30.

    Examples
    --------
    `checked` takes values or their text, and raises an `InputError` for a bad one.

    >>> import eigenlens as el
    >>> el.CommunitySettings.checked({"method": "talk", "steps": "20"}).steps
    20
    """

    method: Literal["auto", "talk"] = setting(
        "auto", "Method", choices={"auto": "automatic", "talk": "as in the talk"}
    )
    reseeds: int = setting(12, "Reseeds", 0, 30)

    def applies(self, name: str) -> bool:
        return name == "method" or self.method == "talk"


def find_community(
    graph: Graph,
    seeds: Iterable[int | str],
    eps: float | None = None,
    method: str = "auto",
    **settings: Any,
) -> Community:
    """Find the community around some seed nodes, and decide where it ends.

    The search works on the seeds' surroundings alone, however large the graph is.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    eps
        The coupling; by default the data set's own.
    method
        "auto" cuts the scores of several walks at many sizes, and keeps the set that is most like
        a community. "talk" is the method of Bindel's talk: Ritz scores, with reseeding.
    **settings
        For `method="talk"`: `laziness`, `steps`, `vectors` and `reseeds`, as `CommunitySettings`
        describes them.

    Returns
    -------
    Community
        Its `members`, any `notes` of doubt, and the `levels` inside and around it.

    Examples
    --------
    >>> import eigenlens as el
    >>> found = el.find_community(el.load("lfr"), seeds=[3, 17])
    >>> el.accuracy(found.members, el.known_community(el.load("lfr"), [3, 17])).f1
    1.0
    """
    chosen = CommunitySettings.checked({"method": method, **settings})
    indices = node_indices(graph, seeds)
    if chosen.method == "auto":
        return automatic(graph, indices, eps)
    return reseeded(region_around(graph, indices, eps, REGION_NODES), chosen, chosen.reseeds)


def find_communities(
    graph: Graph, seeds: Iterable[int | str], eps: float | None = None, most: int = 3
) -> tuple[Community, ...]:
    """Find several communities that all hold the seeds, as when a person has several circles.

    After the first search, a neighbour that no answer holds yet joins the seeds, and the search
    runs again. Its result counts if it has no note of doubt and most of its nodes are new.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    eps
        The coupling; by default the data set's own.
    most
        The largest number of communities to return.

    Returns
    -------
    tuple of Community
        The answer of `find_community`, then any others.

    Examples
    --------
    >>> import eigenlens as el
    >>> len(el.find_communities(el.load("overlap"), seeds=[35]))
    2
    """
    most = checked_whole(most, "most", 1)
    found = [find_community(graph, seeds, eps)]
    region, given = found[0].region, found[0].seeds
    near = region.weights[region.seeds].sum(axis=0) / region.degrees
    near[np.isin(region.nodes, found[0].members)] = 0
    misses = 0
    while len(found) < most and misses < MISSES and len(given) < limits.SEEDS:
        # Another community shows as neighbours outside every answer that are joined to each other.
        support = (region.weights @ (near > 0)) * near
        if not support.any():
            break
        guide = ranking(support)[0]
        other = automatic(graph, np.append(given, region.nodes[guide]), eps)
        near[guide] = 0
        if other.notes or any(_mostly_shared(other, known) for known in found):
            misses += 1
            continue
        near[np.isin(region.nodes, other.members)] = 0
        note = f"Found by adding {graph.labels[region.nodes[guide]]} to the seeds."
        found.append(replace(other, notes=(note,)))
    return tuple(found)


def _mostly_shared(one: Community, other: Community) -> bool:
    shared = accuracy(one.members, other.members)
    return max(shared.precision, shared.recall) > SAME_COMMUNITY
