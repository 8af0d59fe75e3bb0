"""The classes that Explore is speaking of, which must have a colour however small they are."""

import numpy as np

from ...core.findings.meaning import ENRICHED, MOST_CLASSES
from ...core.graph import Partition
from ..lens import Lens

LEAST_SHARE = 0.1  # of the selected vector's mass, or of the selected place's members


def subject_classes(lens: Lens, attribute: Partition | None) -> tuple[int, ...]:
    """The codes of the classes that hold much of the selected place or vector, heaviest first."""
    if attribute is None or lens.page.view != "explore":
        return ()
    if (place := lens.place) is not None:
        codes = attribute.codes[place.members]
        held = np.bincount(codes, minlength=len(attribute.names)) / len(codes)
    else:
        held = attribute.indicator @ lens.vector**2
    needed = np.maximum(LEAST_SHARE, ENRICHED * attribute.sizes / lens.graph.n)
    heavy = np.flatnonzero(held >= needed)
    return tuple(heavy[np.argsort(-held[heavy], kind="stable")][:MOST_CLASSES].tolist())
