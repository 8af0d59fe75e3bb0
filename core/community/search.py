"""Find the community around some seeds."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from .. import limits
from ..graph import Graph
from ..settings import setting
from .conductance import ranking
from .measures import accuracy
from .region import node_indices, region_around
from .reseeding import reseeded
from .rounds import Community
from .selection import automatic
from .short_walks import REGION_NODES, RitzSettings

MISSES = 2  # neighbours that are tried in vain before the search for more communities ends


class CommunitySettings(RitzSettings):
    """The default method has no settings; the others are the talk's."""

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
    """The community around `seeds`, which are node indices or ids.

    The default needs no settings. `method="talk"` takes `laziness`, `steps`, `vectors` and
    `reseeds`. Either works on the seeds' surroundings alone, however large the graph is.

    >>> cliques = np.kron(np.eye(3), 1 - np.eye(8)) + np.eye(24, k=8) + np.eye(24, k=-8)
    >>> find_community(Graph.from_matrix(cliques), [0, 1]).members.tolist()
    [0, 1, 2, 3, 4, 5, 6, 7]
    """
    chosen = CommunitySettings.checked({"method": method, **settings})
    indices = node_indices(graph, seeds)
    if chosen.method == "auto":
        return automatic(graph, indices, eps)
    return reseeded(region_around(graph, indices, eps, REGION_NODES), chosen, chosen.reseeds)


def find_communities(
    graph: Graph, seeds: Iterable[int | str], eps: float | None = None, most: int = 3
) -> tuple[Community, ...]:
    """`find_community`'s answer, then any other clear communities that hold the seeds.

    A neighbour that no answer holds yet joins the seeds, and the search runs again. The result
    counts if it keeps every seed on merit and is mostly new.
    """
    found = [find_community(graph, seeds, eps)]
    region, given = found[0].region, found[0].seeds
    near = region.weights[region.seeds].sum(axis=0) / region.degrees
    near[np.isin(region.nodes, found[0].members)] = 0
    misses = 0
    while len(found) < most and misses < MISSES and len(given) < limits.SEEDS:
        # The seeds' other community shows as unexplained neighbours that are joined to each other.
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
    overlap = accuracy(one.members, other.members)
    return max(overlap.precision, overlap.recall) > 0.5
