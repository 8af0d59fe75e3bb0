import numpy as np
import pytest
from awkward_graphs import joined_grids

from eigenlens.core import Graph, find_community


@pytest.mark.parametrize("side", [7, 12, 25])
def test_one_of_six_grids_is_found(side):
    graph, rng = Graph.from_matrix(joined_grids(side, 6, side)), np.random.default_rng(0)
    for grid in np.arange(graph.n).reshape(6, -1)[:4]:
        assert find_community(graph, rng.choice(grid, 2, False)).members.tolist() == grid.tolist()
