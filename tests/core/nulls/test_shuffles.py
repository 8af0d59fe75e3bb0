from collections import Counter
from itertools import islice

import numpy as np
import pytest
from scipy import stats

from eigenlens.core import Graph, load
from eigenlens.core.explain import null_graphs


def test_every_graph_with_the_degrees_is_equally_likely():
    # Degrees 2, 2, 2, 1, 1: six paths, and one triangle beside an edge.
    path = np.eye(5, k=1) + np.eye(5, k=-1)
    drawn = islice(null_graphs(Graph.from_matrix(path)), 350)
    counts = Counter(null.weights().toarray().tobytes() for null in drawn)
    assert len(counts) == 7
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize(("p1", "p2"), [(0.2, 0), (0.9, 0), (1, 0.5)])
def test_rewiring_keeps_the_degrees_and_forgets_the_modules(p1, p2):
    graph = load("twolevel", beads="2", size=200, p1=p1, p2=p2)
    null = next(null_graphs(graph)).weights().toarray()
    assert set(null.ravel()) == {0, 1} and not null.diagonal().any()
    assert (null.sum(axis=1) == graph.degrees()).all()
    assert null[:100, 100:].mean() == pytest.approx(null.mean(), rel=0.05)


def test_weighted_degrees_are_restored(senate):
    null = next(null_graphs(senate))
    assert null.degrees() == pytest.approx(senate.degrees(), rel=1e-3)
    assert (np.diff(null.weights().indptr) == np.diff(senate.weights().indptr)).all()
