"""The `fetch` command."""

from typing import Annotated

import typer

from ...core.errors import InputError, MissingDataError
from ...core.sources import SOURCES, source_named
from ...core.sources.files import data_folder
from .output import showing_progress
from .shared_arguments import DataFolder


def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[DATA SET]...", help="By default, all.")
    ] = None,
    data: DataFolder = None,
) -> None:
    """Download the data sets, with all that their presets need, ahead of a trip."""
    faults = []
    for source in [source_named(name) for name in names or SOURCES]:
        try:
            with showing_progress():
                for preset in (None, *source.presets):
                    source_named(source.name, preset).fetch()
        except MissingDataError as error:
            faults.append((source.name, error))
        else:
            print(f"{source.name}: ready")
    if faults:
        raise InputError(f"Not fetched: {', '.join(name for name, _ in faults)}. {faults[0][1]}")
    print(f"The data folder is {data_folder()}.")
