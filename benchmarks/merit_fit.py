"""Fit the weights of the merit and the temperature of firmness, and try each term left out.

The fit takes a candidate with a probability that grows as the exponential of its merit, and
maximizes the expected F1, less a ridge penalty. It needs the `benchmarks` extra.
"""

import argparse
import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from community_graphs import Query, draw_queries, other_graphs, row, standard_graphs
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

from eigenlens.core import Graph, load
from eigenlens.core.community import merit
from eigenlens.core.community.candidates import close_candidates, distinct, walk_scores
from eigenlens.core.community.region import region_around
from eigenlens.core.community.selection import REGION_SIZES

RANDOM_SEED = 5  # the benchmark draws its graphs and queries with another
RIDGE = 5e-5
FAMILIES = {  # how much each counts, and the queries with two seeds on each of its graphs
    "karate": (1, 60),
    "dolphins": (0.5, 50),
    "football": (1, 100),
    "email": (1, 80),
    "LFR": (1.5, 16),
    "DBLP": (2, 240),
    "ego networks": (2, 60),
    "blocks": (1, 10),
    "senate": (0.5, 20),
    "migration": (0.5, 24),
    "neighbours": (1.5, 16),
    "nested blocks": (0.5, 20),
    "grids": (0.5, 16),
}


@dataclass(frozen=True)
class Trial:
    """One query, with its c candidates on the m nodes that any of them holds."""

    family: str
    terms: merit.Terms
    f1: np.ndarray  # (c,)
    sets: np.ndarray  # (m, c) bools
    true: np.ndarray  # (m,) bools


def fitting_queries(ego_folder: Path | None) -> Iterator[tuple[str, Graph, list[Query]]]:
    for family, _, graph in chain(standard_graphs(None, ego_folder), other_graphs(RANDOM_SEED)):
        count = FAMILIES[family][1]
        counts = {1: count // 5, 2: count, 3: count // 5}
        queries = [q for k in counts for q in draw_queries(graph, counts[k], k, RANDOM_SEED + k)]
        yield family, graph, queries
    # These two bound the worth of keeping a seed: one of two matters, and one of six does not.
    beads = np.arange(500).reshape(5, 100)
    yield "blocks", load("twolevel"), [(bead[[i, -i]], bead) for bead in beads for i in (1, 2, 3)]
    graph = load("lfr")
    pairs = zip(graph.communities[:15], graph.communities[1:16], strict=True)
    yield "LFR", graph, [(np.append(own[:5], other[0]), own) for own, other in pairs]


def trial(family: str, graph: Graph, seeds: np.ndarray, truth: np.ndarray) -> Trial:
    region = region_around(graph, seeds, None, REGION_SIZES[0])
    sets, terms = merit.all_terms(region, distinct(close_candidates(region, walk_scores(region))))
    sets[region.seeds] = True
    true, used = region.holding(truth), sets.any(axis=1)
    f1 = 2 * sets[true].sum(axis=0) / (sets.sum(axis=0) + len(truth))
    return Trial(family, terms, f1, sets[used], true[used])


def trials_in(cache: Path, ego_folder: Path | None) -> list[Trial]:
    """Delete the cache after a change to the candidates or the terms."""
    if not cache.exists():
        made = (
            vars(trial(family, graph, *query))
            for family, graph, queries in fitting_queries(ego_folder)
            for query in queries
        )
        cache.write_bytes(pickle.dumps([each for each in made if len(each["f1"])]))
    return [Trial(**each) for each in pickle.loads(cache.read_bytes())]


def importance(trials: Sequence[Trial]) -> np.ndarray:
    """Of each trial; they sum to 1."""
    counts = Counter(each.family for each in trials)
    shares = np.array([FAMILIES[each.family][0] / counts[each.family] for each in trials])
    return shares / shares.sum()


def fitted(trials: Sequence[Trial], names: Sequence[str]) -> dict[str, float]:
    terms = np.vstack([np.column_stack([each.terms[name] for name in names]) for each in trials])
    f1, counts = np.concatenate([each.f1 for each in trials]), [len(each.f1) for each in trials]
    owner, starts = np.arange(len(trials)).repeat(counts), np.cumsum(counts) - counts
    shares, spread = importance(trials), terms.std(axis=0)
    terms /= spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        merits = terms @ weights
        chances = np.exp(merits - np.maximum.reduceat(merits, starts)[owner])
        chances /= np.add.reduceat(chances, starts)[owner]
        expected = np.add.reduceat(chances * f1, starts)
        slope = (shares[owner] * chances * (f1 - expected[owner])) @ terms
        return RIDGE * weights @ weights / 2 - shares @ expected, RIDGE * weights - slope

    start, positive = np.zeros(len(names)), [(0, None)] * len(names)
    best = minimize(loss, start, jac=True, bounds=positive, tol=1e-12).x / spread
    return dict(zip(names, best.round(1).tolist(), strict=True))


def left_out(trials: Sequence[Trial], names: Sequence[str]) -> dict[str, dict[str, float]]:
    """For each family, the weights that the others give."""
    families = dict.fromkeys(each.family for each in trials)
    return {out: fitted([t for t in trials if t.family != out], names) for out in families}


def merits(each: Trial, weights: dict[str, float]) -> np.ndarray:
    return np.sum([weight * each.terms[name] for name, weight in weights.items()], axis=0)


def left_out_f1(trials: Sequence[Trial], names: Sequence[str]) -> np.ndarray:
    weights = left_out(trials, names)
    return np.array([each.f1[merits(each, weights[each.family]).argmax()] for each in trials])


def squared_errors(trials: Sequence[Trial], weights: dict[str, float], temperature: float) -> float:
    """The Brier score of the members' firmness, as the chance that they truly belong."""
    errors = []
    for each in trials:
        values = merits(each, weights)
        members = each.sets[:, values.argmax()]
        firmness = each.sets[members] @ softmax(values / temperature)
        errors.append(np.mean((firmness - each.true[members]) ** 2))
    return float(importance(trials) @ errors)


def fitted_temperature(trials: Sequence[Trial], weights: dict[str, float]) -> float:
    best = minimize_scalar(lambda t: squared_errors(trials, weights, t), bounds=(0.5, 50))
    return round(float(best.x), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a file for the candidates; made if it is missing")
    parser.add_argument("--ego", type=Path, help="a folder of SNAP's .edges and .circles files")
    options = parser.parse_args()
    trials, names = trials_in(options.cache, options.ego), list(merit.WEIGHTS)
    weights = fitted(trials, names)
    print(f"{len(trials):,} queries\nWEIGHTS = {weights}")
    print(f"TEMPERATURE = {fitted_temperature(trials, weights)}\n")

    family, full = np.array([each.family for each in trials]), left_out_f1(trials, names)
    row("Term left out", "Change in mean F1", "Family that loses most", "Its change")
    row(*["---"] * 4)
    for name in names:
        change = left_out_f1(trials, [other for other in names if other != name]) - full
        least, loser = min((change[family == each].mean(), each) for each in set(family))
        row(name, f"{importance(trials) @ change:+.3f}", loser, f"{least:+.3f}")

    scores = []
    for out, own in left_out(trials, names).items():
        temperature = fitted_temperature([t for t in trials if t.family != out], own)
        tried = [t for t in trials if t.family == out]
        scores.append([squared_errors(tried, own, each) for each in (temperature, 1e-6)])
    graded, flat = np.mean(scores, axis=0)
    print(f"\nBrier score of firmness: {graded:.3f}; of calling every member firm: {flat:.3f}.")


if __name__ == "__main__":
    main()
