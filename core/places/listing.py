"""The short, nested list of the places in a graph."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..graph import Graph
from ..lazy import cached_property
from ..nulls import Null
from ..phrasing import layer_phrase
from ..processes import Crew
from ..progress import report
from ..solvers.threads import one_numpy_thread, one_thread_pool
from ..spectral.eigenpairs import Spectrum, require_exact
from ..tables import data_frame, places_table
from .borders import Borders, borders
from .contrasts import has_gap, items_text, separating_items
from .evidence import NEAR_MISS
from .known_classes import known_classes
from .naming import Title, person, title_of
from .place import Place, standing
from .searching import LEADING_TURNOUT, Search, search, turnout
from .shares import cosines
from .shortlist import parents_of, shortlist
from .survey import Asked, Site, Survey, sites_of
from .survival import SURVIVES, attachment, members_kept
from .timeline import Thread, threads

if TYPE_CHECKING:
    import pandas as pd

LISTED = 20  # A repr shows at most this many.
# A place's `ranks` are at most MOST_RANKS. Each holds at least LEAST_SHARE of its contrast, and at
# least SHARE_OF_BEST of what the best rank holds.
MOST_RANKS, LEAST_SHARE, SHARE_OF_BEST = 5, 0.03, 0.25
SMALL_PLACE = 12  # A place of this many nodes has half the merit of a large one that is as tight.
FEWEST_UNTESTED_RUNGS = 2  # A set found on fewer rungs is not shown until it has been tested.


class Places(list[Place]):
    """The places of one spectrum, best first. Each is followed by those inside it.

    It is a list of `Place`. `asked` holds the settings of the test, and is None for untested
    places. `borders` says how well the places match the graph's known groups, where there are any.
    """

    def __init__(
        self, found: Iterable[Place], graph: Graph, asked: Asked | None, borders: Borders | None
    ) -> None:
        super().__init__(found)
        self.graph, self.asked, self.borders = graph, asked, borders

    @cached_property
    def timeline(self) -> tuple[Thread, ...]:
        """In data with layers, the places joined through time, the longest-lived first."""
        return threads(self.graph, self)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each place."""
        return data_frame(self.columns())

    def columns(self) -> dict[str, list]:
        return places_table(self, [items_text(self.graph, each.items) for each in self])

    @property
    def nbytes(self) -> int:
        return sum(2 * each.members.nbytes + 2000 for each in self)

    def __repr__(self) -> str:
        lines = [
            f"\n  {'  ' * p.depth}{p.name}: {len(p.members):,} nodes, {p.verdict or 'untested'}"
            for p in self[:LISTED]
        ]
        more = f"\n  and {len(self) - LISTED:,} more" * (len(self) > LISTED)
        return f"<Places: {len(self):,}{''.join(lines)}{more}>"


@one_thread_pool()
@one_numpy_thread()
def places(
    result: Spectrum,
    null: str | type[Null] | None = None,
    alpha: float = 0.05,
    *,
    seed: int = 0,
    draws: int | None = None,
) -> Places:
    """The sets of nodes that a spectrum singles out, whichever ranks they are mixed into.

    Known groups play no part in finding them, and only name them.

    Parameters
    ----------
    result
        The spectrum. More ranks give smaller places. Each layer of a graph with layers is
        searched in its own spectrum.
    null
        The name of a null, or a subclass of `Null`. By default it is the strictest that the data
        allows.
    alpha
        The false discovery rate: about this share of the `real` and `fragile` places may be noise.
    seed, draws
        The seed of the surrogates, and the most to draw for one test. More draws may settle an
        `undecided` place.

    Returns
    -------
    Places
        A list of `Place`, best first, in which each place is followed by those inside it. A set
        that chance gives too is left out, unless it is a known group or a region on a map.
        `to_frame()` gives a table.

    Examples
    --------
    >>> import eigenlens as el
    >>> found = el.places(el.spectrum(el.load("twolevel", beads="E2E"), k=5))
    >>> sorted(each.name for each in found if each.parent)
    ['module 1', 'module 2']
    """
    require_exact(result, "searched for places")
    asked = Asked.checked(result.graph, null, alpha, seed, draws)
    with Crew() as crew:
        survey = Survey(result, search(result), asked, crew)
    return tested_places(result, survey)[0]


def tested_places(result: Spectrum, survey: Survey) -> tuple[Places, dict[Site, Place]]:
    """The final list, and a map from each listed site to its place."""
    graph, asked = result.graph, survey.asked
    titles = _titles(graph, survey.sites, survey.layer_nodes)

    def is_listed(site: Site) -> bool:
        assert site.evidence is not None and site.scope is not None
        is_region = asked.null.explains_regions and site.evidence.observed > 1 / 2
        return site.evidence.p <= NEAR_MISS * asked.alpha or titles[site].is_class or is_region

    sites = shortlist(result, [*filter(is_listed, survey.sites)], titles)
    made = _described(result, sites, titles, survey.layer_nodes)
    compared = None
    if graph.partition is not None and graph.layers is None and survey.roots:
        sets = [each.members for each in made.values()]
        compared = borders(graph.partition, sets, survey.roots[0].trial)
    return Places(_in_order(list(made.values())), graph, asked, compared), made


def untested_places(result: Spectrum, found: Search) -> Places:
    """A provisional list, to show while the test is under way. Some of it may be noise."""
    sites = sites_of(found)
    titles = _titles(result.graph, sites, found.nodes)
    shown = [each for each in sites if each.rungs >= FEWEST_UNTESTED_RUNGS or titles[each].is_class]
    made = _described(result, shortlist(result, shown, titles), titles, found.nodes)
    return Places(_in_order(list(made.values())), result.graph, None, None)


def _leaders(graph: Graph, sites: Sequence[Site]) -> dict[Site, np.ndarray]:
    """Each site's members, with the most central first and those who seldom voted last."""
    seldom = turnout(graph, np.arange(graph.n)) < LEADING_TURNOUT
    return {each: each.members[np.argsort(seldom[each.members], kind="stable")] for each in sites}


def _titles(graph: Graph, sites: Sequence[Site], layers: Sequence[np.ndarray]) -> dict[Site, Title]:
    classes, leaders = list(known_classes(graph)), _leaders(graph, sites)
    return {each: title_of(graph, classes, leaders[each], layers[each.layer]) for each in sites}


def _described(
    result: Spectrum, sites: list[Site], titles: dict[Site, Title], layers: Sequence[np.ndarray]
) -> dict[Site, Place]:
    """A place for each site. Within a layer, the sites come with the largest first."""
    graph, parents = result.graph, parents_of(sites, result.graph.n)
    around = [held.members if (held := parents[s]) else layers[s.layer] for s in sites]
    shares = cosines(result, [each.members for each in sites], around) ** 2
    leaders = _leaders(graph, sites)
    names = _distinct_names(graph, leaders, titles)
    made: dict[Site, Place] = {}
    for site, surroundings, share in zip(sites, around, shares, strict=True):
        report("Describing the places")
        name, size = names[site], len(site.members)
        rest, parent = surroundings[~np.isin(surroundings, site.members)], parents[site]
        ranks = np.argsort(-share, kind="stable")[:MOST_RANKS]
        place = Place(
            members=np.sort(site.members),
            leaders=leaders[site],
            name=name if graph.layers is None else f"{name} in {layer_phrase(graph, site.layer)}",
            short_name=name,
            known=titles[site].fits and name == titles[site].text,
            resembles=titles[site].nearest,
            parent=None if parent is None else made[parent],
            layer=None if graph.layers is None else site.layer,
            ranks=tuple(
                ranks[share[ranks] >= max(LEAST_SHARE, SHARE_OF_BEST * share.max())].tolist()
            ),
            level=1 - site.leak,
            merit=float(site.rungs * (1 - site.leak) * size / (size + SMALL_PLACE)),
            distinct=True,
            items=(),
        )
        made[site] = place if site.evidence is None else _with_verdict(graph, place, site, rest)
    return made


def _distinct_names(
    graph: Graph, leaders: dict[Site, np.ndarray], titles: dict[Site, Title]
) -> dict[Site, str]:
    """If sites of one layer share a title, the best match keeps it and the rest are qualified."""
    names: dict[Site, str] = {}
    taken = set()
    for site in sorted(leaders, key=lambda each: -titles[each].fit):
        title, leader = titles[site], person(graph, leaders[site][0])
        loosely = f"roughly {title.text}" if title.fits else title.text
        around = "nodes" if leader in loosely else f"around {leader}"
        offers = title.text, loosely, f"{loosely} ({len(site.members):,} {around})"
        names[site] = next((each for each in offers if (site.layer, each) not in taken), offers[-1])
        taken.add((site.layer, names[site]))
    return names


def _with_verdict(graph: Graph, place: Place, site: Site, rest: np.ndarray) -> Place:
    assert site.evidence is not None and site.scope is not None
    trial, evidence = site.scope.trial, site.evidence
    kept = members_kept(trial, site.members) if evidence.beyond else None
    position = attachment(trial.ties, members := trial.local(site.members))
    position[members] *= len(members) / max(len(members) - 1, 1)
    others = trial.local(rest)
    return replace(
        place,
        distinct=has_gap(position[members], position[others]),
        items=separating_items(graph, site.members, trial.nodes[others]),
        verdict=evidence.verdict(survives=kept is None or kept >= SURVIVES),
        evidence=evidence,
        stability=kept,
    )


def _in_order(found: list[Place]) -> Iterator[Place]:
    """Depth first, and best first among the places that have one parent."""
    children: dict[Place | None, list[Place]] = {}
    for each in sorted(found, key=standing):
        children.setdefault(each.parent, []).append(each)

    def below(parent: Place | None) -> Iterator[Place]:
        for each in children.get(parent, ()):
            yield each
            yield from below(each)

    return below(None)
