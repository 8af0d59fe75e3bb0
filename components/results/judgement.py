"""The verdicts on a lens's spectrum. They take seconds, so frames use them only once they exist."""

from dataclasses import dataclass

from ...core.errors import InputError
from ...core.findings import Finding, Shape, findings, shape
from ...core.findings.sentences import description, extent, mode_description
from ...core.spectral.eigenpairs import Preview, Spectrum
from ..lens import Lens

PENDING = "verdicts pending"


@dataclass(frozen=True)
class Judgement:
    """`found` holds the localized ranks, or `status` says why there are none to show."""

    found: tuple[Finding, ...] = ()
    status: str = ""

    def of(self, rank: int) -> Finding | None:
        return next((each for each in self.found if each.rank == rank), None)


def judge(lens: Lens) -> Judgement:
    """Test the findings, or wait for that."""
    return lens.kept(_judgement, lens.spectrum)


def judgement(lens: Lens) -> Judgement:
    """What is known now."""
    if lens.has(_judgement, lens.spectrum):
        return judge(lens)
    return Judgement(status="not tested at this coupling" if lens.exported else PENDING)


def selected_finding(lens: Lens) -> Finding | None:
    return judgement(lens).of(lens.rank) if lens.noun() == "rank" else None


def selected(lens: Lens) -> Shape:
    """The selected vector's `Finding`, if it is known to be one; else its shape."""
    return selected_finding(lens) or lens.kept(shape, lens.basis, lens.rank)


def headline(lens: Lens) -> str:
    if lens.modes is not None and lens.noun() == "mode":
        return mode_description(lens.modes, selected(lens))
    if isinstance(lens.spectrum, Preview):
        return extent(lens.spectrum, lens.rank)
    return description(lens.spectrum, selected(lens), judged=not judgement(lens).status)


def _judgement(result: Spectrum) -> Judgement:
    try:
        return Judgement(tuple(findings(result)))
    except InputError as error:
        return Judgement(status=f"no verdicts: {error}")
