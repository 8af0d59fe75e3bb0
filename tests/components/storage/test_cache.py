import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from eigenlens.components.lens import Lens
from eigenlens.components.storage.cache import Cache, key_of
from eigenlens.core import InputError, leverage, load, ritz_scores


def test_the_cache_is_bounded_in_bytes_and_results_go_with_their_graph():
    cache, result = Cache(1_000_000), partial(np.ones, 10_000)
    for number in range(20):
        cache.get(owner := partial(np.full, 20_000, number))
        cache.get(result, owner)
        assert cache.nbytes <= 1_000_000
    assert cache.has(result, owner)
    cache.get(partial(np.zeros, 100_000))
    assert not cache.has(result, owner)
    with pytest.raises(InputError, match="--memory"):
        cache.get(partial(np.zeros, 200_000))


def slowly(calls):
    calls.count += 1
    time.sleep(0.1)
    return "graph"


def test_threads_that_miss_together_compute_once():
    cache, calls = Cache(10**6), type("Calls", (), {"count": 0})()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(cache.get, [partial(slowly, calls)] * 4)) == {"graph"}
    assert calls.count == 1


def test_every_argument_counts_and_asking_computes_nothing():
    lens = Lens.of({"size": "10"})
    graph = lens.graph
    assert not lens.has(ritz_scores, graph, [1], 0.5, steps=3)
    assert not lens.has(ritz_scores, graph, [1], 0.5, steps=3)
    scores = lens.kept(ritz_scores, graph, [1], 0.5, steps=3)
    assert lens.has(ritz_scores, graph, [1], 0.5, steps=3)
    assert lens.changed(rank=2).kept(ritz_scores, graph, [1], 0.5, steps=3) is scores
    assert not lens.has(ritz_scores, graph, [2], 0.5, steps=3)
    assert not lens.has(ritz_scores, graph, [1], 0.6, steps=3)
    assert not lens.has(ritz_scores, graph, [1], 0.5, steps=4)
    assert not lens.has(ritz_scores, graph, [1], 0.5, vectors=3)
    assert not lens.has(ritz_scores, load("karate"), [1], 0.5, steps=3)


@pytest.mark.parametrize("change", [{"eps": 0.5}, {"k": 7}, {"operator": "laplacian"}, {"near": 0}])
def test_what_follows_from_a_spectrum_is_kept_for_that_spectrum_alone(change):
    lens = Lens.of({"size": "10"})
    lens.kept(leverage, lens.spectrum, 1)
    assert lens.has(leverage, lens.changed(rank=3).spectrum, 1)
    assert not lens.has(leverage, lens.changed(**change).spectrum, 1)


def test_a_key_keeps_no_graph_alive():
    graph = load("karate")
    key, alive = key_of(partial(ritz_scores, graph, [1])), weakref.ref(graph)
    held = {key: 1}
    del graph
    assert alive() is None and held.pop(key) == 1


def test_a_closure_is_refused_since_its_key_would_miss_what_it_uses():
    lens = Lens.of({"size": "10"})
    with pytest.raises(TypeError, match="more than its arguments"):
        lens.kept(lambda: lens.eps)
