import numpy as np

from eigenlens.components.export.pack import Pack


def test_a_value_is_stored_once_and_whatever_uses_it_needs_its_chunk():
    pack, shared = Pack("a"), np.arange(3.0)
    first = pack.finish([pack.put(shared)])
    alone = pack.finish([pack.put("words")])
    second = pack.finish([pack.put("more"), pack.put(shared)])
    assert (first.chunks, alone.chunks, second.chunks) == ({"a.0"}, {"a.1"}, {"a.0", "a.2"})
    assert pack.finish([pack.put(shared)]) == first
    assert list(pack.chunks) == ["a.0", "a.1", "a.2"]
