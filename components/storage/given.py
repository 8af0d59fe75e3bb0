"""A graph that Python handed to the page, as a data set."""

from ...core.errors import InputError
from ...core.graph import Graph
from ...core.sources.source import Source


class Given(Source):
    name = "python"
    title = "Your graph"

    def build(self, graph: Graph | None = None) -> Graph:
        if graph is None:
            raise InputError("This link is to a graph that was shown from Python.", "source")
        return graph
