import numpy as np
import pytest

from eigenlens.core import Graph, InputError, load, spectrum
from eigenlens.core.sweep import scan_couplings


def test_the_scan_fills_in_from_the_weakest_coupling():
    graph = load("twolevel", size=30)
    first, second = scan_couplings(graph, [1, 0.1], k=10)
    assert np.isnan(first.ipr[1]).all() and first.crossings() == []
    assert second.ipr[1] == pytest.approx(spectrum(graph, 10, 1).ipr, rel=1e-3)
    assert second.values[0] == pytest.approx(spectrum(graph, 10, 0.1).values)
    with pytest.raises(InputError, match="couplings"):
        next(scan_couplings(graph, []))


def test_an_avoided_crossing_is_found_with_its_gap():
    # The eigenvalues of [[1, t], [t, eps]] are closest at eps 1, where they are 2t apart.
    graph = Graph.from_matrix([[1, 0.05], [0.05, 0]], coupling=[[0, 0], [0, 1]])
    *_, scan = scan_couplings(graph, np.linspace(0, 2, 21), operator="adjacency")
    (crossing,) = scan.crossings()
    assert (crossing.rank, crossing.eps, crossing.value, crossing.gap) == pytest.approx(
        (0, 1, 1, 0.1)
    )
