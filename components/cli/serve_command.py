from typing import Annotated

import typer

from .arguments import Assignments, DataFolder, assigned


def serve(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="A data set or graph file to open with."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8050,
    data: DataFolder = None,
    assignments: Assignments = None,
    memory: Annotated[int, typer.Option(min=16, help="The cache of results, in MB.")] = 1536,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="Another name by which visitors reach this server.")
    ] = None,
    prefix: Annotated[str, typer.Option(help="The path under which a proxy shows the page.")] = "/",
) -> None:
    """Serve the dashboard."""
    from .. import server
    from ..lens import Lens
    from ..state import query_for
    from ..storage.cache import CACHE

    CACHE.reset(memory * 2**20)
    start = query_for(source or "twolevel", assigned(assignments)) if source or assignments else {}
    if "file" in start:
        _ = Lens.of(start).graph  # a bad file is refused here, where it was named
    server.serve(host, port, tuple(allow_host or ()), prefix, start)
