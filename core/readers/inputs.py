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
    """A path as its content; anything else as it is."""
    if not isinstance(source, Path):
        return source
    try:
        with blaming(NamedBytes(b"", source.name)):
            limits.require_within(source.stat().st_size, limits.UPLOAD_BYTES, "bytes")
        with source.open("rb") as stream:  # a pipe has no size
            return NamedBytes(stream.read(limits.UPLOAD_BYTES + 1), source.name)
    except OSError as error:
        raise InputError(f"{source.name}: {error.strerror}.") from error


@contextmanager
def blaming(source: Any) -> Iterator[None]:
    """Start the enclosed work's messages with the name of what is being read."""
    name = f"The {type(source).__name__}"
    if isinstance(source, NamedBytes):
        name = " ".join(re.split(r"[/\\]", source.name)[-1].split())[-100:] or "The file"
    try:
        with np.errstate(all="ignore"):  # results are checked instead
            yield
    except InputError as error:
        message = " ".join(str(error).split())
        error.args = (f"{name}: {message[0].lower()}{message[1:]}",)
        raise
