"""The page and its figures, from a notebook."""

import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, Self

from ..core.community.region import node_indices
from ..core.graph import Graph
from ..core.loading import load
from ..core.places import Place
from ..core.sources import SOURCES
from ..core.spectral.eigenpairs import Spectrum
from .export.print_figures import paper_figure
from .lens import Lens
from .results.seed_nodes import chosen_seeds
from .server import create_app
from .server.addresses import address_of
from .server.background import BackgroundServer, loopback_listener
from .state import Page, Query, query_for, query_of, seeds_text
from .storage import Storage
from .storage.given import Given
from .storage.uploads import Upload
from .views import VIEWS, lens_for

if TYPE_CHECKING:
    import plotly.graph_objects as go

FRAME_PIXELS = 760  # the page's first screen fits


def figure(panel: str, source: Any = "twolevel", **settings: Any) -> "go.Figure":
    """A panel of the page as a Plotly figure.

    `source` is a `Graph`, or anything that `load` takes. `settings` are `load`'s and the page's,
    as in a link; `seeds` may also be a list of node indices or ids.

    >>> figure("vector", "twolevel", eps=0.1, rank=5).layout.title.text
    'Eigenvector 5'
    """
    import plotly.graph_objects as go

    view = next(
        (v.name for v in VIEWS.values() if panel in (p.name for p in (*v.screen, *v.below))), None
    )
    work = {"run": True, "scan": True} if view == "sweep" else {}  # the page waits to be asked
    storage = _figure_storage(_graph_given(source, settings))
    query = _query(source, {"view": view or "explore", **work, **settings}, storage)
    return go.Figure(paper_figure(lens_for(query, storage), panel))


def show(
    source: Any = "twolevel", *, port: int = 0, url: str | None = None, **settings: Any
) -> "Dashboard":
    """Open the dashboard on a graph, inline in a notebook. The arguments are as for `figure`.

    It listens on `port` of the loopback address; by default on any free one. `url` is where the
    browser finds that port, such as "http://localhost:9000/" or "/proxy/{port}/". It is not needed
    on your own machine, under JupyterHub with jupyter-server-proxy, or on Colab.

    >>> with show("twolevel", rank=6, seeds=[3, 17]) as view:
    ...     view.rank, view.seeds
    (6, [3, 17])
    """
    storage = Storage(given=_graph_given(source, settings))
    start = _query(source, settings, storage)
    _ = lens_for(start, storage).eps  # bad input is refused here, where it was given
    dashboard = Dashboard(start, storage, port, url)
    dashboard.display()
    return dashboard


class Dashboard:
    """The page, served to whoever has its `url`. Its properties follow what it last showed."""

    def __init__(
        self, start: Query, storage: Storage, port: int = 0, url: str | None = None
    ) -> None:
        with ExitStack() as unless_served:
            listener = unless_served.enter_context(loopback_listener(port))
            self.port: int = listener.getsockname()[1]
            self._address = address = address_of(self.port, url)
            self._app = create_app(
                address.hosts, address.prefix, start, storage, in_notebook=True
            ).server
            self._app.wsgi_app = address.guarding(self._app.wsgi_app)
            self._server = BackgroundServer(self._app, listener)
            unless_served.pop_all()
        self._displayed_in: int | None = None  # the notebook's count of cells that were run

    @property
    def url(self) -> str:
        return self._address.url

    @property
    def graph(self) -> Graph:
        return self._lens.graph

    @property
    def eps(self) -> float:
        return self._lens.eps

    @property
    def spectrum(self) -> Spectrum:
        return self._lens.spectrum

    @property
    def place(self) -> Place | None:
        """The place that is selected in the list, if one is."""
        return self._lens.place

    @property
    def rank(self) -> int:
        return self._lens.rank

    @property
    def seeds(self) -> list[int]:
        """Node indices; none until some are chosen."""
        return list(chosen_seeds(self._lens))

    def stop(self) -> None:
        """End the server and its work. The properties keep their last values."""
        self._server.stop()

    def display(self) -> None:
        """Put the page under the running cell, if this is a notebook."""
        if self._address.on_colab:  # only its own script can put a port in a frame
            from google.colab import output

            output.serve_kernel_port_as_iframe(
                self.port, path=self._address.prefix, height=FRAME_PIXELS
            )
        elif (shell := _shell()) is not None:
            from IPython.display import display

            self._displayed_in = None
            display(self)
            self._displayed_in = shell.execution_count

    @property
    def _lens(self) -> Lens:
        return lens_for(self._app.extensions["shown"], self._app.extensions["storage"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<Dashboard at {self.url}>" if self._server.running else "<Dashboard, stopped>"

    def _repr_html_(self) -> str | None:
        """Not twice in a cell that ends with `show`."""
        shell = _shell()
        shown = self._address.on_colab or (shell and shell.execution_count == self._displayed_in)
        if shown or not self._server.running:
            return None
        return (
            f'<iframe src="{escape(self.url)}" title="Eigenlens" style="border: 0" width="100%" '
            f'height="{FRAME_PIXELS}" allow="clipboard-write; fullscreen"></iframe>'
        )


def _shell() -> Any:
    """IPython's, where that is what runs this code."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@lru_cache(maxsize=2)
def _figure_storage(given: Graph | None) -> Storage:
    """So that several figures of one graph share its solve."""
    return Storage(given=given)


def _graph_given(source: Any, settings: Mapping[str, Any]) -> Graph | None:
    """None for a data set or a file whose settings a link can hold, and the page can change."""
    own = {name: value for name, value in settings.items() if name not in Page.model_fields}
    if isinstance(source, Graph) and not own:
        return source
    if isinstance(source, str) and source in SOURCES:
        return None
    files = (source, own.get("nodes", ""), own.get("items", ""))
    named = all(isinstance(each, str | os.PathLike) for each in files)
    return None if named and own.keys() <= Upload.model_fields.keys() else load(source, **own)


def _query(source: Any, settings: Mapping[str, Any], storage: Storage) -> Query:
    seeds, settings = settings.get("seeds", ""), {**settings, "seeds": ""}
    if storage.given is None:
        query = query_for(str(source), settings, storage.uploads)
    else:
        page = {name: value for name, value in settings.items() if name in Page.model_fields}
        query = query_of(Given(), Page.checked(page))
    if not isinstance(seeds, str):
        graph = Lens.of(query, storage).graph
        seeds = seeds_text(graph.ids[node] for node in node_indices(graph, seeds))
    return {**query, "seeds": seeds} if seeds else query
