"""How long files take to become graphs, against the usual reader: python benchmarks/reading.py"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from eigenlens.core import InputError, load
from eigenlens.core.sources import source_named
from eigenlens.core.sources.files import data_folder

REPEATS = 3


def seconds(read: Callable[[], object], repeats: int = REPEATS) -> float:
    """The least CPU time of a few runs."""
    times = []
    for _ in range(repeats):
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


def kinds(scale: int) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Tables about as long as published ones at scale 1, each with the options that read it."""
    draw = np.random.default_rng(0).integers
    rows = np.arange(300_000 * scale)
    cast = np.array(["yes", "no", "abstain"])[draw(0, 3, len(rows))]
    votes = {"voter": rows % 150, "item": rows // 150, "session": rows // 15_000, "vote": cast}
    yield "Votes, long", pd.DataFrame(votes), {"layer_coupling": "adjacent"}
    wide = pd.DataFrame(cast.reshape(150, -1)).add_prefix("bill ").rename_axis("voter")
    yield "Votes, wide", wide.reset_index(), {}
    rows = np.arange(100_000 * scale)
    who = draw(0, 250, len(rows))
    contacts = {
        "t": 1_250_000_000 + rows // 20 * 20,
        "i": who,
        "j": (who + draw(1, 30, len(rows))) % 250,
    }
    yield "Contacts, by day", pd.DataFrame(contacts), {"layer_width": "day"}
    users, films = draw(0, 1000 * scale, len(rows)), draw(0, 2000, len(rows))
    ratings = pd.DataFrame({"userId": users, "movieId": films, "rating": draw(1, 6, len(rows))})
    yield "Ratings", ratings, {"kind": "two-mode"}
    series = draw(0, 100, (int(400 * scale**0.5), 50))
    correlations = pd.DataFrame(np.corrcoef(series).round(5)).add_prefix("r")
    yield "Correlations", correlations, {"negatives": "drop"}
    columns = pd.DataFrame(draw(0, 2, (10, 5000 * scale - 1))).add_prefix("c")
    yield f"{columns.shape[1]:,} columns", columns, {"kind": "two-mode"}


def time_kind(title: str, path: Path, options: dict[str, Any], repeats: int) -> None:
    def unasked() -> None:
        with suppress(InputError):
            load(path)

    ours, asking = seconds(lambda: load(path, **options), repeats), seconds(unasked, repeats)
    baseline = seconds(lambda: pd.read_csv(path))
    size = path.stat().st_size / 1e6
    print(f"| {title} | {size:.0f} MB | {ours:.2f} s | {asking:.2f} s | {ours / baseline:.1f} |")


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
        print("\n| Table | Size | To the graph | With no options | Times `read_csv` |")
        print("|---|---|---|---|---|")
        for scale in (1, 10):
            for title, table, options in kinds(scale):
                table.to_csv(path := Path(folder) / "table.csv", index=False)
                time_kind(title, path, options, REPEATS if scale == 1 else 1)


if __name__ == "__main__":
    main()
