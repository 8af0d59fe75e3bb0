"""The benchmark of Lancichinetti, Fortunato and Radicchi, with overlapping communities.

Degrees and community sizes follow power laws. A share `mixing` of each node's edges goes to nodes
with which it shares no community. The edges inside are wired first, and those outside are counted
from what was achieved, so the mixing holds even where a community is too small for a node's degree.
"""

from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..progress import report
from ..settings import setting
from .networks import unweighted
from .source import Preset, Source

MIXING_TOLERANCE = 0.02
REWIRING_ROUNDS = 30
DEGREE_STEPS = 2000  # the power law is drawn from a grid of so many values
MAX_EDGES = 5_000_000


class Lfr(Source):
    name = "lfr"
    title = "LFR benchmark"
    credit = "Model: Lancichinetti, Fortunato and Radicchi; overlap by Lancichinetti and Fortunato"
    presets: ClassVar[Mapping[str, Preset]] = {
        "mu-0.5": Preset("Mixing 0.5", {}),
        "mu-0.6": Preset("Mixing 0.6", {"mixing": 0.6}),
        "overlapping": Preset(
            "Overlapping, mixing 0.3",
            {"mixing": 0.3, "overlap": 0.5, "seed": 3},  # 47 communities
        ),
    }

    nodes: int = setting(1000, "Nodes", 50, 1_000_000, slider=(200, 5000, 100))
    mixing: float = setting(0.5, "Mixing, mu", 0, 0.9)
    overlap: float = setting(0.0, "Share of nodes in two communities", 0, 1)
    degree: int = setting(20, "Mean degree", 3, 500, slider=(5, 40, 1))
    max_degree: int = setting(50, "Largest degree", 3, 5000, slider=(20, 100, 1))
    min_size: int = setting(20, "Smallest community", 3, 100_000, slider=(10, 100, 1))
    max_size: int = setting(50, "Largest community", 3, 100_000, slider=(20, 200, 1))
    degree_exponent: float = setting(2.0, "Exponent of degrees", 1, 3)
    size_exponent: float = setting(1.0, "Exponent of sizes", 0, 3)
    seed: int = setting(0, "Random seed", 0, 2**32, slider=(0, 100, 1))

    def build(self) -> Graph:
        self._require_consistent()
        rng = np.random.default_rng(self.seed)
        n, doubled = self.nodes, round(self.overlap * self.nodes)
        # A seat is one node's place in one community; node i has seat i, and perhaps seat n + i.
        node = np.concatenate([np.arange(n), np.arange(doubled)])
        wanted = ((1 - self.mixing) * self._degrees(rng) / np.bincount(node))[node]
        sizes = self._sizes(len(node), rng)
        home = _seat(wanted, sizes, doubled, rng)

        # Number the nodes by their first community, so that plots show the blocks.
        number = np.argsort(np.argsort(home[:n], kind="stable"))
        node = number[node]
        homes = np.empty((2, n), np.int64)
        homes[:, node[:n]] = home[:n]
        homes[1, node[n:]] = home[n:]

        wanted = np.minimum(wanted, sizes[home] - 1)
        stubs = _rounded(wanted, rng)
        inside = _wire(node.repeat(stubs), home.repeat(stubs), np.equal, rng)
        leaving = inside.size * self.mixing / (1 - self.mixing)
        ends = np.arange(n).repeat(
            _rounded(np.bincount(node, wanted / wanted.sum()) * leaving, rng)
        )
        outside = _wire(
            ends,
            np.zeros_like(ends),
            lambda a, b: (homes[:, None, a] == homes[None, :, b]).any(axis=(0, 1)),
            rng,
        )
        measured = len(outside) / max(len(inside) + len(outside), 1)
        if abs(measured - self.mixing) > MIXING_TOLERANCE:
            raise InputError(
                f"The mixing reaches only {measured:.2f}: too few nodes lie outside a community. "
                "Use more nodes, smaller communities or a lower degree.",
                "mixing",
            )
        by_home = np.lexsort((node, home))
        return Graph.from_matrix(
            unweighted(np.vstack([inside, outside]), n),
            groups=None if doubled else [f"community {c + 1}" for c in homes[0]],
            notes=[f"{len(sizes):,} communities; the measured mixing is {measured:.3f}."],
            communities=tuple(np.split(node[by_home], np.cumsum(sizes)[:-1])),
            group_noun="community",
        )

    def _require_consistent(self) -> None:
        if self.max_degree < self.degree:
            raise InputError("The largest degree must be at least the mean degree.", "max_degree")
        if self.max_size < self.min_size:
            raise InputError("The largest community must be at least the smallest.", "max_size")
        if 2 * self.max_size > self.nodes:
            raise InputError("A community may hold at most half of the nodes.", "max_size")
        limits.require_within(self.nodes * self.degree / 2, MAX_EDGES, "edges", "nodes")

    def _degrees(self, rng: np.random.Generator) -> np.ndarray:
        """Degrees from a power law that ends at the largest and starts where it gives the mean."""
        values = np.geomspace(1, self.max_degree, DEGREE_STEPS)[::-1]
        mass = values ** (1 - self.degree_exponent)  # the grid's spacing grows with the value
        count = max(1, np.count_nonzero(np.cumsum(mass * values) / np.cumsum(mass) >= self.degree))
        return rng.choice(values[:count], self.nodes, p=mass[:count] / mass[:count].sum())

    def _sizes(self, seats: int, rng: np.random.Generator) -> np.ndarray:
        """Community sizes that add up to `seats`, largest first."""
        values = np.arange(self.min_size, self.max_size + 1)
        mass = values**-self.size_exponent
        sizes = rng.choice(values, seats // self.min_size + 1, p=mass / mass.sum())
        count = np.searchsorted(np.cumsum(sizes), seats) + 1
        if count * self.min_size > seats:
            count -= 1
        sizes = sizes[:count]
        while gap := seats - sizes.sum():
            room = np.flatnonzero(sizes < self.max_size if gap > 0 else sizes > self.min_size)
            if len(room) == 0:
                raise InputError("No such sizes add up to the nodes; widen the range.", "max_size")
            sizes[rng.permutation(room)[: abs(gap)]] += np.sign(gap)
        return np.sort(sizes)[::-1]


def _seat(
    wanted: np.ndarray, sizes: np.ndarray, doubled: int, rng: np.random.Generator
) -> np.ndarray:
    """A community for each seat, drawn from those large enough for the seat's edges if any are.

    The two seats of one node end up in different communities.
    """
    places = np.arange(len(sizes)).repeat(sizes)
    home = np.empty(len(wanted), np.int64)
    needs, taken = np.ceil(wanted), 0
    for need in np.unique(needs)[::-1]:
        report("Seating nodes")
        seats = np.flatnonzero(needs == need)
        rng.shuffle(places[taken : max(sizes[sizes > need].sum(), taken + len(seats))])
        home[seats] = places[taken : taken + len(seats)]
        taken += len(seats)

    n = len(home) - doubled
    partner = np.concatenate([np.arange(n, len(home)), np.arange(doubled, n), np.arange(doubled)])
    for seat in np.flatnonzero(home[:doubled] == home[n:]):
        # No community holds over half of the nodes, so a seat to trade with is soon found.
        while home[seat] == home[partner[seat]]:
            other = rng.integers(len(home))
            if home[seat] not in (home[other], home[partner[other]]):
                home[[seat, other]] = home[[other, seat]]
    return home


def _rounded(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Round each value up or down at random, keeping the sum to within one."""
    return np.diff(np.floor(np.cumsum(values) + rng.random()), prepend=0).astype(np.int64)


def _wire(
    ends: np.ndarray,
    pools: np.ndarray,
    forbidden: Callable[[np.ndarray, np.ndarray], np.ndarray],
    rng: np.random.Generator,
) -> np.ndarray:
    """Pair the edge ends at random within each pool, without repeats. Returns edges, (m, 2).

    A bad edge trades ends with a random edge of its pool if that makes both good. Those that are
    still bad after some rounds are dropped.
    """
    order = np.argsort(pools + rng.random(len(pools)) / 2)
    ends, pools = ends[order], pools[order]
    paired = np.ones(len(ends), bool)
    counts = np.bincount(pools)
    paired[np.cumsum(counts)[counts % 2 == 1] - 1] = False
    edges, pools = ends[paired].reshape(-1, 2), pools[paired][::2]
    counts //= 2
    starts = np.cumsum(counts) - counts

    def keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.minimum(a, b) << 32 | np.maximum(a, b)

    known, first = np.unique(keys(*edges.T), return_index=True)
    good = np.zeros(len(edges), bool)
    good[first] = True
    good &= ~forbidden(*edges.T)
    for done in range(REWIRING_ROUNDS):
        report("Wiring edges", done / REWIRING_ROUNDS)
        bad = np.flatnonzero(~good)
        if len(bad) == 0:
            break
        other = starts[pools[bad]] + rng.integers(counts[pools[bad]])
        side = rng.integers(2, size=len(bad))
        a, b = edges[bad].T, np.array([edges[other, side], edges[other, 1 - side]])
        new = keys(a, b)
        exists = known[np.searchsorted(known, new).clip(max=len(known) - 1)] == new
        fine = ~(exists | forbidden(a.ravel(), b.ravel()).reshape(2, -1)).any(axis=0)
        # Two trades may not use the same old edge, or make the same new one.
        for claimed in (np.array([bad, other]), new):
            _, which, claims = np.unique(claimed[:, fine], return_inverse=True, return_counts=True)
            fine[fine] = (claims[which].reshape(2, -1) == 1).all(axis=0)
        for row, traded in enumerate((bad[fine], other[fine])):
            edges[traded] = np.column_stack([a[row, fine], b[row, fine]])
            good[traded] = True
        # Edges that were traded away stay among the known ones, which only forgoes a few trades.
        known = np.sort(np.concatenate([known, new[:, fine].ravel()]), kind="stable")
    return edges[good]
