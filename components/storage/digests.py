"""Names for calls and for data that are the same in every process which runs the same code."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from pydantic import BaseModel
from scipy import sparse

from .cache import PLAIN, has_no_equality

PACKAGE = Path(__file__).parents[2]
CODE = ("core/**/*.py", "components/**/*.py", "assets/maps/*")
LIBRARIES = ("networkx", "numpy", "pandas", "scipy")
VERSIONED = {__name__.partition(".")[0], *sys.stdlib_module_names}  # `code_version` covers these
DIGITS = 40


class NamelessError(Exception):
    """A value has no name that another process would know it by."""


@cache
def code_version(package: Path = PACKAGE) -> str:
    """It changes with any source file, with Python, and with the libraries that compute."""
    paths = sorted(path for pattern in CODE for path in package.glob(pattern) if path.is_file())
    files = [(path.relative_to(package).as_posix(), path.read_bytes()) for path in paths]
    return digest((sys.version, [metadata.version(name) for name in LIBRARIES], files))


def file_stamp(path: Path) -> tuple[str, int, int] | None:
    """It changes when the file does. None if there is no such file."""
    try:
        return str(path), path.stat().st_size, path.stat().st_mtime_ns
    except OSError:
        return None


def digest(value: Any, name_of: Callable[[Any], str] | None = None) -> str:
    """A hash of the value's content, or `NamelessError`.

    With `name_of`, an object that has no equality of its own counts by the name that it gives.
    """
    hashed = hashlib.sha256()
    for piece in _pieces(value, name_of):
        hashed.update(f"{len(piece)}:".encode())
        hashed.update(piece)
    return hashed.hexdigest()[:DIGITS]


def _pieces(value: Any, name_of: Callable[[Any], str] | None) -> Iterator[bytes | memoryview]:
    parts: Any = ()
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bytes):
        head = value
    elif isinstance(value, (*PLAIN, range)):
        head = ascii(value).encode()
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield f"{value.dtype.str} {value.shape}".encode()
        yield value.ravel().view(np.uint8).data
        return
    elif isinstance(value, sparse.csr_array):
        head, parts = b"csr", (value.shape, value.indptr, value.indices, value.data)
    elif isinstance(value, list | tuple):
        if set(map(type, value)) <= {str}:  # the labels of a large graph, in one step
            head = ascii(list(value)).encode()
        else:
            head, parts = f"{len(value)} items".encode(), value
    elif isinstance(value, Mapping):
        head, parts = b"mapping", [list(value.items())]
    elif isinstance(value, type | FunctionType):
        if value.__module__.partition(".")[0] not in VERSIONED or "<" in value.__qualname__:
            raise NamelessError(value)
        head = f"{value.__module__}:{value.__qualname__}".encode()
    elif isinstance(value, partial):
        head, parts = b"call", (value.func, value.args, value.keywords)
    elif name_of is not None and has_no_equality(value):
        head = f"named {name_of(value)}".encode()
    elif isinstance(value, BaseModel):
        head, parts = b"settings", (type(value), dict(value))
    elif is_dataclass(value):
        head, parts = b"fields", (type(value), [getattr(value, f.name) for f in fields(value)])
    else:
        raise NamelessError(value)
    yield head
    for part in parts:
        yield from _pieces(part, name_of)
