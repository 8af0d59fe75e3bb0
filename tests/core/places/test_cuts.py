import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from eigenlens.core.places.cuts import Ties, sweeps


@given(st.integers(3, 25), st.integers(0, 999), st.booleans())
def test_a_sweep_s_leaks_are_those_of_its_prefixes(n, seed, alternating):
    random = np.random.default_rng(seed)
    weights = np.triu(random.random((n, n)) * (random.random((n, n)) < 0.6), 1) + np.eye(n, k=1)
    weights += weights.T
    ties, vectors, degrees = (
        Ties(sparse.csr_array(weights)),
        random.normal(size=(3, n)),
        weights.sum(1),
    )
    for vector, cut in zip(vectors, sweeps(ties, vectors, alternating), strict=True):
        assert 1 <= cut.size <= len(cut.order)
        for size, leak in enumerate(cut.leaks, 1):
            inside = np.isin(np.arange(n), cut.order[:size]) * 1.0
            volume, signed = degrees @ inside, inside * np.sign(vector)
            kept = -signed @ weights @ signed if alternating else inside @ weights @ inside
            due = volume if alternating else volume * (1 - volume / degrees.sum())
            assert leak == pytest.approx((volume - kept + ties.half_edge) / (due + ties.half_edge))
