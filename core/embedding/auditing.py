"""What a spectrum's first dimensions waste, and what they lose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..counting import counted
from ..errors import InputError
from ..phrasing import in_a_row, node_phrase
from ..places import Place
from ..places import places as places_of
from ..places.place import standing
from ..spectral.eigenpairs import Spectrum, require_exact
from ..tables import Columns, data_frame
from .losses import Separations, separations
from .waste import Taker, Waste, checked_dimensions, usable_ranks, waste_in

if TYPE_CHECKING:
    import pandas as pd

NAMED = 3  # nodes of a wasted dimension
SEVERAL = {
    Taker.COMPONENT: "small components",
    Taker.HUB: "hubs",
    Taker.TREE: "dangling trees",
    Taker.SPECK: "specks",
    Taker.SPECKS: "specks",
}


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """`separations` is None until the places have verdicts; nothing is said of losses till then."""

    spectrum: Spectrum
    dimensions: int
    waste: tuple[Waste, ...]
    separations: Separations | None

    @property
    def wasted(self) -> list[int]:
        """The ranks of the wasted dimensions."""
        return [each.rank for each in self.waste]

    @property
    def appears(self) -> dict[Place, int | None]:
        """For each real place, best first, the dimension at which it is first told apart."""
        if (known := self.separations) is None:
            return {}
        return {place: known.appears(place) for place in sorted(known.places, key=standing)}

    @property
    def lost(self) -> list[Place]:
        """The real places that these dimensions cannot tell from their surroundings, best first."""
        return [place for place, at in self.appears.items() if at is None or at > self.dimensions]

    @property
    def needs(self) -> dict[str, int | None]:
        """For each known attribute, the dimensions that it needs; None if no rank here shows it."""
        known = self.separations
        return {} if known is None else {name: known.needs(name) for name in known.attributes}

    @property
    def sentence(self) -> str:
        """The whole audit in one sentence."""
        one, losses = self.dimensions == 1, self._losses()
        size = counted(self.dimensions, "dimension")
        loses = "loses" if one else "lose"
        sees_further = len(usable_ranks(self.spectrum)) > self.dimensions or _is_whole(
            self.spectrum
        )
        nothing = "nothing" if sees_further else "nothing that these ranks show"
        if self.waste:
            count = len(self.waste)
            share = "The one dimension is" if one else f"{count} of {size} {_are(count)}"
            said = f"{share} wasted on {_takers(self.waste)}"
            if self.separations is None:
                return f"{said}."
            return f"{said}, and the embedding loses {losses or nothing}."
        said = f"{size} {'wastes' if one else 'waste'} nothing"
        if self.separations is None:
            return f"{said}."
        return f"{said}, but {loses} {losses}." if losses else f"{said} and {loses} {nothing}."

    def columns(self) -> Columns:
        """A row for each wasted dimension, each real place and each known attribute."""
        graph, lost = self.spectrum.graph, set(self.lost)
        rows: list[tuple[str, int | None, int | None, str]] = [
            ("wasted", each.dimension, len(each.nodes), f"{each.taker}: {self.takers_of(each)}")
            for each in self.waste
        ]
        for name, at in self.needs.items():
            state = "absent" if at is None else "lost" if at > self.dimensions else "held"
            rows.append((f"{state} attribute", at, graph.n, name))
        for place, at in sorted(self.appears.items(), key=lambda item: item[0] not in lost):
            state = "lost" if place in lost else "held"
            rows.append((f"{state} place", at, len(place.members), place.name))
        names = ("what", "dimension", "nodes", "name")
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}

    def to_frame(self) -> "pd.DataFrame":
        """The `columns`. `dimension` is the wasted one, or the first that holds the row."""
        return data_frame(self.columns()).astype({"dimension": "Int64"})

    def takers_of(self, waste: Waste) -> str:
        """The first few nodes that take a dimension, by name."""
        names = [node_phrase(self.spectrum.graph, node) for node in waste.nodes[:NAMED]]
        return in_a_row(names, total=len(waste.nodes))

    def _losses(self) -> str:
        late = [(at, name) for name, at in self.needs.items() if at and at > self.dimensions]
        # With waste to tell of too, the sentence has room for less.
        parts = [
            name if self.waste else f"{name} (which needs {at} dimensions)"
            for at, name in sorted(late)[:2]
        ]
        lost, real = self.lost, len(self.appears)
        if len(lost) == 1:
            parts.append("one real place" + ("" if parts or self.waste else f", {lost[0].name}"))
        elif lost:
            share = f"all {real:,}" if len(lost) == real > 2 else f"{len(lost):,} of {real:,}"
            example = "" if parts or self.waste else f", such as {lost[0].name}"
            parts.append(f"{share} real places{example}")
        return in_a_row(parts)

    def __repr__(self) -> str:
        return f"<Audit: {self.sentence}>"


def audit(result: Spectrum, dimensions: int = 10, places: Iterable[Place] | None = None) -> Audit:
    """Check the embedding that a spectrum's first vectors give, without a trivial rank 0.

    A dimension is *wasted* if fewer than `n / (8 dimensions)` nodes take part in it. A place that
    is beyond chance is *lost* if these dimensions cannot tell it from its surroundings.

    Parameters
    ----------
    result
        The spectrum. Its later ranks show what is lost and where it appears, so solve for several
        times as many ranks as there are dimensions.
    dimensions
        How many vectors the embedding uses.
    places
        The places to look for; by default `places(result)`, which is the slow part.

    Returns
    -------
    An `Audit`, with the `wasted` ranks, the `lost` places, the dimension at which each place
    `appears`, the dimensions that each known attribute `needs`, and all that in a `sentence`.

    >>> from eigenlens.core import load, spectrum
    >>> report = audit(spectrum(load("twolevel", beads="E2E"), k=5), dimensions=2)
    >>> report.wasted, sorted(each.name for each in report.lost)
    ([], ['module 1', 'module 2'])
    """
    dimensions = auditable(result, dimensions)
    known = separations(result, places_of(result) if places is None else places)
    return Audit(result, dimensions, waste_in(result, dimensions), known)


def auditable(result: Spectrum, dimensions: int) -> int:
    """The dimensions, if this spectrum has them as its first, exact vectors; else a refusal."""
    if not isinstance(result, Spectrum):
        raise InputError("An audit is of a spectrum: pass spectrum(graph).")
    require_exact(result, "audited")
    if result.near is not None:
        raise InputError("An embedding uses the first ranks, so solve without `near`.", "near")
    remedy = "Ask for fewer." if _is_whole(result) else "Solve for more ranks, with a larger k."
    return checked_dimensions(dimensions, len(usable_ranks(result)), remedy)


def _is_whole(result: Spectrum) -> bool:
    return len(result.values) >= int(np.count_nonzero(result.graph.degrees(result.eps)))


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def _takers(waste: Sequence[Waste]) -> str:
    if len(waste) == 1:
        taker, size = waste[0].taker, counted(len(waste[0].nodes), "node")
        return str(taker) if taker == Taker.HUB else f"{taker} of {size}"
    kinds = Counter(SEVERAL[each.taker] for each in waste)
    alone = {SEVERAL[each.taker]: str(each.taker) for each in waste}
    named = [kind if count > 1 else alone[kind] for kind, count in kinds.most_common()]
    return in_a_row(named if len(named) <= 2 else [named[0], "the like"])
