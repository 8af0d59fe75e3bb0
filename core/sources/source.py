"""What a data set must provide."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from ..graph import Graph
from ..settings import Settings


@dataclass(frozen=True)
class Preset:
    title: str
    settings: Mapping[str, Any]  # of the data set


class Source(Settings):
    """A data set: its settings, declared with `setting`, and how to build its graph from them."""

    name: ClassVar[str]  # in links and commands
    title: ClassVar[str]
    credit: ClassVar[str] = ""
    presets: ClassVar[Mapping[str, Preset]] = {}

    @abstractmethod
    def build(self) -> Graph: ...

    def files(self) -> list[Path]:
        """The files that `build` reads, after downloading those that it cannot do without.

        A graph is kept on disk for as long as they stay the same. An optional one may be absent.
        """
        return []

    def fetch(self) -> None:
        """Download all that `build` can use and the data folder lacks."""
        self.files()
