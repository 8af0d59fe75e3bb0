"""The data folder, and downloads into it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ..errors import InputError, MissingDataError
from ..progress import report

TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Remote:
    """A file of a data set. It is held to `sha256` or, if its publisher revises it, to `check`."""

    name: str  # within the data folder, such as "graphs/football.gml"
    url: str
    sha256: str | None = None
    check: Callable[[Path], object] | None = None  # raises ValueError on bad content


def cache_folder() -> Path:
    """Where things that can be rebuilt are kept. The data folder may be read-only."""
    return Path(os.environ.get("EIGENLENS_CACHE") or platformdirs.user_cache_dir("eigenlens"))


def data_folder() -> Path:
    return Path(os.environ.get("EIGENLENS_DATA") or cache_folder()).expanduser().absolute()


def fetch(remotes: Sequence[Remote]) -> list[Path]:
    """The files' paths in the data folder, after downloading those that it lacks."""
    folder = data_folder()
    missing = [remote for remote in remotes if not (folder / remote.name).is_file()]
    for done, remote in enumerate(missing):
        report(f"Downloading {remote.name} ({done + 1} of {len(missing)})", done / len(missing))
        try:
            _download(remote, folder / remote.name)
        except (OSError, ValueError) as error:
            raise MissingDataError(_what_is_needed(missing[done:], folder, error)) from error
    return [folder / remote.name for remote in remotes]


def _download(remote: Remote, path: Path) -> None:
    import pooch  # slow to import, and rarely needed

    def download_and_check(url: str, partial: str, owner: object) -> None:
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=2**16)(url, partial, owner)
        if remote.check:
            remote.check(Path(partial))

    pooch.get_logger().setLevel("WARNING")
    # Pooch writes to a temporary name, and moves the file into place only if all went well.
    pooch.retrieve(remote.url, remote.sha256, path.name, path.parent, downloader=download_and_check)


def _what_is_needed(missing: Sequence[Remote], folder: Path, error: Exception) -> str:
    if isinstance(error, InputError | ValueError):
        cause = "what arrived is not the expected file"
    elif isinstance(error, PermissionError):
        cause = "the data folder is read-only"
    elif isinstance(error, OSError) and error.strerror and error.errno:
        cause = f"the data folder cannot be written to ({error.strerror})"
    else:
        cause = "its server could not be reached, or did not send it"
    names = [Path(remote.name).name for remote in missing]
    listed = ", ".join(names if len(names) <= 4 else [*names[:2], "...", *names[-2:]])
    return (
        f"Could not download {names[0]}: {cause}. Needed: {listed} ({len(names)} in all). "
        f"Put them in {(folder / missing[0].name).parent}, or choose another data folder with "
        f"--data. They are at {' and '.join(remote.url for remote in missing[:2])}."
    )
