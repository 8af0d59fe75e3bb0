from dataclasses import replace

import numpy as np
import pytest
from planted import planted
from scipy import sparse

from eigenlens.core import load, spectrum
from eigenlens.core.findings import findings, headline, shape
from eigenlens.core.graph import Partition
from eigenlens.core.origins import Features


def labelled(graph, **attributes):
    return replace(
        graph, attributes={k: Partition.of(list(map(str, v))) for k, v in attributes.items()}
    )


def test_an_attribute_that_fits_names_the_host_and_random_ones_do_not():
    graph, host = planted("2-module", 800, 30, 60, seed=1)
    random = np.random.default_rng(0)
    noise = {"coin": random.integers(2, size=800), "town": random.integers(40, size=800)}
    club = np.where(np.isin(np.arange(800), host), "chess", "none")
    named, unnamed = (
        shape(spectrum(labelled(graph, **noise, **more), 2), 2) for more in ({"club": club}, {})
    )
    assert [(name.noun, name.classes[0][0]) for name in named.names] == [("club", "chess")]
    assert (unnamed.names, unnamed.sign_follows, named.sign_follows) == ((), None, None)


def test_the_sign_follows_an_attribute_only_until_it_is_shuffled():
    graph = load("twolevel")
    module = np.array(graph.attributes["module"].codes)
    assert shape(spectrum(graph, 5), 5).sign_follows == "module"
    shuffled = labelled(graph, module=np.random.default_rng(0).permutation(module), own=range(500))
    assert shape(spectrum(shuffled, 5), 5).sign_follows is None


def test_poles_and_the_feature_that_separates_them():
    graph = load("twolevel")
    values = np.random.default_rng(0).standard_normal((500, 8))
    values[:, 3] += 4 * graph.attributes["module"].codes
    result = spectrum(replace(graph, features=Features("abcdefgh", sparse.csr_array(values))), 5)
    (found,), vector = findings(result, [5]), result.vectors[:, 5]
    assert (found.poles[0][0], found.poles[1][0]) == (vector.argmax(), vector.argmin())
    above = found.members[vector[found.members] > 0]
    assert (found.items[0].name, found.items[0].positive) == (
        "d",
        pytest.approx(values[above, 3].mean()),
    )


def test_the_school_s_ranks_are_named_by_class(real_data):
    own = real_data("own/school_hourly.csv", "own/school_nodes.csv") / "own"
    result = spectrum(load(own / "school_hourly.csv", nodes=own / "school_nodes.csv"), 62)
    assert "class 4B" in headline(result, 23)
    assert all("class" in {name.noun for name in shape(result, r).names} for r in (37, 50, 62))
