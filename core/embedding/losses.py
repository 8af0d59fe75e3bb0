"""For any number of dimensions, which places and known attributes they tell apart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..graph import Graph, Partition
from ..lazy import frozen
from ..places import Place
from ..places.shares import cosines
from ..spectral.eigenpairs import Spectrum
from .clusters import is_known
from .separation import class_separation, place_separation
from .waste import fewest_nodes, usable_ranks

TOLD_APART = 0.75  # dimensions hold a place once its separation reaches this
SHOWS = 0.5  # an attribute that never reaches this separation is not in these ranks
NEARLY = 0.9  # an attribute needs the dimensions that give this share of its best separation
ROUNDING = 1e-8  # entries of a unit vector that differ by less are the same
LEAST_CLASS = 3  # a class with fewer nodes could not be a cluster
MOST_CLASSES = 120  # an attribute with more is not audited
MOST_ATTRIBUTES = 6


@dataclass(frozen=True, eq=False)
class Separations:
    """How well the first dimensions tell each place, and each attribute's classes, apart.

    Each curve runs from 0, no better than chance, to 1. Entry d - 1 is for the first d dimensions.
    """

    places: Mapping[Place, np.ndarray]
    attributes: Mapping[str, np.ndarray]

    def appears(self, place: Place) -> int | None:
        """The fewest dimensions that tell it from its surroundings; None if these ranks do not."""
        return _first(self.places[place] >= TOLD_APART)

    def needs(self, attribute: str) -> int | None:
        """The fewest dimensions that tell its classes apart nearly as well as all of them do."""
        curve = self.attributes[attribute]
        return _first(curve >= max(SHOWS, NEARLY * curve[-1]))

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in (*self.places.values(), *self.attributes.values()))


def separations(result: Spectrum, places: Iterable[Place]) -> Separations:
    """The curves of the places that are beyond chance, and of the graph's `known_attributes`.

    A place gets the better of two measures. Its members' nearest neighbours show a place that lies
    apart in any shape. Its correlation with the best mix of the dimensions shows one that a
    straight cut would find, however noisy the other dimensions make the neighbours.
    """
    graph, ranks = result.graph, usable_ranks(result)
    vectors, linked = _visible(result), graph.degrees(result.eps) > 0
    real = [each for each in places if each.verdict and each.verdict.beyond_chance]
    layer_of = np.zeros(graph.n, int) if graph.layers is None else graph.layers.codes
    layers = {at: np.flatnonzero(linked & (layer_of == at)) for at in {p.layer or 0 for p in real}}
    around = [p.parent.members if p.parent else layers[p.layer or 0] for p in real]
    curves = {}
    if real:
        shares = cosines(result, [each.members for each in real], around)[:, ranks] ** 2
        correlations = np.sqrt(shares.cumsum(axis=1).clip(max=1))
        for place, nodes, straight in zip(real, around, correlations, strict=True):
            by_neighbours = place_separation(vectors, place.members, nodes)
            curves[place] = frozen(np.maximum(straight, by_neighbours))
    attributes = {}
    for name, classes in known_attributes(graph).items():
        if len(nodes := np.flatnonzero(linked & is_known(classes))) > 1:
            attributes[name] = frozen(class_separation(vectors, classes.codes, nodes))
    return Separations(curves, attributes)


def known_attributes(graph: Graph) -> dict[str, Partition]:
    """The groups and attributes whose classes could be clusters: groups first, then the coarsest.

    An attribute is passed over if it repeats another, or if most of its classes are tiny.
    """
    named = sorted(graph.attributes.items(), key=lambda item: (len(item[1].names), len(item[0])))
    groups = [(graph.group_noun, graph.partition)] if graph.partition else []
    kept: dict[str, Partition] = {}
    for name, classes in (*groups, *named):
        sizes = np.bincount(classes.codes[is_known(classes)])
        classed = np.count_nonzero(sizes >= LEAST_CLASS)
        repeats = any(np.array_equal(classes.codes, each.codes) for each in kept.values())
        fits = 2 <= classed <= MOST_CLASSES and 2 * classed >= np.count_nonzero(sizes)
        if fits and not repeats and len(kept) < MOST_ATTRIBUTES:
            kept.setdefault(name, classes)
    return kept


def _visible(result: Spectrum) -> np.ndarray:
    """The dimensions, (n, d), without rounding errors and without the tails of wasted ones.

    A search for nearest neighbours notices differences however small. It would find the graph's
    structure in the tail of a wasted vector, which is too faint for a picture or for k-means.
    """
    ranks = usable_ranks(result)
    vectors = np.round(result.vectors[:, ranks] / ROUNDING) * ROUNDING
    for at, rank in enumerate(ranks):
        if result.ipr[rank] * fewest_nodes(result, at + 1) > 1:
            vectors[np.abs(vectors[:, at]) < len(vectors) ** -0.5, at] = 0
    return vectors


def _first(reached: np.ndarray) -> int | None:
    return int(reached.argmax()) + 1 if reached.any() else None
