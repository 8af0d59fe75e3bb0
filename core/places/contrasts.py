"""What sets one side apart from another, and whether there is a gap between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..graph import Graph
from ..origins import ABSTAINED, YEA

MOST_ITEMS = 5
LEAST_PRESENT = 0.5  # An item counts only if at least this share of each side voted on it.
# Where nodes lie evenly along an axis, or in one hump, the middle third between the two sides holds
# 0.3 to 0.4 as many as the smaller side does. Between two camps it is nearly empty.
EMPTY_MIDDLE = 0.15


@dataclass(frozen=True)
class Item:
    """A roll call or feature, with its mean on each side.

    For a vote, that is the share in favour among those who voted, with an abstention as half.
    """

    name: str
    positive: float  # This is the mean in the place, or on a vector's positive side.
    negative: float  # This is the mean in the rest of its parent, or on the negative side.
    about: str = ""  # This gives its subject and date, where they are known.


def separating_items(graph: Graph, one: np.ndarray, other: np.ndarray) -> tuple[Item, ...]:
    """The roll calls or features on which two sets of nodes differ most."""
    if (features := graph.features) is None or not len(one) or not len(other):
        return ()
    # In data with layers, these nodes have values in only a short stretch of the columns.
    sides = features.values[one], features.values[other]
    used = np.concatenate([rows.indices for rows in sides])
    if not len(used):
        return ()
    first, width = int(used.min()), int(np.ptp(used)) + 1
    told, means, variances = np.ones(width, bool), [], []
    for side, rows in zip((one, other), sides, strict=True):
        columns = rows.indices - first
        values, counts = rows.data.astype(float), np.full(width, len(side))
        if features.votes:
            values = (values == YEA) + (values == ABSTAINED) / 2
            counts = np.bincount(columns, minlength=width)
            told &= counts >= LEAST_PRESENT * len(side)
        mean, square = (
            np.bincount(columns, values**power, width) / np.maximum(counts, 1) for power in (1, 2)
        )
        means.append(mean)
        variances.append(np.maximum(square - mean**2, 0))
    apart, size = np.abs(means[0] - means[1]), np.abs(means[0]) + np.abs(means[1])
    differing = np.flatnonzero(told & (apart > 1e-9 * size))
    spread = np.ones(width) if features.votes else np.sqrt(sum(variances)) + 1e-6 * size
    best = differing[np.argsort(-(apart[differing] / spread[differing]).round(9), kind="stable")]
    names, about = features.names, features.descriptions
    # The amendments to one bill often share a date and a description, and would read as repeats.
    items: dict[str, Item] = {}
    for j in best:
        name, subject = names[first + j], about[first + j] if about else ""
        item = Item(name, float(means[0][j]), float(means[1][j]), subject)
        items.setdefault(subject or name, item)
        if len(items) == MOST_ITEMS:
            break
    return tuple(items.values())


def item_text(graph: Graph, item: Item) -> str:
    form, unit = (".0%", " in favour") if graph.features and graph.features.votes else (".3g", "")
    return (
        f"{item.about or item.name} ({item.positive:{form}}{unit} against {item.negative:{form}})"
    )


def items_text(graph: Graph, items: Sequence[Item]) -> str:
    return "; ".join(item_text(graph, item) for item in items)


def has_gap(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two sets of positions on an axis have a gap between them, and so form two camps.

    >>> line = np.linspace(-1, 1, 40)
    >>> has_gap(line[:20], line[20:]), has_gap(line[:20], line[20:] + 1)
    (False, True)
    """
    if not len(one) or not len(other):
        return True
    low, high = np.sort([np.median(one), np.median(other)])
    third, positions = (high - low) / 3, np.concatenate([one, other])
    middle = np.count_nonzero((positions >= low + third) & (positions <= high - third))
    return bool(middle <= EMPTY_MIDDLE * min(len(one), len(other)))
