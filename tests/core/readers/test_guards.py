"""Files that one of the readers' guesses would misread, but for an exception that it makes."""

import pytest
from reading_helpers import edges_of, read

from eigenlens.core import InputError


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        # The last row is not one of totals: its first cell is a node, or its second is a name.
        ("from,to,w,x\n1,all,2,7\nall,2,3,7\n", {"1-all": 2, "2-all": 3}),
        ("from,to\na,b\nTotal,a\n", {"a-b": 1, "Total-a": 1}),
        # pandas has numbered the columns of a matrix that could pass for three edges.
        ("0,1,2\n0,4,5\n4,0,6\n5,6,0\n", {"0-1": 4, "0-2": 5, "1-2": 6}),
        # The first row has the number of edges second, but not the number of nodes first.
        ("1 4\n1 2\n2 3\n3 4\n2 4\n", dict.fromkeys(["1-4", "1-2", "2-3", "3-4", "2-4"], 1)),
        ("from,to,km,tie_weight\na,b,7,2\nb,c,8,3\n", {"a-b": 2, "b-c": 3}),
        ("#a,#b\n#b,c\nc,#a\n", {"#a-#b": 1, "#b-c": 1, "#a-c": 1}),
        ("1::2::5\n2::3::4\n", {"1-2": 5, "2-3": 4}),
    ],
)
def test_a_guess_stands_back(content, edges):
    assert edges_of(read(content)) == edges


def test_days_written_as_numbers_are_layers_and_not_moments():
    graph = read("from,to,date\na,b,20240131\nb,c,20240131\na,c,20240201\n")
    assert graph.layers.names == ("20240131", "20240201")


def test_ids_that_differ_in_a_leading_zero_keep_their_own_rows_of_the_node_table():
    graph = read("from,to\n1,01\n01,2\n", nodes="id,group\n1,x\n01,y\n2,x\n")
    assert dict(zip(graph.ids, graph.groups, strict=True)) == {"1": "x", "01": "y", "2": "x"}


def test_nearly_even_weights_are_not_taken_for_distances():
    """They obey the triangle inequality, but their largest entries join like rows."""
    rows = [[0 if i == j else 3 if i // 3 == j // 3 else 2 for j in range(6)] for i in range(6)]
    assert edges_of(read("\n".join(",".join(map(str, row)) for row in rows)))["1-2"] == 3


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("0,-1,2\n-1,0,3\n2,3,0\n", {"kind": "distances", "negatives": "keep"}, "zero or more"),
        ("1,2,3\n2,1,4\n3,4,1\n", {"kind": "distances"}, "zeros on the diagonal"),
        ("from,to\na,b\n", {"counties": "yes"}, "digits of a county code"),
        ("from,to\n1001,01001\n", {"counties": "yes"}, "only in a leading zero"),
        ("from,to\na,b\n", {"source_column": "to", "target_column": "to"}, "two different"),
        ("0 1 1 0\n1 0 1\n1 1 0 1\n0 1 1 0\n", {"kind": "matrix"}, "line 2 has no last entry"),
    ],
)
def test_what_cannot_be_meant_is_refused(content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)
