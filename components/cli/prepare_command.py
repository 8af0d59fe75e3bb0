"""The `prepare` command."""

from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import InputError
from ...core.progress import watched_as
from ..storage import Storage
from ..storage.archive import Archive, noting
from .output import remark, showing_progress
from .shared_arguments import DataFolder, Disk, KeepOwn


def prepare(
    tour: Annotated[
        str,
        typer.Argument(
            metavar="TOUR",
            help="A tour's .json file, or a tour that comes with Eigenlens: tour:model, "
            "tour:data or tour:communities.",
        ),
    ],
    disk: Disk = None,
    keep_own: KeepOwn = False,
    data: DataFolder = None,
) -> None:
    """Compute all that a tour's scenes need, and keep it on disk for the talk."""
    from ..page.readiness import make_ready
    from ..stage import tour_data, tours

    storage = Storage(archive=Archive.in_cache_folder(disk, keep_own))
    folder = storage.archive.folder
    if not folder.capacity:
        raise InputError("There is no room to keep results in. Raise --disk or EIGENLENS_DISK.")
    shipped = tours.built_in_tours().get(tour.removeprefix("tour:"))
    if not shipped and tour.startswith("tour:"):
        raise InputError(f"There is no such tour. Choose {', '.join(tours.BUILT_IN)}.")
    talk = tour_data.unpack(shipped or tours.read_tour(Path(tour).read_bytes()), storage.uploads)
    tour_data.require_files(talk, storage.uploads)
    own = set() if keep_own else {number for each in talk.tokens().values() for number in each}
    with noting() as results:
        for number, query in enumerate(talk.queries(), 1):
            scene = f"Scene {number} of {len(talk.scenes)}"
            if number in own:
                remark(f"{scene} shows an own file, and is left out. See --keep-own.")
                continue
            progress = watched_as(scene, number - 1, len(talk.scenes))
            with showing_progress(), progress, tours.naming_scene(number):
                warning = make_ready(query, storage)
            if not storage.archive.holds(results):
                raise InputError(
                    f"The tour could not be kept in {folder.path} as far as scene {number}. "
                    "Check that the folder can be written to and has room, or raise --disk."
                )
            remark(f"{scene} is ready. {warning}".rstrip())
    remark(f"The results are in {folder.path}." + " Serve with --keep-own too." * keep_own)
