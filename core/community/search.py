"""Find the community around some seeds."""

from collections.abc import Iterable
from typing import Any, Literal

from ..graph import Graph
from ..settings import setting
from .region import region_around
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
    region = region_around(graph, seeds, eps, REGION_NODES)
    return reseeded(region, chosen, chosen.reseeds if method == "talk" else 0)
