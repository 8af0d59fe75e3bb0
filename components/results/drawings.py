"""Where a lens draws its nodes, and in what colour."""

import math
from dataclasses import replace

import numpy as np

from ...core.graph import Graph
from ...core.spectral.eigenpairs import Spectrum
from ..figures import arrangement, outlines
from ..figures.layouts import Layout, drawn_edges, host_marks, layout_figure
from ..figures.marks import Figure
from ..figures.node_axis import NodeAxis, colouring, trace_figure, with_host
from ..lens import Lens
from ..state import zoom_ranges
from .seed_nodes import chosen_seeds
from .subjects import subject_classes

DRAWING_EPS = 0.25  # of the usual coupling, so that groups stand apart in a drawing
MOST_COLOURS = 12  # an attribute with more classes colours the nodes only if it is chosen


def colour_of(lens: Lens) -> str:
    """The attribute that colours the nodes; "none" if there is none."""
    attributes = lens.graph.attributes
    if lens.page.colour in attributes or lens.page.colour == "none":
        return str(lens.page.colour)
    fitting = (name for name, each in attributes.items() if len(each.names) <= MOST_COLOURS)
    return next(fitting, "none")


def axis_of(lens: Lens) -> NodeAxis:
    attribute = lens.graph.attributes.get(colour_of(lens))
    colours = lens.kept(colouring, lens.graph.n, attribute, subject_classes(lens, attribute))
    return lens.kept(replace, uncoloured_axis(lens), colours=colours)


def uncoloured_axis(lens: Lens) -> NodeAxis:
    n, whole = lens.graph.n, lens.kept(_whole_axis, lens.graph)
    # Without groups, the nodes of each localized vector are moved together. That takes a spectrum,
    # which Communities never solves for. The nodes of a signed matrix, such as sites or
    # wavelengths, have an order of their own.
    if lens.graph.groups is None and lens.page.view != "communities" and not lens.graph.signed:
        whole = lens.kept(_gathered, whole, lens.changed(eps=None).spectrum)
    low, high = sorted(zoom_ranges(lens.page.zoom).get("nodes", [0, n])[:2])
    if low >= n - 0.5:  # the zoom is left over from a larger graph
        low, high = 0, n
    start = max(0, math.floor(low))
    stop = min(max(start + 1, math.ceil(high) + 1), n)
    if lens.exported:
        return lens.kept(replace, whole, closer=(start, stop))
    return lens.kept(replace, whole, start=start, stop=stop)


def drawings(graph: Graph) -> list[str]:
    """The ways in which a graph's nodes can be drawn, the default first."""
    placed = "map" if graph.counties else "scatter" if graph.coordinates is not None else None
    linked = "graph" if arrangement.drawable(graph) else None
    return [way for way in (placed, "trace", linked) if way]


def drawing_of(lens: Lens) -> str:
    ways = drawings(lens.graph)
    return lens.page.drawing if lens.page.drawing in ways else ways[0]


def layout_of(lens: Lens, drawing: str) -> Layout:
    return lens.kept(_layout, lens.graph, drawing)


def drawn_on_nodes(
    lens: Lens, values: np.ndarray, title: str, host: np.ndarray | None = None, name: str = "host"
) -> Figure:
    """A figure of one value for each node, as the lens draws nodes, with any `host` marked."""
    if (drawing := drawing_of(lens)) == "trace":
        return with_host(trace_figure(values, axis_of(lens), title), axis_of(lens), host, name)
    where = layout_of(lens, drawing)
    outlines = () if host is None else host_marks(host, where, name)
    return layout_figure(values, where, chosen_seeds(lens), title, over=outlines)


def _whole_axis(graph: Graph) -> NodeAxis:
    return NodeAxis(graph, arrangement.node_order(graph), colouring(graph.n, None), 0, graph.n)


def _gathered(axis: NodeAxis, result: Spectrum) -> NodeAxis:
    return replace(axis, order=arrangement.with_hosts_together(axis.order, result))


def _layout(graph: Graph, drawing: str) -> Layout:
    if drawing == "map":
        counties = outlines.county_shapes(graph)
        return Layout(counties.centres, counties)
    if drawing == "scatter" and graph.coordinates is not None:
        return Layout(graph.coordinates)
    weights = graph.absolute.weights(DRAWING_EPS * (graph.default_eps or 1))
    positions = arrangement.node_link_positions(weights)
    return Layout(positions, edges=drawn_edges(weights, positions))
