"""A lens's embedding, and the audit of its spectrum."""

import numpy as np

from ...core.embedding import Audit, Embedding, embed
from ...core.embedding.auditing import auditable
from ...core.embedding.losses import known_attributes, separations
from ...core.embedding.waste import usable_ranks, waste_in
from ...core.graph import Partition
from ..lens import LARGE_GRAPH, Lens
from .drawings import colour_of

# Of the dimensions, where none are chosen.
FEWEST_DIMENSIONS, DIMENSIONS_WITHOUT_GROUPS = 2, 3
MOST_UNASKED, MOST_UNASKED_IF_LARGE = 60, 10


def dimensions(lens: Lens) -> int:
    """The chosen number of dimensions, or else one for each known community or group."""
    graph = lens.graph
    groups = len(graph.partition.names) if graph.partition else DIMENSIONS_WITHOUT_GROUPS
    most = MOST_UNASKED if graph.n <= LARGE_GRAPH else MOST_UNASKED_IF_LARGE
    usual = max(FEWEST_DIMENSIONS, min(len(graph.communities) or groups, most))
    return lens.page.dimensions or usual


def embedded_dimensions(lens: Lens) -> int:
    """The `dimensions`, or as many as a small graph has."""
    return max(min(dimensions(lens), int(np.count_nonzero(lens.graph.degrees(lens.eps))) - 1), 1)


def audited(lens: Lens) -> Audit:
    """The audit of the lens's spectrum. It lists lost places only once the verdicts are in."""
    result, found = lens.spectrum, lens.found
    count = auditable(result, min(embedded_dimensions(lens), max(len(usable_ranks(result)), 1)))
    known = None if found is None else lens.kept(separations, result, tuple(found.places))
    return Audit(result, count, lens.kept(waste_in, result, count), known)


def embedding_of(lens: Lens) -> Embedding:
    return lens.kept(embed, lens.graph, embedded_dimensions(lens), lens.eps, asked_remedy(lens))


def asked_remedy(lens: Lens) -> str | None:
    return None if lens.page.remedy == "auto" else lens.page.remedy


def shown_classes(lens: Lens) -> tuple[str, Partition] | None:
    """The known attribute that colours the scatters, and that the clusters are compared with."""
    known = lens.kept(known_attributes, lens.graph)
    name = next((each for each in (lens.page.colour, colour_of(lens), *known) if each in known), "")
    return (name, known[name]) if name else None
