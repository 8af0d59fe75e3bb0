"""What is being read: a file's bytes or a Python object, and the name that messages give it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import limits
from ..errors import InputError


class NamedBytes(NamedTuple):
    """A file's content, and its name for messages and for telling its format."""

    data: bytes
    name: str


def opened(source: Any) -> Any:
    """The content of a file if `source` is a path, or else `source` itself."""
    if not isinstance(source, Path):
        return source
    try:
        with blaming(NamedBytes(b"", source.name)):
            limits.require_within(source.stat().st_size, limits.UPLOAD_BYTES, "bytes")
        # A pipe reports no size, so the read itself is bounded too.
        with source.open("rb") as stream:
            return NamedBytes(stream.read(limits.UPLOAD_BYTES + 1), source.name)
    except OSError as error:
        raise InputError(f"{source.name}: {error.strerror}.") from error


@contextmanager
def blaming(source: Any) -> Iterator[None]:
    """Prefix the message of any `InputError` in this block with the name of what is being read."""
    name = f"The {type(source).__name__}"
    if isinstance(source, NamedBytes):
        name = " ".join(re.split(r"[/\\]", source.name)[-1].split())[-100:] or "The file"
    try:
        # NumPy's warnings are silenced, since the readers check their results themselves.
        with np.errstate(all="ignore"):
            yield
    except InputError as error:
        message = " ".join(str(error).split())
        error.args = (f"{name}: {message[0].lower()}{message[1:]}",)
        raise
