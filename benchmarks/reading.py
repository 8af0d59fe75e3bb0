"""How long files take to become graphs, against the usual reader: python benchmarks/reading.py"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import pandas as pd
from scipy import sparse

from eigenlens.core import load
from eigenlens.core.sources import source_named
from eigenlens.core.sources.files import data_folder

REPEATS = 3


def seconds(read: Callable[[], object]) -> float:
    """The least CPU time of a few runs."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = read()
        times.append(time.process_time() - start)
        del result  # freeing it is not counted
    return min(times)


def compare(title: str, path: Path, usual: Callable[[Path], nx.Graph]) -> None:
    graph, theirs = load(path), usual(path)
    assert (graph.n, graph.edge_count) == (len(theirs), theirs.number_of_edges())
    del theirs
    ours, baseline = seconds(lambda: load(path)), seconds(lambda: usual(path))
    print(
        f"| {title} | {graph.edge_count:,} | {ours:.2f} s | `{usual.__name__}` {baseline:.2f} s "
        f"| {ours / baseline:.2f} |"
    )


def main() -> None:
    source_named("dblp").fetch()
    dblp = data_folder() / "graphs" / "com-dblp.ungraph.txt.gz"
    print("| File | Edges | Eigenlens | NetworkX | Ratio |\n|---|---|---|---|---|")
    compare(dblp.name, dblp, nx.read_edgelist)
    migration = load("migration")
    upper = sparse.triu(migration.weights(), format="coo")
    ids = pd.Index(migration.ids)
    with tempfile.TemporaryDirectory() as folder:
        weighted = Path(folder) / "migration.txt"
        frame = pd.DataFrame({"from": ids[upper.row], "to": ids[upper.col], "weight": upper.data})
        frame.to_csv(weighted, sep=" ", header=False, index=False)
        compare("County migration, every weight different", weighted, nx.read_weighted_edgelist)


if __name__ == "__main__":
    main()
