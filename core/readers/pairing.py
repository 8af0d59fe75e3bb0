"""Of files that arrive together, which holds the graph and which are its tables.

Names and order say nothing, and a node table can often be read as an edge list. So each file is
tried as a table of each other one, and judged by how well their ids agree.
"""

from collections.abc import Sequence
from itertools import permutations

from .inputs import NamedBytes
from .options import ReadOptions
from .pipeline import AUTOMATIC, preview

TABLE_ROLES = ("nodes", "items")


def agreement_of_ids(
    graph: NamedBytes, table: NamedBytes, role: str, options: ReadOptions = AUTOMATIC
) -> float:
    """From 0 to 1, how well `table` fits `graph` in one of the `TABLE_ROLES`.

    It is 0 if they cannot be read together. If they allow several readings, the first is judged.

    >>> edges, nodes = NamedBytes(b"a b\\nb c", "1"), NamedBytes(b"id,group\\na,x\\nb,y\\nc,y", "2")
    >>> agreement_of_ids(edges, nodes, "nodes"), agreement_of_ids(nodes, edges, "nodes")
    (1.0, 0.4)
    """
    nodes, items = (table, None) if role == "nodes" else (None, table)
    seen = preview(graph.data, graph.name, options, nodes, items)
    if seen.problem is not None and seen.problem.readings:
        first = ReadOptions(**seen.problem.readings[0].options)
        seen = preview(graph.data, graph.name, first, nodes, items)
    return seen.agreement if seen.problem is None else 0.0


def arranged(files: Sequence[NamedBytes]) -> dict[str, int] | None:
    """The position among two or three files of the graph's (`file`), and of each of its tables.

    It is None if no arrangement fits, or if two fit equally well.
    """
    fit = {
        (graph, table, role): agreement_of_ids(files[graph], files[table], role)
        for graph, table in permutations(range(len(files)), 2)
        for role in TABLE_ROLES
    }
    scored = []
    for graph in range(len(files)):
        others = [at for at in range(len(files)) if at != graph]
        for roles in permutations(TABLE_ROLES, len(others)):
            tables = dict(zip(roles, others, strict=True))
            fits = [fit[graph, table, role] for role, table in tables.items()]
            scored.append((sum(fits) if all(fits) else 0.0, {"file": graph, **tables}))
    (best, arrangement), (second, _), *_ = sorted(scored, key=lambda each: -each[0])
    return arrangement if best > second else None
