"""One view of one graph: its settings, its spectrum and the selected eigenvector."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import ParamSpec, Self, TypeVar

import numpy as np

from ..core.errors import InputError
from ..core.explain import with_groups
from ..core.findings.modes import Modes, suggested_band, unmix
from ..core.findings.sentences import is_a_listed_place
from ..core.findings.shapes import HIGH_IPR
from ..core.findings.verdicts import Findings, best_first, judged
from ..core.graph import Graph
from ..core.lazy import cached_property
from ..core.nulls import null_for
from ..core.places import Place, Places
from ..core.places.listing import untested_places
from ..core.places.searching import search
from ..core.places.survey import Asked
from ..core.solving import Solver
from ..core.sources import SOURCES
from ..core.sources.source import Source
from ..core.spectral.eigenpairs import Spectrum
from ..core.spectral.operators import Operator, operator_for
from ..core.sweep.ranges import parse_band
from .state import AUTO_BAND, EPS_LADDER, Page, Query, parse, unpacked
from .storage import Storage
from .storage.archive import Entry
from .storage.cache import Cache
from .storage.digests import file_stamp
from .storage.given import Given
from .storage.keeper import Keeper
from .storage.uploads import Upload
from .storage.warm_solves import is_heavy, solved, stand_in

P = ParamSpec("P")
T = TypeVar("T")
Anchor = tuple[float, int, bool]  # eps, rank and flip

LARGE_GRAPH = 50_000  # nodes; above this the page starts with few ranks
PREVIEWED_ENTRIES = 40_000  # nodes times eigenpairs; smaller solves keep up with a drag
ON_ONE_GROUP = 0.4  # a vector with this share of its mass on one group sits on that group
# The last rank, unless one is chosen. A link omits it then, so these are part of a link's meaning.
USUAL_LAST_RANK, LARGE_LAST_RANK, LEAST_LAST_RANK = 100, 20, 30
RANK_STEP = 10  # a last rank that follows from the number of groups is a multiple of this
SMALL_GRAPH, FEW_GROUPS = 3000, 35  # a graph within both gets a step for every few groups
FEW_GROUPS_A_STEP = 4
MANY_GROUPS_A_STEP = 7.5  # for so many groups that the usual last rank would barely pass them
MOST_GROUPS_PASSED = 150
MOST_SIZE_DIGITS = 9  # in the key of a place


@dataclass(frozen=True)
class Lens:
    """What a panel draws from. It is made anew for each frame, and `storage` outlasts it."""

    source: Source
    page: Page
    storage: Storage
    clustered: bool = False  # give a graph that has no groups its spectral clusters
    anchor: Anchor | None = None
    exported: bool = False  # draw past the zoom too, since a file cannot ask for the rest later
    hurried: bool = False  # a stand-in will do for a spectrum that is not solved yet

    @classmethod
    def of(cls, query: Query, storage: Storage | None = None) -> Self:
        return cls(*parse(query), storage or Storage())

    def changed(self, **settings: object) -> Self:
        return replace(self, page=self.page.model_copy(update=settings))

    def kept(self, function: Callable[P, T], /, *args: P.args, **keywords: P.kwargs) -> T:
        """`function(*args, **keywords)`, computed once and kept for as long as the graph is.

        A costly result for built-in data is kept on disk as well.
        """
        call = partial(function, *args, **keywords)
        return self._keeper.get(call, about=call)

    def has(self, function: Callable[P, T], /, *args: P.args, **keywords: P.kwargs) -> bool:
        """Whether `kept` has this result, in memory or on disk. It neither computes nor waits."""
        call = partial(function, *args, **keywords)
        return self._keeper.has(call, about=call)

    def entry(self, *about: object) -> Entry | None:
        """Where the archive files a result for this graph, given all that the result depends on."""
        return self._keeper.entry(about)

    @cached_property
    def graph(self) -> Graph:
        archive = self.storage.archive
        graph = self.storage.cache.get(self.graph_call, obtain=self._read_or_built_graph)
        if archive.own_data:
            archive.name_by_content(graph)
        archive.offer(archive.entry_of(graph), graph)
        return graph

    @cached_property
    def eps(self) -> float:
        return self.graph.checked_eps(self.page.eps if self.graph.coupled else None)

    @property
    def operator(self) -> Operator:
        """The chosen operator, or else the graph's default."""
        return self.page.operator or operator_for(self.graph).name

    @cached_property
    def k(self) -> int:
        """The chosen last rank, or else one that lies well past the number of groups."""
        if self.page.k is not None:
            return self.page.k
        groups = len(self.graph.partition.names) if self.graph.partition else 0
        if self.graph.n > LARGE_GRAPH:
            return LARGE_LAST_RANK
        if 0 < groups <= FEW_GROUPS and self.graph.n < SMALL_GRAPH:
            return max(LEAST_LAST_RANK, RANK_STEP * math.ceil(groups / FEW_GROUPS_A_STEP))
        if groups <= MOST_GROUPS_PASSED:
            return max(USUAL_LAST_RANK, RANK_STEP * math.ceil(groups / MANY_GROUPS_A_STEP))
        return USUAL_LAST_RANK

    @property
    def heavy(self) -> bool:
        return is_heavy(self.graph, self.k)

    @cached_property
    def spectrum(self) -> Spectrum:
        return self.stand_in or self._keeper.get(*self._solve)

    @cached_property
    def stand_in(self) -> Spectrum | None:
        """What a hurried lens shows while its solve is missing: a preview, or the first ranks."""
        if not self.hurried or self._keeper.has(*self._solve):
            return None
        return stand_in(*self._problem, self.eps)

    def preview_couplings(self) -> list[float]:
        """The couplings to `prepare` for previews along the slider, from coarse to fine."""
        if self.heavy or self.graph.n * (self.k + 1) < PREVIEWED_ENTRIES:
            return []
        cache, owner, problem = self._problem
        return cache.get(problem, owner).anchors(EPS_LADDER[0], EPS_LADDER[-1], self.eps)

    def prepare(self) -> None:
        """Solve at one of the `preview_couplings`, unless the disk has what that would give."""
        couplings = self.preview_couplings()
        if self.eps in couplings:
            stages = {*whole_decades(couplings)}, {*couplings}
            self._keeper.prepare_previews(self._problem[-1], self.eps, stages)

    @property
    def asked(self) -> Asked:
        """How to test against chance."""
        null = self.kept(null_for, self.graph, self.page.chance or None)
        return Asked(null, draws=self.page.draws)

    @property
    def found(self) -> Findings | None:
        """The verdicts, if they are in. They take seconds, so nothing here waits for them."""
        if not self._is_searched:
            return None
        test = self.spectrum, self.kept(search, self.spectrum), self.asked
        return self.kept(judged, *test) if self.has(judged, *test) else None

    @property
    def places(self) -> Places | None:
        """The places, without verdicts until those are in. None until they have been looked for."""
        if (found := self.found) is not None:
            return found.places
        if not self._is_searched:
            return None
        return self.kept(untested_places, self.spectrum, self.kept(search, self.spectrum))

    @property
    def place(self) -> Place | None:
        """The selected place. There is none once a rank is chosen that does not show it."""
        if not self.page.place or self.page.view != "explore" or self.page.unmix:
            return None
        place = place_named(self.places, self.page.place)
        if place is None or self.page.rank is None or (self.exported and not place.ranks):
            return place
        return place if self.page.rank in place.ranks else None

    @cached_property
    def refusals(self) -> list[str]:
        """Why this lens got no verdicts. It is not kept, since the next try may succeed."""
        return []

    @property
    def transition(self) -> int | None:
        """The spectrum's estimate of the transition, unless the verdicts fail to confirm it."""
        rank, found = self.spectrum.transition, self.found
        return rank if found is None or found.confirms(rank) else None

    @cached_property
    def rank(self) -> int:
        """The chosen rank, or the selected place's, or a guess that the verdicts may overrule."""
        result = self.spectrum
        if self.page.rank is not None:
            return min(self.page.rank, len(result.values) - 1)
        if (place := self.place) is not None and place.ranks:
            return place.ranks[0]
        if result.near is not None:
            return int(np.abs(result.values - result.near).argmin())
        guess, found = self._guessed_rank(), self.found
        if found is None:
            return guess
        shown = (p.ranks[0] for p in found.places if p.ranks and p.evidence and p.evidence.beyond)
        beyond = [each for each in best_first(found) if each.verdict.beyond_chance]
        if not beyond:
            return next(shown, self._first_rank)
        best = next((each for each in beyond if each.rank == guess), beyond[0])
        # A finding that is none of the listed places gives way to the best of those.
        stays = best.rank == result.transition or is_a_listed_place(best)
        return best.rank if stays else next(shown, best.rank)

    def _guessed_rank(self) -> int:
        """The transition or, failing that, the first rank that sits on a group."""
        result = self.spectrum
        if result.transition is not None:
            return result.transition
        on_a_group = result.group_mass.max(axis=0, initial=0) >= ON_ONE_GROUP
        on_a_group &= result.ipr * self.graph.n >= HIGH_IPR
        on_a_group[: self._first_rank] = False
        return int(on_a_group.argmax()) if on_a_group.any() else self._first_rank

    @property
    def _first_rank(self) -> int:
        """The first rank worth showing. A signed matrix has no trivial vector to pass over."""
        return min(int(not self.graph.signed), len(self.spectrum.values) - 1)

    @cached_property
    def vector(self) -> np.ndarray:
        return self.basis.vectors[:, self.rank] * (-1 if self.page.flip else 1)

    @cached_property
    def modes(self) -> Modes | None:
        """The modes of the band that Explore unmixes, or None if it unmixes none."""
        if not self.page.unmix or self.page.view != "explore":
            return None
        if self.page.unmix == AUTO_BAND:
            return self.kept(
                unmix, self.spectrum, self.kept(suggested_band, self.spectrum, self.rank)
            )
        first, last = parse_band(self.page.unmix, "unmix") or (0, 0)
        last = max(first, min(last, len(self.spectrum.values) - 1)) if first <= last else -1
        return self.kept(unmix, self.spectrum, range(first, last + 1))

    @property
    def basis(self) -> Spectrum:
        """The spectrum, with any modes in place of their ranks."""
        return self.spectrum if self.modes is None else self.modes.in_place

    def noun(self, rank: int | None = None) -> str:
        """Whether a rank holds a "mode" or a plain "rank"; by default, the selected one."""
        rank = self.rank if rank is None else rank
        return "mode" if self.modes is not None and rank in self.modes.ranks else "rank"

    @cached_property
    def pinned(self) -> Self | None:
        """The lens that the user pinned, to compare this one with. The page calls it A."""
        if not self.page.pin:
            return None
        return replace(self.of(unpacked(self.page.pin), self.storage), exported=self.exported)

    def _read_or_built_graph(self) -> Graph:
        """Only a built-in data set is filed, and only for as long as its files stay the same."""
        archive, entry = self.storage.archive, None
        if self.source.name in SOURCES and archive.folder.capacity:
            stamps = [file_stamp(path) for path in self.source.files()]
            entry = archive.entry((self.source, stamps, self.clustered, self.page.absolute))
        return archive.read_or_compute(entry, self.graph_call)

    @property
    def _is_searched(self) -> bool:
        return self.stand_in is None and self.has(search, self.spectrum)

    @property
    def _solve(self) -> tuple[partial[Spectrum], object]:
        """The call that solves, and what its result depends on."""
        cache, owner, problem = self._problem
        return partial(solved, cache, owner, problem, self.eps), (problem, self.eps)

    @property
    def _problem(self) -> tuple[Cache, partial[Graph], partial[Solver]]:
        """The first arguments of the functions in `warm_solves`."""
        solver = partial(Solver, self.graph, self.k, self.operator, self.page.near)
        return self.storage.cache, self.graph_call, solver

    @cached_property
    def _keeper(self) -> Keeper:
        return Keeper(self.storage.cache, self.storage.archive, self.graph_call, self.graph)

    @cached_property
    def graph_call(self) -> partial[Graph]:
        """The call that builds the graph, under which the cache keeps it and its results."""
        return partial(_graph_of, self.source, self.storage, self.clustered, self.page.absolute)


def whole_decades(couplings: list[float]) -> list[float]:
    """The couplings of the coarse previews, which are prepared first."""
    return [eps for eps in couplings if math.log10(eps).is_integer()]


def place_key(graph: Graph, place: Place) -> str:
    """What a link calls a place: its size and its leading member, which outlast small changes."""
    return f"{len(place.members)}:{graph.ids[place.leaders[0]]}"


def place_named(found: Places | None, key: str) -> Place | None:
    """The place with that name or, for a `place_key`, the one with its node nearest in size."""
    size, _, leader = key.partition(":")
    if not found or not (size.isdecimal() and len(size) <= MOST_SIZE_DIGITS and leader):
        return next((each for each in found or () if each.name.casefold() == key.casefold()), None)
    with suppress(InputError):
        node = found.graph.node(leader)
        holding = (each for each in found if node in each.members)
        return min(holding, key=lambda each: abs(len(each.members) - int(size)), default=None)
    return None


def _graph_of(source: Source, storage: Storage, clustered: bool, absolute: bool) -> Graph:
    if clustered:
        return with_groups(Lens(source, Page(absolute=absolute), storage).graph)
    if absolute:
        return Lens(source, Page(), storage).graph.absolute
    if isinstance(source, Given):
        return source.build(storage.given)
    return source.build(storage.uploads) if isinstance(source, Upload) else source.build()
