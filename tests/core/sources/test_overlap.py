import numpy as np
import pytest

from eigenlens.core import InputError, load


def test_the_exact_model_is_its_factorization():
    graph = load("overlap", exact=True, count=2, size=3, growth=1, shared=1)
    member = np.array([[1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 1, 1]]).T
    assert graph.weights().toarray() == pytest.approx(0.5 * member @ member.T)
    assert [known.tolist() for known in graph.communities] == [[0, 1, 2], [2, 3, 4, 5]]
    assert graph.attributes["community"].names == ("1", "1 and 2", "2")


def test_edges_are_drawn_at_the_densities():
    weights = load("overlap", size=100, density=0.3, noise=0.05).weights().toarray()
    assert weights[:90, :90].mean() == pytest.approx(0.3, abs=0.03)
    assert weights[:90, 100:].mean() == pytest.approx(0.05, abs=0.01)


def test_each_community_keeps_a_node_of_its_own():
    with pytest.raises(InputError, match="at most 19"):
        load("overlap", shared=20)
