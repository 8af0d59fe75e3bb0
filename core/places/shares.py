"""How much of each eigenvector is the contrast between a set and what surrounds it."""

from collections.abc import Sequence

import numpy as np

from ..spectral.eigenpairs import Spectrum
from .nesting import indicators


def cosines(
    result: Spectrum, sets: Sequence[np.ndarray], surroundings: Sequence[np.ndarray]
) -> np.ndarray:
    """The cosine of each set's contrast with each eigenvector, with shape (sets, ranks).

    A set's *contrast* is its indicator less its mean over its surroundings, and zero outside those.
    The squared cosine is the rank's *share* of it. Over all n ranks, a set's shares sum to 1.
    """
    metric, n = result.metric, result.graph.n
    weighted = result.vectors * metric[:, None]
    lengths = np.sqrt(np.einsum("ij,ij->j", weighted, result.vectors))
    sets = [each[np.isin(each, around)] for each, around in zip(sets, surroundings, strict=True)]
    distinct = {id(each): each for each in surroundings}
    which = [list(distinct).index(id(each)) for each in surroundings]
    inner, outer = indicators(sets, n), indicators(list(distinct.values()), n)
    part = (inner @ metric / (outer @ metric)[which]).clip(max=1)
    products = inner @ weighted - part[:, None] * (outer @ weighted)[which]
    squares = inner @ metric * (1 - part)
    contrasts = np.sqrt(np.where((part < 1 - 1e-9) & (squares > 0), squares, np.inf))
    return (products / np.outer(contrasts, np.maximum(lengths, 1e-150))).clip(-1, 1)
