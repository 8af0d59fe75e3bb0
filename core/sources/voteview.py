"""Voteview's files, read into one table of votes for each Congress."""

import contextlib
import hashlib
import io
import json
import time
import zipfile
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from ..errors import InputError, MissingDataError
from ..readers.formats.roll_calls import ord_members
from ..readers.readings.agreement import VOTE_OF_CAST_CODE
from ..readers.readings.item_table import item_lines
from ..readers.table import Table
from ..writing import write_whole
from .files import cache_folder, data_folder, fetch
from .remote import Remote

ADDRESS = "https://voteview.com/static/data/out"
MEMBER_COLUMNS = ["chamber", "icpsr", "state_abbrev", "party_code", "bioname"]
VOTE_COLUMNS = ["rollnumber", "icpsr", "cast_code"]
ROLL_CALL_COLUMNS = ["rollnumber", "date", "bill_number", "vote_desc", "vote_question", "dtl_desc"]
DAY = 86_400

# When each file was last asked for, so that with no network only one build a day waits for it.
_last_asked: dict[Path, float] = {}


@dataclass(frozen=True)
class RollCalls:
    """One Senate. `votes` is (senators, roll calls): 1 for yea, -1 for nay, 0 for no vote."""

    icpsr: np.ndarray
    names: np.ndarray
    states: np.ndarray
    parties: np.ndarray
    votes: np.ndarray
    numbers: np.ndarray  # of the roll calls


def files_of(congresses: range, described: bool = False) -> list[list[Path]]:
    """For each Congress, its members and votes files or its `.ord` file, downloaded if absent.

    The file that describes the roll calls is optional. It is downloaded along with the votes, or
    whenever it is absent if `described` is true.
    """
    folder = data_folder()
    found, needed, outdated, extras = [], [], [], []
    for congress in congresses:
        remotes = [
            Remote(f"senate/{name}", f"{ADDRESS}/{kind}/{name}", check=check)
            for kind, check in (("members", _members), ("votes", _votes))
            for name in [f"S{congress:03}_{kind}.csv"]
        ]
        paths = [folder / remote.name for remote in remotes]
        fixed_width = folder / "senate" / f"sen{congress:02}kh.ord"
        if fixed_width.is_file() and not all(path.is_file() for path in paths):
            paths = [fixed_width]
        else:
            needed += remotes
            outdated += [*remotes, _descriptions_remote(congress)] if _due(paths, congress) else []
        if described or not paths[-1].is_file():
            extras.append(_descriptions_remote(congress))
        found.append(paths)
    fetch(needed + extras)
    # If the update fails, the older copies are used.
    with contextlib.suppress(MissingDataError):
        fetch(outdated, afresh=True)
    return found


def unfinished(path: Path, congress: int) -> bool:
    """Whether the file was saved while its Congress sat, or within a month of its end."""
    return path.stat().st_mtime < datetime(1789 + 2 * congress, 2, 3, tzinfo=UTC).timestamp()


def _due(paths: list[Path], congress: int) -> bool:
    """Whether to download an unfinished Congress again. That is tried at most once a day."""
    saved = [p.stat().st_mtime for p in paths if p.is_file() and unfinished(p, congress)]
    if due := bool(saved) and time.time() - max(min(saved), _last_asked.get(paths[0], 0)) > DAY:
        _last_asked[paths[0]] = time.time()
    return due


def roll_calls(paths: list[Path]) -> RollCalls:
    """Read one Congress, through a cache on disk that is rebuilt when stale or damaged."""
    cached = _cached(paths, "npz")
    with (
        contextlib.suppress(OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile),
        cached.open("rb") as stored,
    ):
        return RollCalls(**np.load(stored))
    try:
        read = _from_ord(*paths) if len(paths) == 1 else _from_csv(*paths)
    except (ValueError, IndexError) as error:
        names = " or ".join(path.name for path in paths)
        raise InputError(
            f"{names} in {paths[0].parent} is not a Voteview file. Delete it to download it again."
        ) from error
    np.savez(packed := io.BytesIO(), **asdict(read))
    _keep(cached, packed.getvalue())
    return read


def descriptions(congress: int) -> dict[str, str]:
    """What each roll call was about, by its number. Empty if the file is missing or damaged."""
    path = descriptions_file(congress)
    try:
        cached = _cached([path], "json")
        with contextlib.suppress(OSError, ValueError, TypeError):
            return dict(json.loads(cached.read_bytes()))
        lines = _descriptions(path)
    except (OSError, ValueError):
        return {}
    _keep(cached, json.dumps(lines).encode())
    return lines


def descriptions_file(congress: int) -> Path:
    return data_folder() / _descriptions_remote(congress).name


def _descriptions_remote(congress: int) -> Remote:
    name = f"S{congress:03}_rollcalls.csv"
    address = f"{ADDRESS}/rollcalls/{name}"
    return Remote(f"senate/{name}", address, check=_descriptions, optional=True)


def _descriptions(path: Path | io.BytesIO) -> dict[str, str]:
    import pandas as pd

    rolls = pd.read_csv(path, usecols=ROLL_CALL_COLUMNS, dtype=str)
    numbers = rolls["rollnumber"].astype(float).astype(int).astype(str)
    return dict(zip(numbers, item_lines(Table.of_frame(rolls)), strict=True))


def _cached(paths: list[Path], suffix: str) -> Path:
    """The cache file for what is derived from these files. Its name changes when they do."""
    stamp = repr([(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths])
    name = hashlib.sha256(stamp.encode()).hexdigest()[:24]
    return cache_folder() / "derived" / f"{name}.{suffix}"


def _keep(cached: Path, content: bytes) -> None:
    with contextlib.suppress(OSError):  # a full or read-only disk only costs time
        cached.parent.mkdir(parents=True, exist_ok=True)
        write_whole(cached, content)


def _members(path: Path | io.BytesIO) -> dict[str, np.ndarray]:
    import pandas as pd  # slow to import, and not needed once the cache is warm

    members = pd.read_csv(path, usecols=MEMBER_COLUMNS)
    senators = members[members["chamber"] == "Senate"].drop_duplicates("icpsr")
    if senators.empty:
        raise ValueError("no senators")
    return {
        "icpsr": senators["icpsr"].astype(int).to_numpy(),
        "names": senators["bioname"].to_numpy(str),
        "states": senators["state_abbrev"].to_numpy(str),
        "parties": senators["party_code"].astype(int).to_numpy(),
    }


def _votes(path: Path | io.BytesIO) -> np.ndarray:
    import pandas as pd

    # The columns are read as floats first, since some Congresses write 14226.0.
    votes = pd.read_csv(path, usecols=VOTE_COLUMNS, dtype=float)[VOTE_COLUMNS].astype(int)
    if votes.empty or not votes["cast_code"].between(0, 9).all():
        raise ValueError("no votes")
    return votes.to_numpy().T


def _from_csv(members_file: Path, votes_file: Path) -> RollCalls:
    members = _members(members_file)
    roll, voter, cast = _votes(votes_file)
    seated = np.isin(voter, members["icpsr"])  # the President's positions are in the file too
    order = np.argsort(members["icpsr"])
    row = order[np.searchsorted(members["icpsr"], voter[seated], sorter=order)]
    rolls, column = np.unique(roll[seated], return_inverse=True)
    votes = np.zeros((len(order), len(rolls)), np.int8)
    votes[row, column] = VOTE_OF_CAST_CODE[cast[seated]]
    return RollCalls(votes=votes, numbers=rolls, **members)


def _from_ord(path: Path) -> RollCalls:
    members, digits = ord_members(path.read_text(encoding="latin-1"))
    if not digits.size:
        raise ValueError("no votes")
    return RollCalls(
        icpsr=np.array(members["icpsr"], int),
        names=np.array(members["name"]),
        states=np.array(members["state"]),
        parties=np.array(members["party"], int),
        votes=VOTE_OF_CAST_CODE[digits],
        numbers=np.arange(1, digits.shape[1] + 1),
    )
