"""Python code that computes the numbers which the page shows, and draws one of its panels.

The code must work on any machine that has the data. So it names a file by its name, and never by
the token under which this server holds it.
"""

from ...core.community.search import CommunitySettings
from ...core.errors import InputError
from ..lens import Lens
from ..results.chosen_community import ChosenCommunity
from ..results.embeddings import asked_remedy, embedded_dimensions
from ..results.seed_nodes import seeds_of
from ..state import Presenting
from ..storage.given import Given
from ..storage.uploads import FILE_ROLES, Upload
from ..views import view_of
from ..views.explore_scan import SCAN
from ..views.sweep_plan import diagram_settings

GIVEN = "given"  # the variable for a graph from Python, where `graph` is taken by another
# The other settings decide a figure. `el.figure` takes the view from the name of the panel.
NOT_OF_A_FIGURE = {*Presenting.model_fields, "view", "search", "ran"}


def snippet(lens: Lens, panel: str) -> str:
    if lens.page.shows_table:
        raise InputError("This diagram is of a sweep file; read that with pandas.read_csv.")
    view = view_of(lens)
    imports, loading = ["import eigenlens as el"], _loading(lens, "graph")
    sides = filter(None, (lens, _side_a(lens)))
    if any(isinstance(side.source, Given) for side in sides):
        loading.insert(0, f"{GIVEN} = graph  # the Graph on show: el.show(...).graph")
    if lens.clustered:
        imports.append("from eigenlens.core.explain import with_groups")
        loading.append("graph = with_groups(graph)")
    if view.name == "communities":
        numbers = _community(lens)
    elif view.name == "embedding":
        numbers = _embedding(lens)
    else:
        numbers = [*_vector(lens), *_places(lens), *_comparison(lens)]
    if panel == SCAN.name:
        chosen = lens.page.model_dump(include={"operator"}, exclude_defaults=True)
        numbers += [f"seen = {_call('scan', 'graph', eps=lens.eps, **chosen)}", "print(seen.bands)"]
    return "\n".join([*imports, "", *loading, *numbers, *_drawing(lens, panel)])


def _side_a(lens: Lens) -> Lens | None:
    """The result that this one is compared with. Only Explore compares."""
    return lens.pinned if view_of(lens).name == "explore" else None


def _source(lens: Lens) -> tuple[str, dict[str, object]]:
    """The expression that names the data, and the settings of the data."""
    own, uploads = lens.source.model_dump(exclude_defaults=True), lens.storage.uploads
    if isinstance(lens.source, Upload):
        own |= {role: uploads.stored(own[role]).name for role in FILE_ROLES if role in own}
        return repr(own.pop("file")), own
    return GIVEN if isinstance(lens.source, Given) else repr(lens.source.name), own


def _loading(lens: Lens, variable: str) -> list[str]:
    source, own = _source(lens)
    loaded = source if source == GIVEN else _call("load", source, **own)
    line = f"{variable} = {loaded}" + ".absolute" * lens.page.absolute
    return [] if line == f"graph = {GIVEN}" else [line]


def _solve(lens: Lens, graph: str) -> str:
    chosen = lens.page.model_dump(include={"operator", "near"}, exclude_defaults=True)
    return _call("spectrum", graph, k=lens.k, eps=lens.eps, **chosen)


def _vector(lens: Lens) -> list[str]:
    """The selected eigenvector, or the mode that stands in its place."""
    lines, basis, at = [f"result = {_solve(lens, 'graph')}"], "result", lens.rank
    if lens.modes is not None:
        first, last = map(int, lens.modes.ranks[[0, -1]])
        lines.append(f"modes = el.unmix(result, range({first}, {last + 1}))")
        if lens.noun() == "mode":
            basis, at = "modes", lens.rank - first
    return [
        *lines,
        f"vector = {'-' * lens.page.flip}{basis}.vectors[:, {at}]  # {lens.noun()} {lens.rank}",
        f"print({basis}.values[{at}], {basis}.ipr[{at}], result.transition)",
    ]


def _places(lens: Lens) -> list[str]:
    if lens.modes is not None:  # the page lists no places while it unmixes
        return []
    lines = [f"places = {_call('places', 'result', **_test(lens))}", "print(places)"]
    if (place := lens.place) is not None:
        # Two places may share a name, so this one is told by its size and its leading member.
        size, leader = len(place.members), lens.graph.ids[place.leaders[0]]
        known_by = f"len(p.members) == {size} and graph.ids[p.leaders[0]] == {leader!r}"
        lines += [f"place = next(p for p in places if {known_by})", "print(place)"]
    return lines


def _test(lens: Lens) -> dict[str, object]:
    """The arguments that ask for the page's test against chance."""
    test = {"null": lens.page.chance, "draws": lens.page.draws}
    return {name: value for name, value in test.items() if value}


def _comparison(lens: Lens) -> list[str]:
    """As on the page, each rank in view is matched with one of A's."""
    if (side_a := _side_a(lens)) is None:
        return []
    rank = lens.rank
    return [
        *_loading(side_a, "graph_a"),
        f"result_a = {_solve(side_a, 'graph_a')}",
        "comparison = el.compare(result, result_a)",
        *[f"print(comparison.matched_rank[{rank}], comparison.overlap[{rank}])"]
        * (lens.modes is None),
    ]


def _embedding(lens: Lens) -> list[str]:
    count, remedy = embedded_dimensions(lens), asked_remedy(lens)
    asked = {"remedy": remedy} if remedy else {}
    places = f", places={_call('places', 'result', **test)}" if (test := _test(lens)) else ""
    return [
        f"result = {_solve(lens, 'graph')}",
        f"report = el.audit(result, dimensions={count}{places})",
        f"embedding = {_call('embed', 'graph', dimensions=count, eps=lens.eps, **asked)}",
        "print(report.sentence, embedding.reason)",
    ]


def _community(lens: Lens) -> list[str]:
    search = ChosenCommunity(lens)
    needed = "find_community" if search.which == 1 else "find_communities"
    of_the_method = set(CommunitySettings.model_fields) if lens.page.method == "talk" else set()
    settings = lens.page.model_dump(include=of_the_method, exclude_defaults=True)
    seeds = [lens.graph.ids[seed] for seed in seeds_of(lens)]
    found = _call(needed, "graph", repr(seeds), eps=lens.eps, **settings)
    return [
        f"community = {found}" + ("" if search.which == 1 else f"[{search.which - 1}]"),
        *([] if search.level is None else [f"community = community.at_level({search.level})"]),
        f"members = community.rounds[{search.round_number}].sweep.cut({search.size})",
        "print([graph.labels[node] for node in members])",
    ]


def _drawing(lens: Lens, panel: str) -> list[str]:
    source, settings = _figure_settings(lens)
    settings |= diagram_settings(lens) if panel == "phase" else {}
    # The verdicts may move a rank that was not chosen. A place needs none, and may have none.
    if view_of(lens).ranked and lens.place is None:
        settings["rank"] = lens.rank
    arguments = [repr(panel), source, *_keywords(settings)]
    if (side_a := _side_a(lens)) is not None:
        source_a, settings_a = _figure_settings(side_a)
        arguments.append(f"pin=dict({', '.join([f'source={source_a}', *_keywords(settings_a)])})")
    return [f"fig = {_call('figure', *arguments)}", "fig  # or fig.show(), outside a notebook"]


def _figure_settings(lens: Lens) -> tuple[str, dict[str, object]]:
    source, own = _source(lens)
    # A sweep table that was left open is no part of a figure in another view.
    page = lens.page.model_dump(exclude_defaults=True, exclude={*NOT_OF_A_FIGURE, "results"})
    return source, own | page


def _call(function: str, *given: str, **keywords: object) -> str:
    return f"el.{function}({', '.join([*given, *_keywords(keywords)])})"


def _keywords(values: dict[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]
