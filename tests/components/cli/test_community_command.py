import json

import pytest

from eigenlens.components.cli import main
from eigenlens.core import find_community, load


def test_a_cut_follows_the_ladder(capsys):
    graph = load("twolevel")
    assert len(find_community(graph, [3, 17]).members) == 50
    with pytest.raises(SystemExit):
        main(["community", "twolevel", "--seeds", *graph.ids[3:18:14], "--cut", "100", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert set(printed["members"]) == set(graph.ids[:100])
    assert printed["precision"] * 100 == pytest.approx(printed["recall"] * 50)
