"""`embed` beside scikit-learn's `SpectralEmbedding` and scikit-network's `Spectral`.

    python benchmarks/embedding.py DATA_FOLDER [chosen] [held-out] [speed]

Each method gets the same weights, and as many dimensions as there are classes. The rows are scaled
to length 1 and given to the same k-means, and the figure is the mean adjusted Rand index over its
seeds. The last three columns force each remedy, which is what the rule was chosen from.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import families
import numpy as np
from community_graphs import row
from embedding_graphs import Case, chosen_on, held_out
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.manifold import SpectralEmbedding
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize
from sknetwork.embedding import Spectral

from eigenlens.core import Graph, InputError
from eigenlens.core.embedding import Remedy, embed

SEEDS = 3
NODES, DIMENSIONS = 100_000, 10


def agreement(coordinates: np.ndarray, classes: np.ndarray) -> float:
    known, points = classes >= 0, normalize(coordinates)
    runs = (KMeans(points.shape[1], n_init=4, random_state=seed) for seed in range(SEEDS))
    scores = [adjusted_rand_score(classes[known], run.fit_predict(points)[known]) for run in runs]
    return float(np.mean(scores))


def by_scikit_learn(weights: sparse.csr_array, dimensions: int) -> np.ndarray:
    method = SpectralEmbedding(dimensions, affinity="precomputed", random_state=0)
    return method.fit_transform(sparse.csr_matrix(weights))


def quality(cases: Iterable[Case]) -> None:
    peers = "scikit-learn", "scikit-network"
    row("Graph", "Nodes", "Classes", "Wasted", "Remedy", "embed", *peers, *Remedy)
    table = []
    for name, weights, classes in cases:
        graph, count = Graph.from_matrix(weights), len(np.unique(classes[classes >= 0]))
        found = embed(graph, count)
        theirs = Spectral(count).fit_transform(sparse.csr_matrix(weights))
        compared = found.coordinates, by_scikit_learn(weights, count), theirs
        table.append([agreement(each, classes) for each in compared])
        forced = [_forced(graph, count, remedy, classes) for remedy in Remedy]
        row(name, graph.n, count, len(found.waste), found.remedy, *table[-1], *forced)
    scores = np.array(table)
    row("Mean", *[""] * 4, *(f"{mean:.3f}" for mean in scores.mean(axis=0)))
    lead = scores[:, 0] - scores[:, 1:].max(axis=1)
    print(f"Of {len(lead)}, {np.sum(lead > 0.05)} lead the best peer by more than 0.05,", end=" ")
    print(f"and {np.sum(lead < -0.05)} trail it by more. The worst trails by {-lead.min():.3f}.")


def _forced(graph: Graph, count: int, remedy: Remedy, classes: np.ndarray) -> float | str:
    try:
        return agreement(embed(graph, count, remedy=remedy).coordinates, classes)
    except InputError:
        return "-"


def speed() -> None:
    """scikit-learn factors the matrix, which is practical at this size only on flat graphs."""
    row("Graph", "Remedy", "embed, CPU s", "scikit-learn, CPU s", "Ratio")
    for family in (*families.FLAT, families.blocks):
        weights = family(NODES, np.random.default_rng(0))
        methods = (embed, by_scikit_learn) if family in families.FLAT else (embed,)
        rounds = [[_seconds(each, weights) for each in methods] for _ in range(SEEDS)]
        ours, *theirs = np.median(rounds, axis=0).tolist()
        compared = (theirs[0], theirs[0] / ours) if theirs else ("not run", "")
        row(family.__name__, embed(weights, DIMENSIONS).remedy, ours, *compared)


def _seconds(method: Callable[..., object], weights: sparse.csr_array) -> float:
    start = time.process_time()
    method(weights, DIMENSIONS)
    return time.process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    folder, parts = Path(sys.argv[1]), sys.argv[2:] or ["chosen", "held-out", "speed"]
    if "chosen" in parts:
        quality(chosen_on(folder))
    if "held-out" in parts:
        quality(held_out())
    if "speed" in parts:
        speed()
