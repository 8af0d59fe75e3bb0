"""County and state outlines, already projected, with y pointing down."""

import json
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ...core.graph import Graph
from ...core.sources.counties import CODE_IN_2000, VIRGINIA_HOSTS
from ..assets import ASSETS

ATLAS = ASSETS / "maps" / "counties-albers-10m.json"
WIDTH, HEIGHT = 975, 610
INSET_STATES = ("02", "15")  # Alaska and Hawaii are drawn only for a graph that has them


@dataclass(frozen=True, eq=False)
class Atlas:
    """Shapes, as lists of rings, by FIPS code: five digits for a county, two for a state."""

    codes: list[str]
    shapes: list[list[np.ndarray]]
    names: dict[str, str]


@dataclass(frozen=True, eq=False)
class CountyShapes:
    """A graph on the atlas: shape `shapes[i]` shows node `nodes[i]`."""

    shapes: np.ndarray
    nodes: np.ndarray
    states: np.ndarray
    bounds: np.ndarray  # (2, 2): the least x and y of the shapes, then the greatest
    centres: np.ndarray  # (n, 2); NaN for a node with no outline

    @property
    def nbytes(self) -> int:
        return 32 * len(self.centres)


@cache
def atlas() -> Atlas:
    topology = json.loads(ATLAS.read_bytes())
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(arc_numbers: list[int]) -> np.ndarray:
        # In TopoJSON, ~i is arc i backwards, and each arc starts where the last one ended.
        pieces = [arcs[i] if i >= 0 else arcs[~i][::-1] for i in arc_numbers]
        return np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)]).round(2)

    areas = [a for kind in ("counties", "states") for a in topology["objects"][kind]["geometries"]]
    areas = [area for area in areas if area.get("arcs")]
    polygons = ([a["arcs"]] if a["type"] == "Polygon" else a["arcs"] for a in areas)
    shapes = [[ring(numbers) for polygon in each for numbers in polygon] for each in polygons]
    return Atlas(
        [area["id"] for area in areas],
        shapes,
        {area["id"]: area["properties"]["name"] for area in areas},
    )


def rings_for_painting() -> list[list[list[float]]]:
    return [[ring.ravel().tolist() for ring in shape] for shape in atlas().shapes]


def border(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends, each (m, 2), of the strokes around these shapes taken together."""
    rings = [ring @ [1, 1j] for at in shapes for ring in atlas().shapes[at]] or [
        np.zeros(1, complex)
    ]
    strokes = np.sort(np.vstack([np.column_stack([ring[:-1], ring[1:]]) for ring in rings]))
    # Two neighbours share a stroke exactly, since the atlas stores it once.
    ends, counts = np.unique(strokes.view(float), axis=0, return_counts=True)
    return ends[counts == 1, :2], ends[counts == 1, 2:]


def with_county_names(graph: Graph) -> Graph:
    """Counties that came with only their codes get the atlas's names."""
    if not graph.counties or graph.labels != graph.ids:
        return graph
    names = atlas().names
    labels = (f"{names[code]}, {names[code[:2]]}" if code in names else code for code in graph.ids)
    return replace(graph, labels=tuple(labels))


def county_shapes(graph: Graph) -> CountyShapes:
    node_of = dict(zip(graph.ids, range(graph.n), strict=True))
    stand_in = VIRGINIA_HOSTS | CODE_IN_2000
    codes, shapes, nodes = atlas().codes, [], []
    centres = np.full((graph.n, 2), np.nan)
    for shape, code in enumerate(codes):
        node = node_of.get(code, node_of.get(stand_in.get(code, "")))
        if len(code) == 5 and node is not None:
            shapes.append(shape)
            nodes.append(node)
            if code in node_of or np.isnan(centres[node, 0]):
                outline = max(atlas().shapes[shape], key=len)
                centres[node] = (outline.min(axis=0) + outline.max(axis=0)) / 2
    present = {code[:2] for code in graph.ids}
    states = [
        shape
        for shape, code in enumerate(codes)
        if len(code) == 2 and (code not in INSET_STATES or code in present)
    ]
    points = np.vstack([ring for at in shapes or states for ring in atlas().shapes[at]])
    bounds = np.array([points.min(axis=0), points.max(axis=0)])
    return CountyShapes(
        np.array(shapes, int), np.array(nodes, int), np.array(states), bounds, centres
    )
