"""A user's data before it is read, for a sweep that varies how it is read."""

import hashlib
import os
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..loading import load, require_file
from ..readers import ReadOptions, read_graph

NamedBytes = tuple[bytes, str]


@dataclass(frozen=True, eq=False)
class Original:
    """The data with a digest of it. It can be sent to workers, which need not have the file."""

    digest: str
    read: Callable[[ReadOptions], Graph]

    @classmethod
    def of_file(cls, file: NamedBytes, nodes: NamedBytes | None = None) -> Self:
        digest = hashlib.sha256(file[0])
        digest.update(hashlib.sha256(nodes[0] if nodes else b"").digest())
        return cls(digest.hexdigest(), partial(_read_file, file, nodes))

    @classmethod
    def of(cls, source: Any, extras: Mapping[str, Any]) -> Self:
        """The original of anything that `load` takes.

        `extras` are the arguments of `load` that are data themselves, such as `nodes`.
        """
        given = {"source": source, **extras}
        files = {role: _file(at) for role, at in given.items() if isinstance(at, str | os.PathLike)}
        if files.keys() == given.keys():
            return cls.of_file(files["source"], files.get("nodes"))
        # Equal objects may pickle differently. At worst a resume is then refused; tables never mix.
        digest = hashlib.sha256(pickle.dumps(given | files))
        return cls(digest.hexdigest(), partial(_read_object, source, dict(extras)))


def _file(name: str | os.PathLike[str]) -> NamedBytes:
    require_file(path := Path(name).expanduser())
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.UPLOAD_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}.") from error
    return data, path.name


def _read_file(file: NamedBytes, nodes: NamedBytes | None, options: ReadOptions) -> Graph:
    return read_graph(*file, options, nodes).graph


def _read_object(source: Any, extras: Mapping[str, Any], options: ReadOptions) -> Graph:
    return load(source, **extras, **options.model_dump(exclude_defaults=True))
