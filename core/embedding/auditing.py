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

NAMED = 3  # how many of the nodes that take a wasted dimension are named
# What to call the takers of several dimensions together.
SEVERAL = {
    Taker.COMPONENT: "small components",
    Taker.HUB: "hubs",
    Taker.TREE: "dangling trees",
    Taker.SPECK: "specks",
    Taker.SPECKS: "specks",
}


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """What an embedding by a spectrum's first vectors wastes and loses. `audit` returns it.

    Attributes
    ----------
    spectrum, dimensions
        The spectrum, and how many of its vectors the embedding uses.
    wasted
        The ranks of the dimensions that sit on a few nodes.
    waste
        For each of those, its `dimension`, its `rank`, its `nodes`, and its `taker`: the kind of
        thing that those nodes are, such as a hub.
    lost
        The real places that these dimensions cannot tell from their surroundings, best first.
    appears
        For each real place, the first dimension that tells it apart; None if no rank here does.
    needs
        For each known attribute, the dimensions that it needs; None if no rank here shows it.
    sentence
        All of that in one sentence.
    separations
        The curves behind `lost`, `appears` and `needs`. The page sets it to None while it waits
        for the places' verdicts, and then nothing is said of losses.

    Examples
    --------
    >>> import eigenlens as el
    >>> report = el.audit(el.spectrum(el.load("twolevel", beads="E2E"), k=5), dimensions=2)
    >>> sorted(report.appears.values())[-1]
    3
    """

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
        has_later_ranks = len(usable_ranks(self.spectrum)) > self.dimensions
        sees_further = has_later_ranks or _has_all_ranks(self.spectrum)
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
        """The table of `to_frame`, as a dict of columns."""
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
        """A pandas table with a row for each wasted dimension, real place and known attribute.

        Its column `dimension` gives the wasted dimension, or the first that tells the place or the
        attribute's classes apart.
        """
        return data_frame(self.columns()).astype({"dimension": "Int64"})

    def takers_of(self, waste: Waste) -> str:
        """The names of the first few nodes that take a dimension, for one entry of `waste`."""
        names = [node_phrase(self.spectrum.graph, node) for node in waste.nodes[:NAMED]]
        return in_a_row(names, total=len(waste.nodes))

    def _losses(self) -> str:
        late = [(at, name) for name, at in self.needs.items() if at and at > self.dimensions]
        # If the sentence reports waste too, it gives the losses in less detail.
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
    Audit
        The `wasted` ranks, the `lost` places, the dimension at which each place `appears`, the
        dimensions that each known attribute `needs`, and all that in a `sentence`.

    Examples
    --------
    Two dimensions tell three beads apart, but not the two modules of the middle one.

    >>> import eigenlens as el
    >>> report = el.audit(el.spectrum(el.load("twolevel", beads="E2E"), k=5), dimensions=2)
    >>> report.wasted, sorted(each.name for each in report.lost)
    ([], ['module 1', 'module 2'])
    """
    dimensions = auditable(result, dimensions)
    known = separations(result, places_of(result) if places is None else _checked(places, result))
    return Audit(result, dimensions, waste_in(result, dimensions), known)


def auditable(result: Spectrum, dimensions: int) -> int:
    """`dimensions` as an int. It raises an `InputError` unless the spectrum can supply them."""
    require_exact(result, "audited")
    if result.near is not None:
        raise InputError("An embedding uses the first ranks, so solve without `near`.", "near")
    remedy = (
        "Ask for fewer." if _has_all_ranks(result) else "Solve for more ranks, with a larger k."
    )
    return checked_dimensions(dimensions, len(usable_ranks(result)), remedy)


def _checked(places: Iterable[Place], result: Spectrum) -> list[Place]:
    """The places as a list, if they are places and the spectrum's graph has their nodes."""
    listed = list(places) if isinstance(places, Iterable) else [places]
    if not all(isinstance(each, Place) and each.members.max() < result.graph.n for each in listed):
        raise InputError("Give places of this spectrum's graph, from places(result).", "places")
    return listed


def _has_all_ranks(result: Spectrum) -> bool:
    """Whether the spectrum has every rank that its graph has."""
    return len(result.values) >= int(np.count_nonzero(result.graph.degrees(result.eps)))


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def _takers(waste: Sequence[Waste]) -> str:
    """What takes the wasted dimensions, in a few words."""
    if len(waste) == 1:
        taker, size = waste[0].taker, counted(len(waste[0].nodes), "node")
        return str(taker) if taker == Taker.HUB else f"{taker} of {size}"
    kinds = Counter(SEVERAL[each.taker] for each in waste)
    alone = {SEVERAL[each.taker]: str(each.taker) for each in waste}
    named = [kind if count > 1 else alone[kind] for kind, count in kinds.most_common()]
    return in_a_row(named if len(named) <= 2 else [named[0], "the like"])
