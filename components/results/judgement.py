"""The verdicts on a lens's spectrum. They take seconds, so frames use them only once they exist."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.errors import InputError
from ...core.findings import Finding, Findings, Shape, shape
from ...core.findings.sentences import description, extent, mode_description
from ...core.findings.verdicts import judged
from ...core.places.searching import search
from ...core.places.telling import place_headline
from ...core.spectral.eigenpairs import Preview
from ..lens import Lens

PENDING = "verdicts pending"


@dataclass(frozen=True)
class Judgement:
    """`found` holds the localized ranks, or `status` says why there are none to show."""

    found: Sequence[Finding] = ()
    status: str = ""

    def of(self, rank: int) -> Finding | None:
        return next((each for each in self.found if each.rank == rank), None)


def look_for_places(lens: Lens) -> bool:
    """Find the places, which is far quicker than testing them.

    This is a panel's `sharpen`, so it returns whether work is left, which is never so.
    """
    lens.kept(search, lens.spectrum)
    return False


def tested(lens: Lens) -> Findings:
    """The findings with their places. This waits for the test, and raises what stops it."""
    return lens.kept(judged, lens.spectrum, lens.kept(search, lens.spectrum), lens.asked)


def judge(lens: Lens) -> Judgement:
    """Test the findings, or wait for that. If that is refused, the status says why."""
    try:
        tested(lens)
    except InputError as error:
        lens.refusals.append(str(error))
    return judgement(lens)


def judgement(lens: Lens) -> Judgement:
    """The verdicts if they are in, or else why they are not. It does not wait for them."""
    if (found := lens.found) is not None:
        return Judgement(found)
    if lens.refusals:
        return Judgement(status=f"no verdicts: {lens.refusals[-1]}")
    return Judgement(status="not tested at this coupling" if lens.exported else PENDING)


def selected_finding(lens: Lens) -> Finding | None:
    return judgement(lens).of(lens.rank) if lens.noun() == "rank" else None


def selected(lens: Lens) -> Shape:
    """The selected vector's `Finding` if the verdicts hold one, and otherwise its shape."""
    return selected_finding(lens) or lens.kept(shape, lens.basis, lens.rank)


def headline(lens: Lens) -> str:
    if lens.modes is not None and lens.noun() == "mode":
        return mode_description(lens.modes, selected(lens))
    if isinstance(lens.spectrum, Preview):
        return extent(lens.spectrum, lens.rank)
    if (place := lens.place) is not None:
        return place_headline(place)
    if (found := lens.found) is None:
        return description(lens.spectrum, selected(lens))
    return description(lens.spectrum, selected(lens), judged=True, parts=found.parts[lens.rank])
