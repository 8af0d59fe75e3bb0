"""The page and its figures, from a notebook."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, Self

from ..core.community.region import node_indices
from ..core.errors import InputError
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
from .stage.tour_data import stored_graph
from .state import DEFAULT_SOURCE, Page, Query, packed, query_for, query_of, seeds_text
from .storage import Storage
from .storage.given import Given
from .storage.uploads import Upload
from .views import VIEWS, lens_for

if TYPE_CHECKING:
    import plotly.graph_objects as go

FRAME_PIXELS = 760  # tall enough for the page's first screen


def figure(panel: str, source: Any = "twolevel", **settings: Any) -> "go.Figure":
    """A panel of the page as a Plotly figure, with its title, its legend and its settings.

    The call waits for all that the panel shows, such as the verdicts or the points of a sweep.

    Parameters
    ----------
    panel
        The panel's name, such as "ipr", "vector", "places" or "scores". The error for an unknown
        name lists them all. A panel that is a table is refused.
    source
        A `Graph`, or anything that `load` takes.
    **settings
        Those of `load`, and those of the page under the names that a link gives them, such as
        `eps`, `rank` and `operator`. `seeds` may be a list of node indices or ids. `pin` is side A
        of a comparison: a dictionary of its `source` and its own settings.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure("vector", "twolevel", eps=0.1, rank=5).layout.title.text
    'Eigenvector 5'
    >>> side_a = dict(source="twolevel", eps=0.2)
    >>> figure("matched", "twolevel", eps=0.1, rank=1, pin=side_a).layout.title.text
    'A: eigenvector 1'
    """
    import plotly.graph_objects as go

    view = next(
        (v.name for v in VIEWS.values() if panel in (p.name for p in (*v.screen, *v.below))), None
    )
    work = {"run": True, "scan": True} if view == "sweep" else {}  # the page runs no sweep unasked
    query, storage = _opened(
        source, {"view": view or "explore", **work, **settings}, _shared_storage
    )
    return go.Figure(paper_figure(lens_for(query, storage), panel))


def show(
    source: Any = "twolevel", *, port: int = 0, url: str | None = None, **settings: Any
) -> "Dashboard":
    """Open the dashboard on a graph. In a notebook it appears under the cell.

    Its address ends in a secret, so other users of the machine cannot open the page.

    Parameters
    ----------
    source
        A `Graph`, or anything that `load` takes.
    port
        The port of the loopback address to listen on. By default it is any free one.
    url
        Where the browser finds that port, such as "http://localhost:9000/" or "/proxy/{port}/".
        It is not needed on your own machine, under JupyterHub with jupyter-server-proxy, or on
        Colab.
    **settings
        What the page shows at first. They are as for `figure`, and `view` names the view.

    Returns
    -------
    Dashboard
        Its `url` is the whole address. Its `graph`, `eps`, `spectrum`, `rank`, `place` and `seeds`
        follow what the page last showed. `stop()`, or the end of a `with` block, ends the server.

    Examples
    --------
    >>> with show("twolevel", rank=6, seeds=[3, 17]) as view:
    ...     view.rank, view.seeds
    (6, [3, 17])
    """
    start, storage = _opened(source, settings, lambda graph: Storage(given=graph))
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
        self._displayed_in: int | None = None  # the number of the cell that displayed it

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
        """The indices of the chosen seeds. The page's example seeds do not count."""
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
        """The page in a frame. A cell that ends with `show` has displayed it once already."""
        shell = _shell()
        shown = self._address.on_colab or (shell and shell.execution_count == self._displayed_in)
        if shown or not self._server.running:
            return None
        return (
            f'<iframe src="{escape(self.url)}" title="Eigenlens" style="border: 0" width="100%" '
            f'height="{FRAME_PIXELS}" allow="clipboard-write; fullscreen"></iframe>'
        )


def _shell() -> Any:
    """The IPython shell that runs this code, or None outside IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@lru_cache(maxsize=2)
def _shared_storage(given: Graph | None) -> Storage:
    """The figures of one graph share a storage, so that the graph is solved only once."""
    return Storage(given=given)


def _opened(
    source: Any, settings: Mapping[str, Any], storage_for: Callable[[Graph | None], Storage]
) -> tuple[Query, Storage]:
    """The arguments of `figure` or `show` as the query of a link, with a storage for its data."""
    pin = settings.get("pin")
    if not isinstance(pin, Mapping):
        storage = storage_for(graph := _graph_given(source, settings))
        query = _query(source, graph, settings, storage)
    else:
        settings = {name: value for name, value in settings.items() if name != "pin"}
        settings_a = {name: value for name, value in pin.items() if name != "source"}
        source_a = pin.get("source", DEFAULT_SOURCE)
        storage = storage_for(graph := _graph_given(source, settings))
        side_a = _query(source_a, _graph_given(source_a, settings_a), settings_a, storage)
        query = {**_query(source, graph, settings, storage), "pin": packed(side_a)}
    try:
        # A figure would otherwise be drawn without side A, and say nothing of that.
        _ = (pinned := Lens.of(query, storage).pinned) and pinned.eps
    except InputError as error:
        raise InputError(f"Side A of the comparison: {error}", "pin") from error
    return query, storage


def _graph_given(source: Any, settings: Mapping[str, Any]) -> Graph | None:
    """The graph to hand to the page as it is.

    It is None for a data set or a file, since the page builds those itself and can then change
    their settings.
    """
    own = {name: value for name, value in settings.items() if name not in Page.model_fields}
    if isinstance(source, Graph) and not own:
        return source
    if isinstance(source, str) and source in SOURCES:
        return None
    files = (source, own.get("nodes", ""), own.get("items", ""))
    named = all(isinstance(each, str | os.PathLike) for each in files)
    return None if named and own.keys() <= Upload.model_fields.keys() else load(source, **own)


def _query(
    source: Any, graph: Graph | None, settings: Mapping[str, Any], storage: Storage
) -> Query:
    seeds, settings = settings.get("seeds", ""), {**settings, "seeds": ""}
    if graph is None:
        query = query_for(str(source), settings, storage.uploads)
    else:
        page = {name: value for name, value in settings.items() if name in Page.model_fields}
        # A storage has room for one given graph, so a second one is stored as a file.
        data = Given() if graph is storage.given else Upload(file=stored_graph(graph, storage))
        query = query_of(data, Page.checked(page))
    if not isinstance(seeds, str):
        graph = Lens.of(query, storage).graph
        seeds = seeds_text(graph.ids[node] for node in node_indices(graph, seeds))
    return {**query, "seeds": seeds} if seeds else query
