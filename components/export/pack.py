"""The values of an exported file. Each is stored once, in a chunk that is unpacked when needed."""

import gzip
import hashlib
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..page.encoding import encoded, typed

LONG_ARRAY = 1_000  # entries; a shorter array is not worth rounding
GZIP_LEVEL = 6

Reference = dict[str, tuple[str, int]]  # {"$": (the name of a chunk, a position in it)}


@dataclass(frozen=True)
class Packed:
    """A value in a pack, and the names of all the chunks that hold a part of it."""

    reference: Reference
    chunks: frozenset[str]


class Pack:
    """A chunk is the gzip of three things: the length of a JSON list of values, that list, and the
    bytes of its arrays. The names of the chunks start with `name`, so that packs can be merged."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.chunks: dict[str, bytes] = {}
        self._known: dict[bytes, Reference] = {}
        self._values: list[bytes] = []
        self._arrays = bytearray()
        self._used: set[str] = set()

    def put(self, value: Any, rounded: bool = False) -> Reference:
        """A long array that may be `rounded` is stored as bytes, to be multiplied by its `step`."""
        if not isinstance(value, np.ndarray):
            return self._once(text := encoded(value), text)
        kind: dict[str, Any]
        kind, array = typed(value)
        if rounded and array.size >= LONG_ARRAY and (top := float(np.abs(array).max())) > 0:
            dtype = "i1" if array.min() < 0 else "u1"
            levels = np.iinfo(dtype).max
            kind = {"dtype": dtype, "step": top / levels}
            array = np.rint(array * (levels / top)).astype(dtype)
        content, known = array.tobytes(), len(self._known)
        span = [len(self._arrays), len(content)]
        stored = self._once(content + encoded(kind), encoded({**kind, "span": span}))
        if len(self._known) > known:
            self._arrays += content
        return stored

    def finish(self, value: Any) -> Packed:
        """Store a value whose parts were `put` since the last call, and close their chunk."""
        packed = Packed(self.put(value), frozenset(self._used))
        if self._values:
            listed = b"[" + b",".join(self._values) + b"]"
            content = struct.pack("<I", len(listed)) + listed + self._arrays
            self.chunks[self._open_chunk] = gzip.compress(content, GZIP_LEVEL, mtime=0)
        self._values, self._arrays, self._used = [], bytearray(), set()
        return packed

    @property
    def nbytes(self) -> int:
        return sum(map(len, self.chunks.values()))

    @property
    def _open_chunk(self) -> str:
        return f"{self.name}.{len(self.chunks)}"

    def _once(self, content: bytes, entry: bytes) -> Reference:
        key = hashlib.sha1(content, usedforsecurity=False).digest()
        if key not in self._known:
            self._known[key] = {"$": (self._open_chunk, len(self._values))}
            self._values.append(entry)
        self._used.add(self._known[key]["$"][0])
        return self._known[key]
