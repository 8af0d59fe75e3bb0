import re

import pytest

from eigenlens.components.views import VIEWS, explain, lens_for
from eigenlens.components.widgets.markup import markup


def test_a_prediction_stands_beside_the_rank_that_it_matches(real_data):
    real_data("graphs/dolphins.gml", "graphs/dolphins_gt.gml")
    lens = lens_for({"view": "explain", "source": "dolphins"})
    row = markup(explain.prediction_table(lens)).split("<tr")[4]
    rank, match, host, ipr, error, *_ = re.findall(r">([^<]+)<", row)
    assert (rank, match, ipr) == ("2", "3", "0.058 / 0.058")
    assert host == lens.graph.partition.names[lens.spectrum.group_mass[:, 3].argmax()]
    assert float(error.removesuffix("%")) < 1


@pytest.mark.parametrize("eps", ["0.0001", "0.01"])
def test_the_coupling_is_not_blamed_for_what_a_weaker_one_would_not_mend(eps):
    modules = {"beads": "444", "size": "40", "p1": "1", "p2": "0"}
    said = VIEWS["explain"].headline(lens_for({"view": "explain", "eps": eps, **modules}))
    assert "coupling" not in said and "modes that the model leaves out" in said
