"""The pairs of all components in one order, with their eigenspaces."""

import numpy as np

from .connected_components import Found
from .rayleigh_ritz import RESOLUTION, VALUE_ERROR, remoteness


def eigenspaces(values: np.ndarray, unit: float) -> np.ndarray:
    """A number for each of some descending values. Those within the resolution share a number."""
    return np.append(0, np.cumsum(-np.diff(values) / unit > RESOLUTION))


class Ranking:
    """The `shown` most wanted of the components' pairs, in rank order.

    If more values may yet be found at or under a `floor`, the ranking ends above it. It is
    `in_doubt` if two values are so close that only an exacting solve can tell whether they are one.
    """

    def __init__(
        self,
        found: list[Found],
        shown: int,
        near: float | None,
        unit: float,
        floor: float | None = None,
    ) -> None:
        self.found, self.near = found, near
        values = np.concatenate([part.values.ravel() for part in found])
        order = np.argsort(-values, kind="stable")
        values = values[order]
        gaps = -np.diff(values) / unit
        spaces = eigenspaces(values, unit)
        # A component is solved without regard to the values of others, however close they lie.
        close = (gaps > RESOLUTION / 10) & (gaps < RESOLUTION + 2 * VALUE_ERROR)
        self.in_doubt = len(found) > 1 and close.any()
        # Within an eigenspace rounding must not set the order: larger components come first.
        order = order[np.lexsort((order, spaces))]
        shown = min(
            shown, len(values) if floor is None else np.sum(spaces < spaces[values == floor][0])
        )
        sizes = np.bincount(spaces)
        self.keys = remoteness(values[np.cumsum(sizes) - sizes], near)[spaces]
        self.blur = 2 * VALUE_ERROR * unit
        self.ranks = np.sort(np.argsort(self.keys, kind="stable")[:shown])
        self.chosen, self.values = order[self.ranks], values[self.ranks]
        self.eigenspace = spaces[self.ranks] - spaces[self.ranks[:1]]
        self.repeated = sizes[spaces[self.ranks]] > 1

    def may_lack_a_copy(self, count: int) -> bool:
        """Whether a copy of a window's farthest eigenvalue may have been left unsolved.

        That happens if the spare pairs all lie at the same distance on the other side of `near`.
        """
        if self.near is None or self.repeated.all() or count > len(self.keys):
            return False
        farthest = self.keys[self.ranks][~self.repeated].max()
        return bool(np.sort(self.keys)[count - 1] <= farthest + self.blur)

    def shared_spaces(self) -> list[np.ndarray]:
        """The sets of ranks that have both an eigenvalue and a component in common."""
        counts = [len(row) for part in self.found for row in part.values]
        component = np.searchsorted(np.cumsum(counts), self.chosen, side="right")
        _, space, sizes = np.unique(
            self.eigenspace * len(counts) + component, return_inverse=True, return_counts=True
        )
        return [np.flatnonzero(space == each) for each in np.flatnonzero(sizes > 1)]

    def vectors(self, n: int) -> np.ndarray:
        """The ranked vectors on all n nodes, each zero outside its component."""
        if self.found[0].nodes.shape == (1, n):
            return self.found[0].vectors[0].take(self.chosen, axis=1)
        vectors = np.zeros((n, len(self.chosen)))
        first = 0
        for part in self.found:
            (ranks,) = np.nonzero((first <= self.chosen) & (self.chosen < first + part.values.size))
            which, pair = np.divmod(self.chosen[ranks] - first, part.values.shape[1])
            vectors[part.nodes[which], ranks[:, None]] = part.vectors[which, :, pair]
            first += part.values.size
        return vectors
