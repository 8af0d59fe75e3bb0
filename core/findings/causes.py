"""Why a vector is where it is."""

from enum import StrEnum

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..community.short_walks import lanczos
from ..places.contrasts import has_gap
from ..spectral.eigenpairs import Spectrum
from ..spectral.operators import scaled
from .hosts import LANCZOS_STEPS, block_of
from .meaning import is_two_sided
from .shapes import Shape

# A hub has HUB_DEGREE times the median degree, and holds at least HUB_MASS of the vector.
HUB_MASS, HUB_DEGREE = 0.1, 4
ONE_NODE_MASS = 0.5
TIED_SIDES = 0.75  # A split's host leaks less than this share of what its two sides do.
SEPARATE_PLACES = 0.5  # Separate places exchange under this share of what a step of the walk loses.
PLACE_MASS = 0.2  # A second place makes a mixture only if it has this share of the host's mass.
# A vector that a symmetry cancels has no masses between these two. One that merely decays has some.
VANISHED, PRESENT = 1e-14, 1e-6


class Cause(StrEnum):
    """Why an eigenvector is localized. Each member equals its description."""

    SPLIT = "a split inside a group"
    AXIS = "a smooth axis inside a group"
    SPOT = "a single place"
    POCKET = "a weakly attached pocket"
    HUB = "a hub"
    ODD_NODE = "an odd node"
    SYMMETRY = "a symmetry"
    COMPONENT = "a separate component"
    MIXTURE = "a mixture of several places"


def minor_component(result: Spectrum, rank: int) -> np.ndarray | None:
    """If the rank is the trivial vector of a component with at most half the nodes, those nodes."""
    vector, linked = result.vectors[:, rank], np.count_nonzero(result.graph.degrees(result.eps))
    if 2 * np.count_nonzero(vector) > linked or vector.min() < 0 < vector.max():
        return None
    inside = result.components == result.components[np.abs(vector).argmax()]
    return np.flatnonzero(inside) if 2 * inside.sum() <= linked else None


def cause_of(result: Spectrum, shape: Shape, block: sparse.csr_array) -> Cause:
    """The first cause that fits a localized rank. `block` holds the weights inside its host."""
    graph, vector, members = result.graph, result.vectors[:, shape.rank], shape.members
    degrees = graph.degrees(result.eps)
    if minor_component(result, shape.rank) is not None:
        return Cause.COMPONENT
    if _is_symmetric(result, shape):
        return Cause.SYMMETRY
    if graph.signed:
        return _cause_with_signs(result, shape)
    is_hub = degrees[shape.top_node] >= HUB_DEGREE * np.median(degrees[degrees > 0])
    if is_hub and shape.top_mass >= HUB_MASS:
        return Cause.HUB
    if shape.top_mass >= ONE_NODE_MASS:
        return Cause.ODD_NODE

    # The share of the vector that one step of the walk loses.
    onward = graph.within @ vector + result.eps * (graph.between @ vector)
    loss = 1 - (vector @ onward) / (vector**2 @ degrees)
    if _falls_apart(block, vector[members] ** 2, 1 - SEPARATE_PLACES * loss):
        return Cause.MIXTURE
    if not is_two_sided(vector[members]):
        return Cause.POCKET
    across_groups = graph.partition is not None and shape.sign_follows == graph.group_noun
    tied = shape.conductance < TIED_SIDES * loss
    if across_groups or not tied:
        return Cause.MIXTURE
    return Cause.SPLIT if _has_two_camps(result, shape) else Cause.AXIS


def _has_two_camps(result: Spectrum, shape: Shape) -> bool:
    """Whether the host's sides have a gap between them. It is asked only of votes and points."""
    if result.graph.features is None:
        return True
    entries = result.vectors[shape.members, shape.rank]
    return has_gap(entries[entries > 0], entries[entries < 0])


def _cause_with_signs(result: Spectrum, shape: Shape) -> Cause:
    """In a signed matrix a vector's signs mean nothing, so a connected host is a single place."""
    block = block_of(result.graph.absolute, shape.members, result.eps)
    piece = csgraph.connected_components(block, directed=False)[1]
    mass = np.bincount(piece, result.vectors[shape.members, shape.rank] ** 2)
    return Cause.SPOT if mass.max() >= (1 - PLACE_MASS) * mass.sum() else Cause.MIXTURE


def _is_symmetric(result: Spectrum, shape: Shape) -> bool:
    """Whether the eigenvalue repeats within one component, or the vector is exactly zero in part.

    Two nodes with the same neighbours do the latter: their difference is an eigenvector.
    """
    space = result.eigenspace == result.eigenspace[shape.rank]
    component = result.components == result.components[shape.top_node]
    mass = result.vectors[component, shape.rank] ** 2
    cancelled = mass.min() < VANISHED and mass[mass >= VANISHED].min() > PRESENT
    return cancelled or result.vectors[np.ix_(component, space)].any(axis=0).sum() > 1


def _falls_apart(block: sparse.csr_array, mass: np.ndarray, level: float) -> bool:
    """Whether the walk on the host alone has a mode above `level` that cuts the mass in two."""
    root = np.sqrt(block.sum(axis=1))
    if not root.any():
        return True
    matrix, steady = scaled(block, 1 / np.where(root > 0, root, 1)), root / np.linalg.norm(root)
    start = np.random.default_rng(0).standard_normal(len(mass))
    basis, projected = lanczos(lambda x: matrix @ x - steady * (steady @ x), start, LANCZOS_STEPS)
    values, modes = np.linalg.eigh(projected)
    on_one_side = (modes[:, values > level].T @ basis > 0) @ mass / mass.sum()
    return bool((np.minimum(on_one_side, 1 - on_one_side) >= PLACE_MASS).any())
