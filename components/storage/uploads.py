"""Files that visitors bring. They are held in memory, each under a name that cannot be guessed."""

import hmac
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Self, cast

from cachetools import LRUCache

from ...core import limits
from ...core.errors import InputError
from ...core.graph import Graph
from ...core.loading import require_file
from ...core.readers import Attempt, Reading, ReadOptions, attempt
from ...core.readers.options import NODE_ROLES, UnheededOptionError
from ...core.settings import setting
from ...core.sources.files import cache_folder
from ...core.sources.source import Source
from ..figures.outlines import with_county_names
from .access import Access
from .key_files import fresh_key, kept_key

KEPT_BYTES = 512 * 2**20
NAME_LETTERS = 120  # the end of a longer name is kept, since it tells the format
ROLE_WORDS = {"file": "the graph's file", "nodes": "the node table", "items": "the table of items"}
FILE_ROLES = tuple(ROLE_WORDS)  # the settings of an `Upload` that hold a token
# Each file counts as this many bytes more than it has, so that their number is bounded too.
FILE_OVERHEAD = 50_000


@dataclass(frozen=True, eq=False)
class File:
    data: bytes
    name: str
    access: Access = field(default_factory=Access)


class Uploads:
    def __init__(self, permanent: Mapping[str, File] | None = None) -> None:
        """`permanent` holds, by token, files that another process has stored."""
        self._guard = threading.RLock()
        self._recent = LRUCache[str, File](KEPT_BYTES, lambda file: len(file.data) + FILE_OVERHEAD)
        self._permanent = dict(permanent or {})

    def store(self, data: bytes, name: str, owner: str | None = None) -> str:
        """Keep a file, and return its token. The least recently used files make room.

        With no `owner` it is open to every visitor.
        """
        limits.require_within(len(data), limits.UPLOAD_BYTES, "bytes in one file")
        file = File(data, PureWindowsPath(name).name[-NAME_LETTERS:])
        token = _token(file)
        with self._guard:
            file = self._recent[token] = self._held(token) or file
            if owner is None:
                file.access.public = True
            else:
                file.access.owners[owner] = None
        return token

    def store_permanently(self, path: Path) -> str:
        """Keep a file named on the command line or in Python. A request can never name one."""
        require_file(path)
        limits.require_within(path.stat().st_size, limits.UPLOAD_BYTES, "bytes in one file")
        token = self.store(path.read_bytes(), path.name)
        self._permanent[token] = self.stored(token)
        return token

    def is_permanent(self, token: str) -> bool:
        return token in self._permanent

    def has(self, token: str) -> bool:
        return self._held(token) is not None

    def stored(self, token: str, what: str = "that file") -> File:
        if (file := self._held(token)) is None:
            raise InputError(f"This server no longer has {what}. Please upload it again.")
        return file

    def are_open_to(self, visitor: str, query: Mapping[str, str]) -> bool:
        """Whether the visitor may see all of the files that a reading names."""
        with self._guard:
            files = [file.access for file in self._named(query)]
            return all(each.is_open_to(visitor) or each.on_trial is None for each in files)

    def admit(self, visitor: str, query: Mapping[str, str], settled: bool) -> bool:
        """Whether the visitor may read the files in this way. See `Access.admits`."""
        try:
            reading = Upload.named_in(query)
        except InputError:
            return True  # it will be refused for that, before any file is read
        with self._guard:
            return all(file.access.admits(visitor, reading, settled) for file in self._named(query))

    def _named(self, query: Mapping[str, str]) -> list[File]:
        return [file for role in FILE_ROLES if (file := self._held(query.get(role, "")))]

    def _held(self, token: str) -> File | None:
        with self._guard:
            return self._permanent.get(token) or self._recent.get(token)


def _token(file: File) -> str:
    """The same file always gets the same token, so uploading it again revives its links."""
    digest = hmac.new(_secret(), file.name.encode(errors="replace") + b"/", "sha256")
    digest.update(file.data)
    return digest.hexdigest()[:32]


@cache
def _secret() -> bytes:
    """This installation's key for tokens, without which a guessed file could be confirmed."""
    try:
        return kept_key(cache_folder() / "upload-secret")
    except OSError:  # tokens then last only as long as the process
        return fresh_key()


class Upload(Source, ReadOptions):
    """The data set that is a visitor's files, named by their tokens, with how to read them."""

    name = "upload"
    title = "Your file"

    file: str = setting("", "File")
    nodes: str = setting("", "Node table", clears=("node_header", *NODE_ROLES))
    items: str = setting("", "Table of items")

    @classmethod
    def named_in(cls, query: Mapping[str, str]) -> Self:
        """The files and options that a query names. Its other settings are ignored."""
        return cls.checked({name: query[name] for name in cls.model_fields if name in query})

    def lost(self, uploads: Uploads) -> dict[str, str]:
        """By token, the role in words of each file that is needed and is not at hand."""
        needed = {getattr(self, role): ROLE_WORDS[role] for role in FILE_ROLES}
        return {token: words for token, words in needed.items() if token and not uploads.has(token)}

    def build(self, uploads: Uploads | None = None) -> Graph:
        if isinstance(seen := self.read(uploads or Uploads()), Reading):
            return seen.graph
        raise cast(InputError, seen.problem)

    def read(self, uploads: Uploads) -> Attempt:
        """A `Reading` if the files can be read, or else an `Attempt` that holds the problem."""
        if len(lost := self.lost(uploads)) > 1:
            missing = " or ".join(lost.values())
            raise InputError(f"This server no longer has {missing}. Please upload them again.")
        file = uploads.stored(self.file, ROLE_WORDS["file"])
        tables = (
            uploads.stored(token, ROLE_WORDS[role]) if (token := getattr(self, role)) else None
            for role in ("nodes", "items")
        )
        nodes, items = ((table.data, table.name) if table else None for table in tables)
        options, notes = self.model_dump(exclude={*FILE_ROLES}), []
        while True:
            seen = attempt(file.data, file.name, ReadOptions(**options), nodes, items)
            # A link may hold an option that no longer applies, and that its page therefore hid.
            # Such an option is dropped with a note. On the command line it is an error.
            if not isinstance(seen.problem, UnheededOptionError) or uploads.is_permanent(self.file):
                break
            del options[name := str(seen.problem.setting)]
            notes.append(f"The link's {name} does not apply to this file, and was left out.")
        if not isinstance(seen, Reading):
            return seen
        graph = with_county_names(seen.graph)
        return replace(seen, graph=replace(graph, notes=(*graph.notes, *notes)) if notes else graph)
