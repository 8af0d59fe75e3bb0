import numpy as np

from eigenlens.components.figures import layouts, marks
from eigenlens.components.figures.node_axis import colouring
from eigenlens.core import Graph

SIZES = dict(zip("ABCDEFGH", range(9, 1, -1), strict=True))
KINDS = [name for name, size in SIZES.items() for _ in range(size)]
N = len(KINDS)


def classes_of(kinds):
    return Graph.from_matrix(1 - np.eye(N), attributes={"kind": kinds}).attributes["kind"]


def colours_by_name(subjects=()):
    attribute = classes_of(KINDS)
    made = colouring(N, attribute, [attribute.names.index(name) for name in subjects])
    return {name: made.classes[code][0] for name, code in zip(KINDS, made.codes, strict=True)}


def test_a_subject_takes_the_colour_of_the_smallest_other_class_and_the_rest_keep_theirs():
    usual = colours_by_name()
    assert usual["G"] == usual["H"] == marks.GREY and marks.AMBER not in usual.values()
    assert colours_by_name("HF") == usual | {"H": usual["E"], "E": marks.GREY}
    assert colours_by_name("A") == usual


def test_grey_is_painted_first_and_listed_last():
    nodes = np.arange(N)
    grey, *coloured = colouring(N, classes_of(KINDS)).dots(nodes, nodes, nodes, 5)
    assert (grey["name"], grey["marker"]["color"]) == ("other", marks.GREY)
    assert all(grey["legendrank"] > each.get("legendrank", 1000) for each in coloured)


def test_grey_is_called_none_if_it_is_only_the_nodes_without_a_class():
    assert colouring(N, classes_of(["", *"A" * (N - 1)])).classes[0][1] == "none"
    assert colouring(N, classes_of(["", *KINDS[1:]])).classes[0][1] == "other"


def test_a_host_s_amber_lies_beneath_its_nodes_values():
    layout = layouts.Layout(np.random.default_rng(0).random((N, 2)))
    host = layouts.host_marks(np.arange(5), layout, "host")
    traces = layouts.layout_figure(np.linspace(-1, 1, N), layout, [], "", over=host)["data"]
    assert "host" in [each.get("name") for each in traces] and "colorscale" in traces[-1]["marker"]
