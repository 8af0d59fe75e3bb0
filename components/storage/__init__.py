"""All that one app, notebook or command remembers. Two of them share only the disk."""

from dataclasses import dataclass, field

from ...core.graph import Graph
from .archive import Archive
from .cache import Cache
from .uploads import Uploads


@dataclass(frozen=True, eq=False)
class Storage:
    cache: Cache = field(default_factory=Cache)
    uploads: Uploads = field(default_factory=Uploads)
    given: Graph | None = None  # the graph that `show` or `figure` was given
    archive: Archive = field(default_factory=Archive.in_cache_folder)
