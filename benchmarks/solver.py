"""The eigensolver against plain SciPy, in CPU time with one BLAS thread.

python benchmarks/solver.py                 every row
python benchmarks/solver.py senate sweep    the rows whose names hold any of these words
python benchmarks/solver.py --all-cores     in wall time, with the libraries' own threads
"""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

from eigenlens.core import Graph, load, spectra, spectrum
from eigenlens.core.errors import MissingDataError
from eigenlens.core.solving import Solver
from eigenlens.core.spectral.operators import symmetric_form

ALL_CORES = "--all-cores" in sys.argv
CLOCK = time.perf_counter if ALL_CORES else time.process_time
TOLERANCE = 2e-6  # the residual that a first solve aims at
Build = Callable[[], Graph]
Row = tuple[str, float | None, float, str]  # the plain call, its seconds, ours, and a remark

PLAIN = {
    "eigsh": lambda form, m, near: eigsh(form, m, which="LA", tol=TOLERANCE),
    "eigsh, tol=0": lambda form, m, near: eigsh(form, m, which="LA"),
    "shift-invert": lambda form, m, near: eigsh(
        form, m, sigma=1 + 1e-9 if near is None else near, tol=TOLERANCE
    ),
    "eigh": lambda form, m, near: np.linalg.eigh(form.toarray()),
    "eigh, subset": lambda form, m, near: linalg.eigh(
        form.toarray(), subset_by_index=(form.shape[0] - m, form.shape[0] - 1)
    ),
}
SMALL = ("eigsh", "eigh", "eigh, subset")
MEDIUM = ("eigsh", "shift-invert", "eigh, subset")
LARGE = ("eigsh",)  # the factors of these graphs fill in, and take minutes


def plain(
    method: str, graph: Graph, k: int, eps: float | None = None, near: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The walk's eigenvalues and unit vectors, as one would write it by hand."""
    values, vectors = PLAIN[method](symmetric_form(graph.weights(eps), "walk").matrix, k + 1, near)
    order = np.argsort(-values)[: k + 1]
    degrees = graph.degrees(eps)
    vectors = vectors[:, order] / np.sqrt(np.where(degrees > 0, degrees, np.inf))[:, None]
    return values[order], vectors / np.linalg.norm(vectors, axis=0)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of as many runs as fit in a second, up to 20."""
    seconds: list[float] = []
    while sum(seconds) < 1 and len(seconds) < 20:
        start = CLOCK()
        result = work()
        seconds.append(CLOCK() - start)
    return min(seconds), result


def first_solve(build: Build, k: int, methods: tuple[str, ...], near: float | None = None) -> Row:
    graph = build()
    ours, result = timed(lambda: spectrum(graph, k, near=near))
    runs = {method: timed(partial(plain, method, graph, k, near=near)) for method in methods}
    best = min(runs, key=lambda method: runs[method][0])
    seconds, (values, vectors) = runs[best]
    ipr = np.abs((vectors**4).sum(axis=0) / result.ipr - 1)[~result.repeated].max()
    return best, seconds, ours, f"values {np.abs(values - result.values).max():.0e}, IPR {ipr:.0e}"


def sweep(build: Build, couplings: np.ndarray) -> Row:
    graph = build()
    ours, found = timed(lambda: [result.values for result in spectra(graph, couplings)])
    seconds, _ = timed(lambda: [plain("eigsh", graph, 100, eps)[0] for eps in couplings])
    strict, exact = timed(lambda: [plain("eigsh, tol=0", graph, 100, eps)[0] for eps in couplings])
    difference = np.abs(np.subtract(found, exact)).max()
    return "eigsh", seconds, ours, f"values {difference:.0e}; {strict / ours:.1f}x default `eigsh`"


def drag(build: Build) -> Row:
    """The page's order: outwards from the default, 40 steps a decade, in both directions."""
    graph = build()
    solver, seconds = Solver(graph), []
    for step in sorted(range(-20, 21), key=abs):
        start = CLOCK()
        solver.at(graph.default_eps * 10 ** (step / 40))
        seconds.append(CLOCK() - start)
    remark = f"median of 41; slowest {max(seconds):.3f} s; holds {solver.nbytes / 2**20:.0f} MB"
    return "eigsh", timed(lambda: plain("eigsh", graph, 100))[0], float(np.median(seconds)), remark


def scale(count: int, size: int) -> Row:
    graph = beads(count, size)()
    tracemalloc.start()
    seconds, _ = timed(lambda: spectrum(graph, 20))
    peak = tracemalloc.get_traced_memory()[1] + graph.nbytes
    tracemalloc.stop()
    return "", None, seconds, f"{graph.edge_count:,} edges; peak {peak / 2**20:,.0f} MB with them"


def beads(count: int, size: int, **settings: object) -> Build:
    """A sparse TwoLevel with a mean degree of about 20."""
    densities = {"p1": 30 / size, "p2": 7.5 / size, "link_density": 0.5 / size}
    return partial(
        load, "twolevel", **{"beads": "2", "count": count, "size": size, **densities, **settings}
    )


def random_graph(n: int) -> Build:
    return partial(load, "twolevel", beads="E", size=n, e_density=20 / n)


def grid() -> Graph:
    paths = (sparse.diags_array([1.0, 1.0], offsets=[1, -1], shape=(n, n)) for n in (151, 200))
    return Graph.from_matrix(sparse.kronsum(*paths))


def rows() -> Iterator[tuple[str, Callable[[], Row]]]:
    senate, migration, small = (partial(load, name) for name in ("senate", "migration", "twolevel"))
    mixed = beads(60, 500, beads="2E3", e_density=0.04, scaffold="grid", growing=True)
    for name, *arguments in (
        ("Senate", senate, 100, MEDIUM),
        ("Migration", migration, 100, MEDIUM),
        ("TwoLevel, 30,000 nodes", beads(30, 1000), 100, LARGE),
        ("TwoLevel, 100,000 nodes", beads(40, 2500), 100, LARGE),
        ("TwoLevel, mixed growing beads on a grid", mixed, 100, LARGE),
        ("Small: karate", partial(load, "karate"), 33, ("eigh",)),
        ("Small: TwoLevel, 500 nodes", small, 100, SMALL),
        ("Small: TwoLevel, 500 nodes, k = 30", small, 30, SMALL),
        ("Small: TwoLevel, 500 nodes, k = 5", small, 5, SMALL),
        ("Unstructured: random, 1,500 nodes", random_graph(1500), 100, SMALL),
        ("Unstructured: random, 20,000 nodes", random_graph(20_000), 100, LARGE),
        ("Unstructured: random, 20,000 nodes, k = 10", random_graph(20_000), 10, LARGE),
        ("Unstructured: 151 x 200 grid", grid, 100, ("shift-invert",)),
        ("Window: Senate, near 0.02", senate, 100, ("shift-invert",), 0.02),
    ):
        yield name, partial(first_solve, *arguments)
    yield (
        "Sweep: Senate, 100 eps from 0.01 to 1",
        partial(sweep, senate, np.geomspace(0.01, 1, 100)),
    )
    yield (
        "Sweep: Senate, 100 eps from 0.001 to 10",
        partial(sweep, senate, np.geomspace(1e-3, 10, 100)),
    )
    yield "Drag: Senate", partial(drag, senate)
    yield "Drag: Migration", partial(drag, migration)
    for count, size in ((40, 2500), (40, 25_000), (400, 2500)):
        yield f"Scale: {count} beads of {size:,}, k = 20", partial(scale, count, size)


def main(words: list[str]) -> None:
    print("| Work | Fastest plain call | Its time, s | Eigenlens, s | Ratio | Difference, notes |")
    print("|---|---|---|---|---|---|")
    for name, measure in rows():
        if words and not any(word.lower() in name.lower() for word in words):
            continue
        try:
            method, theirs, ours, remark = measure()
        except MissingDataError:
            print(f"| {name} | | | | | its data are missing |")
            continue
        seconds, ratio = (f"{theirs:.3g}", f"{theirs / ours:.1f}x") if theirs else ("", "")
        print(f"| {name} | {method} | {seconds} | {ours:.3g} | {ratio} | {remark} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(None if ALL_CORES else 1):
        main([word for word in sys.argv[1:] if word != "--all-cores"])
