"""Short ways to read a file's content and to state what it should hold."""

import io

import pytest
from scipy import sparse

from eigenlens.core import InputError
from eigenlens.core.readers import ReadOptions, read_graph


def reading(content, name="graph.txt", nodes=None, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_graph(data, name, ReadOptions(**options), nodes and (nodes.encode(), "nodes.csv"))


def read(content, name="graph.txt", nodes=None, **options):
    return reading(content, name, nodes, **options).graph


def edges_of(graph):
    """{"a-b": weight}, with the two ids in alphabetical order."""
    upper = sparse.triu(graph.weights(1.0), format="coo")
    ends = (sorted((graph.ids[i], graph.ids[j])) for i, j in zip(upper.row, upper.col, strict=True))
    return dict(zip(map("-".join, ends), upper.data.tolist(), strict=True))


def written(write):
    """The bytes that `write(file)` writes."""
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def offered(content, name="graph.txt", **options):
    """The readings of a file that is refused."""
    with pytest.raises(InputError) as refused:
        read(content, name, **options)
    return refused.value.readings
