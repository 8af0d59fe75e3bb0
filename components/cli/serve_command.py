"""The `serve` command."""

from typing import Annotated

import typer

from ..storage import Storage
from ..storage.archive import Archive
from ..storage.cache import DEFAULT_MEGABYTES, Cache
from .output import remark
from .shared_arguments import Assignments, DataFolder, Disk, KeepOwn, assigned


def serve(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="A data set, graph file or tour to open with."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8050,
    data: DataFolder = None,
    assignments: Assignments = None,
    memory: Annotated[
        int, typer.Option(min=16, help="The cache of results, in MB.")
    ] = DEFAULT_MEGABYTES,
    disk: Disk = None,
    keep_own: KeepOwn = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="Another name by which visitors reach this server.")
    ] = None,
    prefix: Annotated[str, typer.Option(help="The path under which a proxy shows the page.")] = "/",
) -> None:
    """Serve the dashboard."""
    from .. import server
    from ..lens import Lens
    from ..stage import tour_data, tours
    from ..state import DEFAULT_SOURCE, query_for
    from ..views import TOURS

    storage = Storage(Cache(memory * 2**20), archive=Archive.in_cache_folder(disk, keep_own))
    start = {}
    if source or assignments:
        start = query_for(source or DEFAULT_SOURCE, assigned(assignments), storage.uploads)
    tour = None
    if "file" in start and tours.is_tour(content := storage.uploads.stored(start["file"]).data):
        tour, start = tour_data.unpack(tours.read_tour(content), storage.uploads), {"view": TOURS}
        tour_data.require_files(tour, storage.uploads)
    elif "file" in start:
        _ = Lens.of(start, storage).graph  # a bad file is refused here, where it was named
    if tour.files if tour else "file" in start:
        remark(
            f"Anyone who can reach this port, other users of this machine included, can see "
            f"{source}. To keep it private, start without it and drop it on the page."
        )
    server.serve(host, port, tuple(allow_host or ()), prefix, start, storage, tour)
