"""A lens whose frames do not depend on what the server happens to have computed before."""

from dataclasses import dataclass, fields, replace
from typing import Self

from ...core.findings.verdicts import Findings
from ...core.places import Places
from ..lens import Lens
from ..page.frames import completed
from ..results.judgement import look_for_places
from ..views.view import Panel


@dataclass(frozen=True)
class ExportedLens(Lens):
    """The live page shows verdicts and places wherever it has them, which is at the couplings that
    somebody has visited. An export shows them at the couplings named here, and at no others.

    Where a field is None, the lens behaves as the live page's does.
    """

    judged_at: tuple[float, ...] | None = None
    searched_at: tuple[float, ...] | None = None  # where places are found, if a panel asks

    @classmethod
    def like(cls, lens: Lens, judged_at: tuple[float, ...], searched_at: tuple[float, ...]) -> Self:
        own = {each.name: getattr(lens, each.name) for each in fields(Lens)}
        return replace(cls(**own), exported=True, judged_at=judged_at, searched_at=searched_at)

    @property
    def found(self) -> Findings | None:
        return super().found if self.judged_at is None or self.eps in self.judged_at else None

    @property
    def places(self) -> Places | None:
        if self.searched_at is not None:
            if self.eps not in self.searched_at:
                return None
            look_for_places(self)
        return super().places


def finish(panel: Panel, lens: Lens, scanning: bool = True) -> None:
    """Do all of a panel's gradual work; without `scanning`, all but the scan of the spectrum.

    An exported lens looks for places by itself, and only when a panel asks for them.
    """
    looks_itself = isinstance(lens, ExportedLens) and panel.sharpen is look_for_places
    completed(panel, lens, sharpened=scanning and not looks_itself)
