"""A folder of files that is bounded in size, and from which only its user's own files are read.

Its files are pickles, and loading a pickle can run any code. So each is signed, with a key that is
kept outside the folder. A file that is damaged, renamed, or copied from someone else fails its
signature, and is never loaded. No fault of the disk is an error, since all of it can be rebuilt.
"""

import hmac
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from ...core.writing import write_whole
from .key_files import kept_key

ALIGNMENT = 64  # each part starts at a multiple of this, so that arrays can be used where they lie
SMALLEST_FILE = 50_000  # a file counts as at least this many bytes, which bounds their number
LARGEST_SHARE = 0.25  # of the capacity, for one file
LEFT_FREE = 500 * 2**20  # bytes of the disk that are never taken
# Nothing else in the folder is ever deleted. The second form is a write that was cut short.
OWN_NAME = re.compile(r"[0-9a-f]{40}|\.eigenlens-[0-9a-f]{16}\.tmp")


class SignedFolder:
    """A file holds its signature, the number of its parts, their lengths, and then the parts."""

    def __init__(self, path: Path, capacity: int) -> None:
        self.path, self.capacity = path, capacity

    def read(self, name: str) -> list[memoryview] | None:
        """The parts of a file, or None if it is missing or fails its signature."""
        try:
            content = np.fromfile(self.path / name, np.uint8).data
            signature = self._signature(name, [content[ALIGNMENT:]])
        except OSError:
            return None
        if not hmac.compare_digest(content[:ALIGNMENT], signature):
            self.remove(name)
            return None
        self.touch(name)
        [count] = np.frombuffer(content, "<i8", 1, ALIGNMENT).tolist()
        lengths = np.frombuffer(content, "<i8", 1 + count, ALIGNMENT)
        start, parts = ALIGNMENT + _padded(lengths.nbytes), []
        for length in lengths[1:].tolist():
            parts.append(content[start : start + length])
            start += _padded(length)
        return parts

    def write(self, name: str, parts: Sequence[memoryview]) -> bool:
        """Whether the file was written. The files that were used longest ago make room for it."""
        lengths = np.array([len(parts), *map(len, parts)], "<i8").tobytes()
        pieces: list[bytes | memoryview] = []
        for part in (memoryview(lengths), *parts):
            pieces += [part, bytes(_padded(len(part)) - len(part))]
        size = ALIGNMENT + sum(map(len, pieces))
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)
            if size > LARGEST_SHARE * self.capacity:
                return False
            self._trim(self.capacity - max(size, SMALLEST_FILE))
            if shutil.disk_usage(self.path).free < size + LEFT_FREE:
                return False
            write_whole(self.path / name, self._signature(name, pieces), *pieces)
        except OSError:
            return False
        return True

    def touch(self, name: str) -> bool:
        """Mark a file as just used, and say whether it exists."""
        with suppress(OSError):
            os.utime(self.path / name)
        return os.path.isfile(self.path / name)  # noqa: PTH113 (Path.is_file can raise)

    def remove(self, name: str) -> None:
        with suppress(OSError):
            (self.path / name).unlink()

    def _trim(self, room: int) -> None:
        files = []
        for each in os.scandir(self.path):
            with suppress(OSError):  # another process may have removed it
                if OWN_NAME.fullmatch(each.name):
                    files.append((each.stat().st_mtime_ns, each.stat().st_size, each.name))
        for _, size, name in sorted(files, reverse=True):
            if (room := room - max(size, SMALLEST_FILE)) < 0:
                self.remove(name)

    def _signature(self, name: str, pieces: Iterable[bytes | memoryview]) -> bytes:
        # The key is read each time, so that processes which each made one at once agree afterwards.
        signature = hmac.new(kept_key(key_file()), name.encode(), "sha256")
        for piece in pieces:
            signature.update(piece)
        return signature.digest().ljust(ALIGNMENT, b"\0")


def key_file() -> Path:
    """It lies outside the cache folder, so that a copy of that folder does not bring its key."""
    return Path(platformdirs.user_state_dir("eigenlens")) / "results-key"


def _padded(length: int) -> int:
    return length + -length % ALIGNMENT
