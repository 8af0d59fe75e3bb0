"""Which ranks are localized, which places they are, and whether that is real."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from ..arguments import checked_whole
from ..counting import counted
from ..errors import InputError
from ..nulls import Null
from ..places import Evidence, Place, Places, Verdict
from ..places.contrasts import Item, items_text, separating_items
from ..places.listing import LISTED, tested_places
from ..places.searching import Search, search
from ..places.survey import Asked, Survey
from ..places.survival import SURVIVES
from ..places.trials import TESTING
from ..processes import Crew
from ..progress import report, watched_as
from ..solvers.threads import one_numpy_thread, one_thread_pool
from ..spectral.eigenpairs import Spectrum, require_exact
from ..tables import data_frame, findings_table
from .attribution import Attribution, attributions
from .causes import Cause, cause_of
from .hosts import block_of, host_overlap
from .meaning import is_two_sided
from .phrases import place
from .shapes import Shape, shape
from .stability import stability

if TYPE_CHECKING:
    import pandas as pd

MOST_PARTS, LEAST_PART = 4, 0.08  # A rank lists at most so many parts, of at least such a share.


@dataclass(frozen=True)
class Part:
    """A place that a rank sets apart from its surroundings."""

    place: Place
    share: float  # This is the rank's squared cosine with the place's contrast.
    sign: int  # This is 1 if the rank is higher on the place than around it, and otherwise -1.


@dataclass(frozen=True, eq=False, repr=False)
class Finding(Shape):
    """A localized rank. It has the attributes of its `Shape`, and these.

    Attributes
    ----------
    verdict, evidence
        The `Verdict`, and the `Evidence` for it.
    stability
        Its overlap with itself after the data is resampled, or None if it is not beyond chance.
    host_overlap
        How well the host alone, cut out of the graph, reproduces the vector, from 0 to 1.
    cause
        The `Cause` of its localization.
    items, separated_by
        The roll calls or features that most separate its two sides, and the same in words.
    parts
        The listed places that it is made of, the largest share first.
    place
        Where its host lies, in a few words.
    """

    verdict: Verdict
    evidence: Evidence
    stability: float | None
    host_overlap: float
    cause: Cause
    items: tuple[Item, ...]
    parts: tuple[Part, ...]
    place: str
    separated_by: str

    def __repr__(self) -> str:
        size = counted(len(self.members), "node")
        return f"<Finding: rank {self.rank}, {self.verdict}, {self.cause} of {size}>"


class Findings(list[Finding]):
    """The findings of one spectrum, with its `places`.

    `parts` gives the places that each rank is made of, whether it is localized or not.
    """

    def __init__(
        self, found: Iterable[Finding], places: Places, parts: tuple[tuple[Part, ...], ...]
    ) -> None:
        super().__init__(found)
        self.graph, self.places, self.parts = places.graph, places, parts

    def only(self, found: Iterable[Finding]) -> "Findings":
        """A selection of these findings, with the same places."""
        return Findings(found, self.places, self.parts)

    def confirms(self, rank: int | None) -> bool:
        """Whether this rank, such as the transition, is localized beyond chance."""
        return any(each.rank == rank and each.verdict.beyond_chance for each in self)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each finding."""
        return data_frame(findings_table(self, self.graph))

    @property
    def nbytes(self) -> int:
        return self.places.nbytes + sum(each.members.nbytes + 2000 for each in self)

    def __repr__(self) -> str:
        lines = [f"\n  rank {f.rank}: {f.verdict}, {f.cause}; on {f.place}" for f in self]
        more = f"\n  and {len(self) - LISTED:,} more" * (len(self) > LISTED)
        return f"<Findings: {len(self):,} localized{''.join(lines[:LISTED])}{more}>"


# One rank's verdict depends on all the others, so a loop over ranks would repeat the whole test.
_latest: WeakKeyDictionary[Spectrum, Findings] = WeakKeyDictionary()


def findings(
    result: Spectrum,
    ranks: Iterable[int] | None = None,
    seed: int = 0,
    *,
    null: str | type[Null] | None = None,
    alpha: float = 0.05,
    draws: int | None = None,
) -> Findings:
    """The localized ranks, each with the places that it is made of, and a verdict.

    Parameters
    ----------
    result
        The spectrum.
    ranks
        The ranks to return; by default, all. A rank's finding does not depend on this choice.
    seed, null, alpha, draws
        The seed of the surrogates, the null, the false discovery rate, and the most surrogates to
        draw for one test. They mean the same as for `places`.

    Returns
    -------
    Findings
        A list of `Finding`, in rank order. `to_frame()` gives a table, and `.places` is what
        `places` would return.

    Examples
    --------
    >>> import eigenlens as el
    >>> result = el.spectrum(el.load("twolevel"), k=20)
    >>> [f.rank for f in el.findings(result) if f.verdict == "real"]
    [5, 6, 7, 8, 9]
    """
    require_exact(result, "judged")
    last = len(result.values) - 1
    if not isinstance(ranks, Iterable | None):
        raise InputError(f"Give the ranks as a list, such as [{ranks!r:.40}].", "rank")
    given = range(last + 1) if ranks is None else ranks
    wanted = {checked_whole(rank, "rank", 0, last) for rank in given}
    asked = Asked.checked(result.graph, null, alpha, seed, draws)
    if (found := _latest.get(result)) is None or found.places.asked != asked:
        found = _latest[result] = judged(result, search(result), asked)
    return found.only(each for each in found if each.rank in wanted)


@one_thread_pool()
@one_numpy_thread()
def judged(result: Spectrum, found: Search, asked: Asked) -> Findings:
    """All the findings, from a search that has been made already."""
    with Crew() as crew:
        with watched_as(TESTING, 0, 3):
            survey = Survey(result, found, asked, crew)
        with watched_as(TESTING, 1, 3):
            places, place_of = tested_places(result, survey)
            traced = attributions(result, survey)
    listed = [site in place_of for site in survey.sites]
    own = [place_of[site] for site in survey.sites if site in place_of]
    parts = tuple(_parts(own, cosines) for cosines in traced.cosines[listed].T)
    with watched_as(TESTING, 2, 3):
        made = [
            _finding(result, rank, each, parts[rank]) for rank, each in traced.localized.items()
        ]
    return Findings(made, places, parts)


def best_first(found: Iterable[Finding]) -> list[Finding]:
    """Sort by verdict. Within one, mixtures come last, and steady, self-contained ranks first."""

    def key(each: Finding) -> tuple[int, bool, float, int]:
        clarity = each.host_overlap * (1 if each.stability is None else each.stability)
        return (
            list(Verdict).index(each.verdict),
            each.cause == Cause.MIXTURE,
            -round(clarity, 1),
            each.rank,
        )

    ordered = sorted(found, key=key)
    return found.only(ordered) if isinstance(found, Findings) else ordered


def _parts(places: list[Place], cosines: np.ndarray) -> tuple[Part, ...]:
    largest = np.argsort(-(cosines**2).round(9), kind="stable")[:MOST_PARTS]
    return tuple(
        Part(places[each], float(cosines[each] ** 2), int(np.sign(cosines[each])))
        for each in largest
        if cosines[each] ** 2 >= LEAST_PART
    )


def _finding(result: Spectrum, rank: int, tested: Attribution, parts: tuple[Part, ...]) -> Finding:
    report(TESTING, rank / len(result.values))
    seen, vector, evidence = shape(result, rank), result.vectors[:, rank], tested.evidence
    block = block_of(result.graph, seen.members, result.eps)
    kept = stability(tested.root.trial, vector, seen.members) if evidence.beyond else None
    items = _items(result, vector, seen.members, tested.surroundings)
    return Finding(
        **vars(seen),
        verdict=evidence.verdict(survives=kept is None or kept >= SURVIVES),
        evidence=evidence,
        stability=kept,
        host_overlap=host_overlap(result, rank, seen.members, block),
        cause=cause_of(result, seen, block),
        items=items,
        parts=parts,
        place=place(result.graph, seen),
        separated_by=items_text(result.graph, items),
    )


def _items(
    result: Spectrum, vector: np.ndarray, host: np.ndarray, surroundings: np.ndarray
) -> tuple[Item, ...]:
    """What divides the host's two sides or, if it has one, the host from its surroundings."""
    if result.graph.features is None:
        return ()
    host = host[np.isin(host, surroundings)]
    if is_two_sided(vector[host]):
        return separating_items(result.graph, host[vector[host] > 0], host[vector[host] < 0])
    return separating_items(result.graph, host, surroundings[~np.isin(surroundings, host)])
