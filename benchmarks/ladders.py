"""How true the levels, the firmness and the word on seeds in different communities are."""

import argparse
from collections.abc import Iterator

import numpy as np
from community_graphs import draw_queries, joined_grids, nearest, row
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

from eigenlens.core import Graph, accuracy, find_community, load
from eigenlens.core.sources.networks import unweighted

MODELS = (  # the size of a block at each scale, the last being the graph's; edges a node in each
    ((20, 60, 600), (12, 5, 1.5)),
    ((64, 256, 1024), (13, 4, 1)),
    ((150, 900, 2700), (18, 9, 3)),
    ((800, 2400, 24_000), (10, 3, 1)),
    ((32, 128, 512), (10, 6, 4)),
    ((25, 100, 400, 1600), (18, 7, 2.5, 0.6)),
    ((80, 640), (14, 4)),
    ((300, 900), (9, 2)),
    ((1000,), (3,)),
    ((1000,), (20,)),
)


def nested(sizes: tuple[int, ...], degrees: tuple[float, ...], rng: np.random.Generator) -> Graph:
    edges = []
    for size, degree in zip(sizes, degrees, strict=True):
        starts = rng.integers(sizes[-1], size=int(sizes[-1] * degree / 2))
        edges.append([starts, starts - starts % size + rng.integers(size, size=len(starts))])
    return Graph.from_matrix(unweighted(np.hstack(edges).T, sizes[-1]))


def levels(queries: int, rng: np.random.Generator) -> None:
    row("Sizes", "Edges", "Every true level at F1 0.9", "With a level too many")
    row(*["---"] * 4)
    for sizes, degrees in MODELS:
        whole = extra = 0
        for _ in range(queries):
            graph, truths = nested(sizes, degrees, rng), [np.arange(size) for size in sizes[:-1]]
            seeds = rng.choice(np.flatnonzero(graph.degrees()[: sizes[0]]), 2, replace=False)
            found = find_community(graph, seeds).levels
            whole += all(max(accuracy(each, t).f1 for each in found) >= 0.9 for t in truths)
            extra += len(found) > max(len(truths), 1)
        row(", ".join(map(str, sizes)), " + ".join(map(str, degrees)), whole, extra)


def labelled_graphs(rng: np.random.Generator) -> Iterator[tuple[str, Graph]]:
    for name in ("karate", "football", "email", "lfr"):
        yield name, load(name)
    yield "digits", nearest(*load_digits(return_X_y=True))
    yield "six grids", joined_grids(14, 6, rng)


def words(queries: int, rng: np.random.Generator) -> None:
    row("Graph", "Said of seeds that differ", "Said of seeds that do not", "AUC of firmness")
    row(*["---"] * 4)
    for name, graph in labelled_graphs(rng):
        asked = draw_queries(graph, 4 * queries, 2, int(rng.integers(1000)))
        pairs = zip(asked[::2], asked[1::2], strict=True)
        mixed = [[a[0], b[0]] for (a, known), (b, _) in pairs if b[0] not in known]
        right, wrong, ranked = sum(bool(find_community(graph, s).homes) for s in mixed), 0, []
        for seeds, truth in asked[: 2 * queries]:
            found = find_community(graph, seeds)
            wrong += bool(found.homes)
            if 3 <= (true := np.isin(found.members, truth)).sum() <= len(true) - 3:
                ranked.append(roc_auc_score(true, found.firmness[found.members].round(6)))
        auc = f"{np.mean(ranked):.2f} on {len(ranked)}" if ranked else ""
        row(name, f"{right} of {len(mixed)}", f"{wrong} of {2 * queries}", auc)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=20, help="for each model, each a new draw")
    queries, rng = parser.parse_args().queries, np.random.default_rng(2012)
    levels(queries, rng)
    print()
    words(queries, rng)


if __name__ == "__main__":
    main()
