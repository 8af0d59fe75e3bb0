import numpy as np
import pytest
from planted import anonymous, jaccard, planted

from eigenlens.core import load, spectrum
from eigenlens.core.findings import shape


@pytest.mark.parametrize("operator", ["walk", "adjacency"])
@pytest.mark.parametrize(("kind", "size"), [("clique", 22), ("pocket", 30), ("2-module", 60)])
def test_a_planted_host_is_recovered(kind, size, operator):
    for seed in range(30, 33):
        graph, host = planted(kind, 1000, 10, size, seed)
        result = spectrum(graph, 4, operator=operator)
        ranks = np.flatnonzero(result.csl[host].sum(axis=0) > 0.5)
        assert min(jaccard(shape(result, rank).members, host) for rank in ranks) >= 0.9


def test_the_end_of_a_chain_is_not_joined_by_its_neighbour():
    result = spectrum(load("twolevel"), 6)
    assert [len(shape(result, rank).members) for rank in (5, 6)] == [100, 100]


def test_congresses_are_recovered_without_their_names(senate):
    hidden, old = anonymous(senate, 0)
    result, congress = spectrum(hidden), senate.partition.codes[old]
    recovered = [
        jaccard(shape(result, rank).members, np.flatnonzero(congress == mass.argmax())) >= 0.8
        for rank in range(101)
        if (mass := np.bincount(congress, result.csl[:, rank])).max() >= 0.9
    ]
    assert len(recovered) > 30 and np.mean(recovered) >= 0.9
