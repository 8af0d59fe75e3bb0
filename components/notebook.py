"""The page's figures in a notebook."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.community.search import CommunitySettings
from ..core.errors import InputError
from .export.print_figures import paper_figure
from .lens import Lens
from .results.chosen_community import Search
from .results.seed_nodes import seeds_of
from .state import Presenting, query_for
from .storage import Storage
from .storage.uploads import Upload
from .views import VIEWS, lens_for

if TYPE_CHECKING:
    import plotly.graph_objects as go

_STORAGE = Storage()  # so that several figures of one graph share its solve


def figure(panel: str, source: str | Path = "twolevel", **settings: Any) -> "go.Figure":
    """A panel of the page as a Plotly figure.

    `source` is a data set or a file, and `settings` are its own and the page's, as in a link.

    >>> figure("vector", "twolevel", eps=0.1, rank=5).layout.title.text
    'Eigenvector 5'
    """
    import plotly.graph_objects as go

    view = next(
        (v.name for v in VIEWS.values() if panel in (p.name for p in (*v.screen, *v.below))), None
    )
    query = query_for(str(source), {"view": view or "explore", **settings}, _STORAGE.uploads)
    return go.Figure(paper_figure(lens_for(query, _STORAGE), panel))


def snippet(lens: Lens, panel: str) -> str:
    """Python that computes the view's numbers, and draws one of its panels."""
    own = lens.source.model_dump(exclude_defaults=True)
    source, uploads = lens.source.name, lens.storage.uploads
    if isinstance(lens.source, Upload):
        source = uploads.stored(own.pop("file")).name
        own |= {"nodes": uploads.stored(own["nodes"]).name} if "nodes" in own else {}
    page = lens.page.model_dump(
        exclude_defaults=True, exclude={*Presenting.model_fields, "view", "search"}
    )
    if "results" in page:
        raise InputError("This diagram is of a sweep file; read that with pandas.read_csv.")

    def call(function: str, *given: str, **keywords: object) -> str:
        return f"{function}({', '.join([*given, *(f'{k}={v!r}' for k, v in keywords.items())])})"

    graph = call("load", repr(source), **own)
    if lens.page.view == "communities":
        search = Search(lens)
        needed = "find_community" if search.which == 1 else "find_communities"
        own_method = CommunitySettings.model_fields if lens.page.method == "talk" else ()
        settings = {name: value for name, value in page.items() if name in own_method}
        seeds = [lens.graph.ids[seed] for seed in seeds_of(lens)]
        found = call(needed, "graph", repr(seeds), eps=lens.eps, **settings)
        numbers = [
            f"community = {found}" + ("" if search.which == 1 else f"[{search.which - 1}]"),
            f"members = community.rounds[{search.round_number}].sweep.cut({search.size})",
            "print([graph.labels[node] for node in members])",
        ]
    else:
        needed, page["rank"] = "spectrum", lens.rank
        solve = {name: page[name] for name in ("operator", "near") if name in page}
        numbers = [
            f"result = {call(needed, 'graph', k=lens.k, eps=lens.eps, **solve)}",
            f"print(result.values[{lens.rank}], result.ipr[{lens.rank}], result.transition)",
        ]
    return "\n".join(
        [
            "from eigenlens.components.notebook import figure",
            f"from eigenlens.core import {', '.join(sorted(['load', needed]))}",
            *(["from eigenlens.core.explain import with_groups"] if lens.clustered else []),
            "",
            f"graph = with_groups({graph})" if lens.clustered else f"graph = {graph}",
            *numbers,
            f"fig = {call('figure', repr(panel), repr(source), **own, **page)}",
            "fig  # or fig.show(), outside a notebook",
        ]
    )
