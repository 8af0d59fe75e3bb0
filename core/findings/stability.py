"""Does a vector survive when its data is resampled? It is solved again on its host alone."""

import numpy as np

from ..community.short_walks import lanczos
from ..places.cuts import Ties
from ..places.survival import survival
from ..places.trials import Trial
from ..spectral.operators import scaled
from ..spectral.overlaps import overlaps_between
from .hosts import LANCZOS_STEPS


def stability(trial: Trial, vector: np.ndarray, host: np.ndarray) -> float:
    """The squared cosine of the host's own vector in the data with that in a resample.

    The rest of the graph is held at zero, so the cost follows the host and not the graph. Close
    levels inside the host still mix, and that is what makes a vector fragile.
    """
    nodes = trial.local(host)
    start = vector[trial.nodes[nodes]] * np.sqrt(trial.ties.degrees[nodes])
    if not start.any():
        return 0.0
    own = _most_like(trial.ties, nodes, start)

    def overlap(resampled: Ties) -> float:
        present = own * (resampled.degrees[nodes] > 0)
        if not present.any():
            return 0.0
        again = _most_like(resampled, nodes, present)
        return overlaps_between(again[:, None], present[:, None]).item()

    return survival(trial, overlap)


def _most_like(ties: Ties, nodes: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The walk's eigenvector on these nodes alone that is most like `start`, of unit length."""
    degrees = ties.degrees[nodes]
    block = scaled(ties.weights[nodes][:, nodes], np.where(degrees > 0, degrees, np.inf) ** -0.5)
    basis, projected = lanczos(block.dot, start, LANCZOS_STEPS)
    vectors = np.linalg.eigh(projected)[1]
    return vectors[:, np.abs(vectors[0]).argmax()] @ basis
