"""What the page shows, as Python."""

from ...core.community.search import CommunitySettings
from ...core.errors import InputError
from ..lens import Lens
from ..results.chosen_community import Search
from ..results.embeddings import asked_remedy, embedded_dimensions
from ..results.seed_nodes import seeds_of
from ..state import Presenting
from ..storage.given import Given
from ..storage.uploads import FILE_ROLES, Upload
from ..views.explore_scan import SCAN


def snippet(lens: Lens, panel: str) -> str:
    """Python that computes the view's numbers, and draws one of its panels."""
    page = lens.page.model_dump(
        exclude_defaults=True, exclude={*Presenting.model_fields, "view", "search", "ran"} - {"pin"}
    )
    if "results" in page:
        raise InputError("This diagram is of a sweep file; read that with pandas.read_csv.")
    source, own = _source(lens)
    imports, loading = ["import eigenlens as el"], [f"graph = {_call('load', source, **own)}"]
    if isinstance(lens.source, Given):
        loading = ["# graph is the Graph on show: el.show(...).graph"]
    if lens.page.absolute:
        loading.append("graph = graph.absolute")
    if lens.clustered:
        imports.append("from eigenlens.core.explain import with_groups")
        loading.append("graph = with_groups(graph)")
    if lens.page.view == "communities":
        numbers = _community(lens, page)
    elif lens.page.view == "embedding":
        numbers = _embedding(lens)
    else:
        page["rank"] = lens.rank
        numbers = _spectra(lens)
    if panel == SCAN.name:
        chosen = lens.page.model_dump(include={"operator"}, exclude_defaults=True)
        numbers += [f"seen = {_call('scan', 'graph', eps=lens.eps, **chosen)}", "print(seen.bands)"]
    drawing = f"fig = {_call('figure', repr(panel), source, **own, **page)}"
    return "\n".join(
        [*imports, "", *loading, *numbers, drawing, "fig  # or fig.show(), outside a notebook"]
    )


def _source(lens: Lens) -> tuple[str, dict[str, object]]:
    """The expression for the data, and its settings."""
    own, uploads = lens.source.model_dump(exclude_defaults=True), lens.storage.uploads
    if isinstance(lens.source, Upload):
        own |= {role: uploads.stored(own[role]).name for role in FILE_ROLES if role in own}
        return repr(own.pop("file")), own
    return "graph" if isinstance(lens.source, Given) else repr(lens.source.name), own


def _spectra(lens: Lens) -> list[str]:
    lines = [
        f"result = {_solve(lens, 'graph')}",
        f"print(result.values[{lens.rank}], result.ipr[{lens.rank}], result.transition)",
    ]
    if lens.modes is not None:
        first, last = lens.modes.ranks[[0, -1]]
        lines.append(f"modes = el.unmix(result, range({first}, {last + 1}))")
    else:
        test = {"null": lens.page.chance, "draws": lens.page.draws}
        lines.append(f"print({_call('places', 'result', **{k: v for k, v in test.items() if v})})")
    if (pinned := lens.pinned) is not None:
        source, own = _source(pinned)
        graph = "graph" if pinned.source == lens.source else _call("load", source, **own)
        lines.append(f"comparison = el.compare({_solve(pinned, graph)}, result)")
    return lines


def _embedding(lens: Lens) -> list[str]:
    count, remedy = embedded_dimensions(lens), asked_remedy(lens)
    asked = {"remedy": remedy} if remedy else {}
    return [
        f"report = el.audit({_solve(lens, 'graph')}, dimensions={count})",
        f"embedding = {_call('embed', 'graph', dimensions=count, eps=lens.eps, **asked)}",
        "print(report.sentence, embedding.reason)",
    ]


def _solve(lens: Lens, graph: str) -> str:
    chosen = lens.page.model_dump(include={"operator", "near"}, exclude_defaults=True)
    return _call("spectrum", graph, k=lens.k, eps=lens.eps, **chosen)


def _community(lens: Lens, page: dict[str, object]) -> list[str]:
    search = Search(lens)
    needed = "find_community" if search.which == 1 else "find_communities"
    own_method = CommunitySettings.model_fields if lens.page.method == "talk" else ()
    settings = {name: value for name, value in page.items() if name in own_method}
    seeds = [lens.graph.ids[seed] for seed in seeds_of(lens)]
    found = _call(needed, "graph", repr(seeds), eps=lens.eps, **settings)
    return [
        f"community = {found}" + ("" if search.which == 1 else f"[{search.which - 1}]"),
        *([] if search.level is None else [f"community = community.at_level({search.level})"]),
        f"members = community.rounds[{search.round_number}].sweep.cut({search.size})",
        "print([graph.labels[node] for node in members])",
    ]


def _call(function: str, *given: str, **keywords: object) -> str:
    return f"el.{function}({', '.join([*given, *(f'{k}={v!r}' for k, v in keywords.items())])})"
