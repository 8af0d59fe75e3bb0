"""Graphs in which nothing is localized but by chance, and graphs with a known host."""

from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from eigenlens.core import Graph, load
from eigenlens.core.findings import findings
from eigenlens.core.places import trials
from eigenlens.core.places.trials import Claim, Trial
from eigenlens.core.processes import Crew
from eigenlens.core.readers.readings.agreement import agreement


def of_network(network):
    return Graph.from_matrix(nx.to_scipy_sparse_array(network))


def gnp(n, degree, seed):
    return of_network(nx.fast_gnp_random_graph(n, degree / n, seed=seed))


def attachment(n, edges, seed):
    return of_network(nx.barabasi_albert_graph(n, edges, seed=seed))


def regular(n, degree, seed):
    return of_network(nx.random_regular_graph(degree, n, seed=seed))


def cloud(n, dimensions, seed):
    return load(np.random.default_rng(seed).standard_normal((n, dimensions)), kind="observations")


def log_normal(n, degree, seed, sigma=1.5):
    """G(n, p) with independent, widely spread weights."""
    upper = sparse.triu(gnp(n, degree, seed).within, format="csr")
    upper.data = np.random.default_rng(seed).lognormal(0, sigma, upper.nnz)
    return Graph.from_matrix(upper + upper.T)


def permuted_within_groups(graph, seed):
    """The groups and their coupling, with the weights inside each group in a random order."""
    random, blocks = np.random.default_rng(seed), []
    for nodes in map(graph.partition.members, range(len(graph.partition.names))):
        block, upper = np.zeros((len(nodes),) * 2), np.triu_indices(len(nodes), 1)
        block[upper] = random.permutation(graph.within[nodes][:, nodes].toarray()[upper])
        blocks.append(block + block.T)
    return replace(graph, within=Graph.from_matrix(sparse.block_diag(blocks)).within)


def anonymous(graph, seed):
    """The weights alone, with the nodes shuffled; and each new node's old index."""
    old = np.random.default_rng(seed).permutation(graph.n)
    return Graph.from_matrix(graph.weights()[old][:, old]), old


def planted(kind, n, degree, size, seed):
    """G(n, p) with a clique laid over it, or a pocket or 2-module tied in; and those nodes."""
    random = np.random.default_rng(seed)
    weights, nodes = gnp(n, degree, seed).within.toarray(), random.permutation(n)
    host, rest = nodes[:size], nodes[size:]
    if kind != "clique":
        weights[host] = weights[:, host] = 0
        ends = random.choice(host, size), random.choice(rest, size)
        weights[ends] = weights[ends[::-1]] = 1
    same_module = np.arange(size)[:, None] % 2 == np.arange(size) % 2
    density = {"clique": 1, "pocket": 12 / size, "2-module": np.where(same_module, 0.8, 0.2)}[kind]
    inside = np.triu(random.random((size, size)) < density, 1)
    weights[np.ix_(host, host)] = inside + inside.T
    return Graph.from_matrix(weights), np.sort(host)


def jaccard(one, other):
    return len(np.intersect1d(one, other)) / len(np.union1d(one, other))


def vote_table(votes):
    """A graph from a (voters, items) array of 1, -1 and 0, by way of the reader."""
    return load(_ballots(votes).drop(columns="session"))


def sessions(tables):
    """The same for several such arrays, each a layer."""
    return load(pd.concat([_ballots(votes, number) for number, votes in enumerate(tables, 1)]))


def _ballots(votes, session=1):
    voter, item = np.nonzero(votes)
    cast = np.where(votes[voter, item] > 0, "yes", "no")
    names = {"voter": [f"v{i}" for i in voter], "item": [f"{session}-{j}" for j in item]}
    return pd.DataFrame({**names, "vote": cast, "session": session})


def with_absences(votes, random):
    """Most voters miss a few items, and some miss most."""
    missed = np.where(random.random(len(votes)) < 0.08, random.uniform(0.5, 0.97, len(votes)), 0.06)
    return votes * (random.random(votes.shape) >= missed[:, None])


def coin_flips(voters, items, seed, layers=1):
    random = np.random.default_rng(seed)
    flips = random.choice([-1, 1], (layers, voters, items))
    tables = [with_absences(each, random) for each in flips]
    return vote_table(tables[0]) if layers == 1 else sessions(tables)


def permuted_votes(graph, seed):
    """A real table of votes, with each item's votes dealt out among those who were present."""
    random, values = np.random.default_rng(seed), graph.features.values.tocsc(copy=True)
    for start, stop in pairwise(values.indptr):
        random.shuffle(values.data[start:stop])
    values, layers = values.tocsr(), graph.layers.codes
    blocks = [agreement(values[layers == each].toarray()) for each in np.unique(layers)]
    within, features = (
        sparse.block_diag(blocks, format="csr"),
        replace(graph.features, values=values),
    )
    return replace(graph, within=within, features=features)


def ideal_points(positions, items, seed, noise=0.3):
    """Votes by voters on one line, on items that each cut the line somewhere."""
    random = np.random.default_rng(seed)
    cuts = random.uniform(positions.min(), positions.max(), items)
    leaning = positions[:, None] - cuts + noise * random.normal(size=(len(positions), items))
    return np.sign(leaning).astype(int) * random.choice([-1, 1], items)


def bloc(voters, size, loyalty, seed, items=150):
    """Coin flips, but the first `size` voters follow one line on a share `loyalty` of the items."""
    random = np.random.default_rng(seed)
    votes = random.choice([-1, 1], (voters, items))
    follows = random.random((size, items)) < loyalty
    votes[:size] = np.where(follows, random.choice([-1, 1], items), votes[:size])
    return vote_table(with_absences(votes, random))


def random_contacts(people, hours, seed, each_hour=900):
    """Some people are far more sociable than others, but nobody prefers anybody."""
    random = np.random.default_rng(seed)
    sociable = random.lognormal(0, 0.7, people)
    pairs = random.choice(people, (2, hours * each_hour), p=sociable / sociable.sum())
    table = pd.DataFrame(
        {"source": pairs[0], "target": pairs[1], "layer": np.arange(pairs.shape[1]) % hours}
    )
    return load(table[table.source != table.target].value_counts().rename("weight").reset_index())


MARGINS = {
    "Gaussian": lambda random, shape: random.standard_normal(shape),
    "uniform": lambda random, shape: random.random(shape),
    "log-normal": lambda random, shape: random.lognormal(size=shape),
    "exponential": lambda random, shape: random.exponential(size=shape),
    "counts": lambda random, shape: random.poisson(3, shape),
    "heavy-tailed": lambda random, shape: random.standard_t(3, shape),
}


def points(kind, n, dimensions, seed):
    return MARGINS[kind](np.random.default_rng(seed), (n, dimensions)).astype(float)


def observations(table):
    return load(table, kind="observations")


def annotated(table, neighbours=15):
    """As AnnData, with a neighbour graph of another recipe than ours and a layout made from it."""
    import anndata

    distances, nearest = KDTree(table).query(table, neighbours)
    gaps = (distances - distances[:, 1:2])[:, 1:]
    weights = np.exp(-2 * gaps / np.maximum(gaps.mean(axis=1, keepdims=True), 1e-12))
    ends = np.arange(len(table)).repeat(neighbours - 1), nearest[:, 1:].ravel()
    one_way = sparse.csr_array((weights.ravel(), ends), (len(table),) * 2)
    either = sparse.csr_matrix(one_way + one_way.T - one_way * one_way.T)
    data = anndata.AnnData(table, obsp={"connectivities": either}, obsm={"X_umap": table[:, :2]})
    data.uns["neighbors"] = {"params": {"n_neighbors": neighbours}}
    return load(data)


def scattered(n, recipe, seed, mapped, dimensions=2):
    """Random points joined by nearness, with or without their coordinates."""
    where = np.random.default_rng(seed).random((n, dimensions))
    tree = KDTree(where)
    if recipe == "radius":
        pairs = tree.query_pairs(
            np.median(tree.query(where, 11)[0][:, -1]), output_type="ndarray"
        ).T
    else:
        pairs = np.arange(n).repeat(8), tree.query(where, 9)[1][:, 1:].ravel()
    one_way = sparse.csr_array((np.ones(len(pairs[0])), tuple(pairs)), (n, n))
    return Graph.from_matrix(one_way.maximum(one_way.T), coordinates=where if mapped else None)


def correlations(variables, samples, seed, module=0, strength=0.0, negatives="drop"):
    """Independent variables, but for the first `module`, which correlate at `strength`."""
    random = np.random.default_rng(seed)
    table = random.standard_normal((samples, variables))
    shared = random.standard_normal((samples, 1))
    table[:, :module] = np.sqrt(1 - strength) * table[:, :module] + np.sqrt(strength) * shared
    return load(np.corrcoef(table.T), kind="matrix", negatives=negatives)


def two_mode(rows, columns, seed, degree=5):
    """Some columns are far more popular than others, but no row prefers any."""
    random = np.random.default_rng(seed)
    popular = random.lognormal(0, 0.8, columns)
    return load(
        1.0 * (random.random((rows, columns)) < degree * popular / popular.sum()), kind="two-mode"
    )


def small_world(n, rewired, seed):
    return of_network(nx.watts_strogatz_graph(n, 10, rewired, seed))


def far_points(n, count, distance, seed):
    """A Gaussian cloud in the plane, whose first `count` points lie `distance` deviations away."""
    table = points("Gaussian", n, 2, seed)
    table[:count, 0] += distance
    return observations(table)


def nested_blocks(seed, degrees=(12, 4, 1), size=40):
    """24 blocks in 4 larger ones, with the nodes shuffled; and the members of all 28."""
    random = np.random.default_rng(seed)
    block = random.permutation(24 * size) // size
    rates = np.divide(degrees, [size, 5 * size, 18 * size])
    apart = 1 * (block[:, None] != block) + (block[:, None] // 6 != block // 6)
    upper = np.triu(random.random(apart.shape) < rates[apart], 1)
    truth = [
        np.flatnonzero(each == code) for each in (block, block // 6) for code in np.unique(each)
    ]
    return Graph.from_matrix(1.0 * (upper + upper.T)), truth


def recovered(found, truth, index):
    """How many of the true sets some place matches at this Jaccard index."""
    return sum(any(jaccard(each.members, nodes) >= index for each in found) for nodes in truth)


def gene_module(seed, strength=0.57, negatives="drop"):
    return correlations(150, 100, seed, 15, strength, negatives)


def is_found(result, nodes, **asked):
    """Whether some rank is beyond chance, and is made of a place that is like these nodes."""
    found = findings(result, **asked)
    return any(
        each.verdict.beyond_chance
        and any(jaccard(part.place.members, nodes) >= 0.5 for part in each.parts)
        for each in found
    )


def share_beyond_chance(result):
    return sum(each.verdict.beyond_chance for each in findings(result)) / len(result.values)


# Each takes a seed, and a scale for its sizes.
NOISE = {
    "coin flips": lambda seed, s: coin_flips(int(110 * s), 70, seed),
    "coin flips in sessions": lambda seed, s: coin_flips(int(45 * s), 90, seed, layers=7),
    "contacts in layers": lambda seed, s: random_contacts(int(100 * s), 7, seed, int(450 * s)),
    **{
        f"{kind} cloud in {d}-D": lambda seed, s, kind=kind, d=d: observations(
            points(kind, int(550 * s), d, seed)
        )
        for kind, d in (("Gaussian", 3), ("uniform", 2), ("log-normal", 4), ("counts", 4))
    },
    **{
        f"{kind} cloud as AnnData": lambda seed, s, kind=kind: annotated(
            points(kind, int(500 * s), 4, seed)
        )
        for kind in ("Gaussian", "uniform", "log-normal")
    },
    **{
        f"points joined by {recipe}, {'with' if mapped else 'without'} coordinates": (
            lambda seed, s, recipe=recipe, mapped=mapped: scattered(
                int(650 * s), recipe, seed, mapped
            )
        )
        for recipe in ("radius", "nearness")
        for mapped in (True, False)
    },
    "correlations of few observations": lambda seed, s: correlations(int(170 * s), 35, seed),
    "absolute correlations": lambda seed, s: correlations(
        int(130 * s), 250, seed, negatives="absolute"
    ),
    "signed correlations": lambda seed, s: correlations(int(130 * s), 60, seed, negatives="keep"),
    "two modes": lambda seed, s: two_mode(int(450 * s), int(140 * s), seed),
}


class DrawnTrial(Trial):
    """A trial whose surrogates' tightness is just a number from `draw`."""

    most_draws, nodes, flat = 39, np.arange(100), False
    null = SimpleNamespace(drawn="numbers", keeps="", resampled="")

    def __init__(self, draw):
        self.draw, self.known = draw, []

    def drawn(self, alternating=False):
        return self.known

    def next_search(self, alternating):
        leak = np.exp(-self.draw(1)[0])
        return lambda: SimpleNamespace(least_leak=lambda size: leak)


def false_alarms(family, alpha, runs, seed):
    """How often a draw of the null itself passes the test, looks and all."""
    draw = getattr(np.random.default_rng(seed), family)

    def tightness(count):
        return 10 + draw(size=count)

    claims = (Claim(DrawnTrial(tightness), 10, np.exp(-tightness(1)[0])) for _ in range(runs))
    return np.mean([trials.tested([each], alpha, Crew(0))[0].beyond for each in claims])
