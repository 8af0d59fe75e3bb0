"""The data folder, and the files that a data set needs in it."""

import os
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from .remote import Remote


def cache_folder() -> Path:
    """Where things that can be rebuilt are kept. The data folder may be read-only."""
    return Path(os.environ.get("EIGENLENS_CACHE") or platformdirs.user_cache_dir("eigenlens"))


def data_folder() -> Path:
    return Path(os.environ.get("EIGENLENS_DATA") or cache_folder()).expanduser().absolute()


def fetch(remotes: Sequence[Remote], afresh: bool = False) -> list[Path]:
    """The files' paths in the data folder, after downloading those that it lacks, or all."""
    folder = data_folder()
    if wanted := [remote for remote in remotes if afresh or not (folder / remote.name).is_file()]:
        from .downloads import download

        download(wanted, folder)
    return [folder / remote.name for remote in remotes]
