"""Find the community around some seeds."""

from collections.abc import Iterable
from typing import Any, Literal

from ..graph import Graph
from ..settings import setting
from .automatic import automatic
from .region import node_indices, region_around
from .result import Community
from .ritz import REGION_NODES, RitzSettings
from .talk import reseeded


class CommunitySettings(RitzSettings):
    """The default method has no settings; the others are the talk's."""

    method: Literal["auto", "talk"] = setting(
        "auto", "Method", choices={"auto": "automatic", "talk": "as in the talk"}
    )
    reseeds: int = setting(12, "Reseeds", 0, 30)

    def applies(self, name: str) -> bool:
        return name == "method" or self.method == "talk"


def find_community(
    graph: Graph,
    seeds: Iterable[int | str],
    eps: float | None = None,
    method: str = "auto",
    **settings: Any,
) -> Community:
    """The community around `seeds`, which are node indices or ids."""
    chosen = CommunitySettings.checked({"method": method, **settings})
    indices = node_indices(graph, seeds)
    if chosen.method == "auto":
        return automatic(graph, indices, eps)
    return reseeded(region_around(graph, indices, eps, REGION_NODES), chosen, chosen.reseeds)
