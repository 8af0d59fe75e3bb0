"""The seeds of a lens, as nodes of its graph."""

from contextlib import suppress

import numpy as np

from ...core import limits
from ...core.errors import InputError
from ...core.graph import Graph
from ..lens import Lens
from ..state import seed_ids

SMALLEST_EXAMPLE = 5  # a known community with fewer nodes that have edges is no example


def chosen_seeds(lens: Lens) -> list[int]:
    """Those of the page's seeds that this graph has."""
    return lens.kept(_nodes_named, lens.graph, lens.page.seeds)


def seeds_of(lens: Lens) -> list[int]:
    """The chosen seeds or, until there are some, an example."""
    return chosen_seeds(lens) or lens.kept(_example_seeds, lens.graph)


def _nodes_named(graph: Graph, seeds: str) -> list[int]:
    ids, found = seed_ids(seeds), []
    limits.require_within(len(ids), limits.SEEDS, "seeds", "search")
    for name in ids:
        with suppress(InputError):
            found.append(graph.node(name))
    return list(dict.fromkeys(found))


def _example_seeds(graph: Graph) -> list[int]:
    """Two members of a known community from the middle of the list, or else one middling node."""
    linked = graph.absolute if graph.absolute.edge_count else graph
    connected = linked.degrees(1.0) > 0
    for members in graph.communities[len(graph.communities) // 2 :]:
        if len(usable := members[connected[members]]) >= SMALLEST_EXAMPLE:
            return [int(usable[len(usable) // 3]), int(usable[2 * len(usable) // 3])]
    usable = np.flatnonzero(connected)
    return [int(usable[len(usable) // 2])]
