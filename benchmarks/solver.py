"""The eigensolver against plain SciPy, in CPU time with one BLAS thread.

python benchmarks/solver.py                 every row
python benchmarks/solver.py senate sweep    the rows whose names hold any of these words
python benchmarks/solver.py families        the table of graph families alone; it needs Unix
python benchmarks/solver.py families --sizes=5000,50000 --seed=3
python benchmarks/solver.py --all-cores     in wall time, with the libraries' own threads
"""

import signal
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from families import FAMILIES, FLAT, symmetric_form
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh, lobpcg
from threadpoolctl import threadpool_limits

from eigenlens.core import Graph, load, spectra, spectrum
from eigenlens.core.errors import MissingDataError
from eigenlens.core.progress import watched
from eigenlens.core.solving import Solver

ALL_CORES = "--all-cores" in sys.argv
CLOCK = time.perf_counter if ALL_CORES else time.process_time
TOLERANCE = 2e-6  # the residual that a first solve aims at
OPTIONS = {"sizes": "2000,12000", "seed": "1"} | dict(
    word[2:].split("=") for word in sys.argv[1:] if "=" in word
)
PATIENCE = 20  # a plain call is stopped at this many times our own time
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
    values, vectors = PLAIN[method](symmetric_form(graph.weights(eps), "walk"), k + 1, near)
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


def worst_range() -> Row:
    ranges = (partial(load, "senate", first=first, last=first + 39) for first in range(2, 78, 3))
    runs = [first_solve(build, 100, ("eigsh",)) for build in ranges]
    return min(runs, key=lambda row: row[1] / row[2])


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


def shared_work(build: Build, couplings: np.ndarray) -> Row:
    """`spectra` against `spectrum` at each coupling, in turns, so that both meet the same load."""
    graph = build()
    along, ours, alone = spectra(graph, couplings), 0.0, 0.0
    for eps in couplings:
        start, _, middle = CLOCK(), next(along), CLOCK()
        spectrum(graph, eps=eps)
        ours, alone = ours + middle - start, alone + CLOCK() - middle
    return "`spectrum` at each", alone, ours, ""


def scale(count: int, size: int) -> Row:
    graph = beads(count, size)()
    tracemalloc.start()
    seconds, _ = timed(lambda: spectrum(graph, 20))
    peak = tracemalloc.get_traced_memory()[1] + graph.nbytes
    tracemalloc.stop()
    return "", None, seconds, f"{graph.edge_count:,} edges; peak {peak / 2**20:,.0f} MB with them"


def previews(build: Build) -> Row:
    """Over two decades around the default, against exact solves in the middle of each quarter."""
    graph = build()
    solver, start = Solver(graph), CLOCK()
    anchors = solver.anchors(graph.default_eps / 10, graph.default_eps * 10)
    for eps in anchors:
        solver.prepare(eps)
    ready, seconds, errors = CLOCK() - start, [], []
    for eps in np.sort(anchors)[:-1] * 10 ** (1 / 8):
        took, guess = timed(partial(solver.preview, eps))
        seconds.append((took, *timed(partial(spectrum, graph, eps=eps))))
        errors.append(np.abs(guess.ipr / seconds[-1][2].ipr - 1))
    ours, exact = np.median([times[:2] for times in seconds], axis=0)
    typical, worst = np.median(errors, axis=1).max(), np.max(errors)
    remark = f"{len(anchors)} anchors in {ready:.1f} s; IPR {typical:.0e}, at worst {worst:.0e}"
    return "a solve", exact, ours, remark


def first_ranks(count: int, size: int) -> Row:
    graph, arrivals, reports = beads(count, size)(), [], []
    start = CLOCK()
    with watched(lambda doing, fraction: reports.append(CLOCK())):
        Solver(graph, 20).at(early=lambda s: arrivals.append((len(s.values), CLOCK() - start)))
    whole, silence = CLOCK() - start, np.diff([start, *reports, CLOCK()]).max()
    when = ", ".join(f"{ranks} ranks at {seconds / whole:.0%}" for ranks, seconds in arrivals)
    return "", None, whole, f"{when}; a report at least every {silence:.1f} s"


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
    yield "Senate, the worst of 26 ranges of 40 Congresses", worst_range
    yield (
        "Sweep: Senate, 100 eps from 0.01 to 1",
        partial(sweep, senate, np.geomspace(0.01, 1, 100)),
    )
    yield (
        "Sweep: Senate, 100 eps from 0.001 to 10",
        partial(sweep, senate, np.geomspace(1e-3, 10, 100)),
    )
    for name, build, count in (
        ("Senate", senate, 100),
        ("Senate", senate, 21),
        ("Migration", migration, 9),
    ):
        couplings = np.geomspace(0.01, 1, count)
        yield (
            f"Shared work: {name}, {count} eps from 0.01 to 1",
            partial(shared_work, build, couplings),
        )
    yield "Drag: Senate", partial(drag, senate)
    yield "Drag: Migration", partial(drag, migration)
    yield "Preview: Senate", partial(previews, senate)
    yield "Preview: Migration", partial(previews, migration)
    yield "First ranks: 10 beads of 100,000, k = 20", partial(first_ranks, 10, 100_000)
    for count, size in ((40, 2500), (40, 25_000), (400, 2500)):
        yield f"Scale: {count} beads of {size:,}, k = 20", partial(scale, count, size)


def by_lobpcg(form: sparse.csr_array, count: int, top: float, size: float) -> np.ndarray:
    """With Jacobi's preconditioner, to the residual that `eigsh` is asked for."""
    matrix = top * sparse.eye_array(form.shape[0], format="csr") - form
    start = np.random.default_rng(0).standard_normal((form.shape[0], count))
    jacobi = sparse.diags_array(1 / matrix.diagonal(), format="csr")
    with warnings.catch_warnings(action="ignore"):
        found = lobpcg(matrix, start, M=jacobi, largest=False, tol=TOLERANCE * size, maxiter=10**5)
    return top - found[0]


def within(seconds: float, work: Callable[[], Any], runs: float = np.inf) -> tuple[float, Any]:
    """The best time of a few runs and the result, or infinity if one takes longer than given."""

    def stop(*_: object) -> None:
        if not isinstance(sys.exception(), TimeoutError):  # the last one may still be on its way
            raise TimeoutError

    signal.signal(signal.SIGPROF, stop)
    times, result = [], None
    with suppress(TimeoutError):
        while sum(times) < 0.15 and len(times) < runs:
            signal.setitimer(signal.ITIMER_PROF, seconds, 0.5)  # again, if SciPy swallows it
            start, result = CLOCK(), work()
            times.append(CLOCK() - start)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return min(times, default=np.inf), result


def race(graph: Graph, k: int, operator: str, flat: bool) -> tuple[str, float, float]:
    """The fastest plain call that finds the same values, its time, and ours."""
    ours, result = within(600, partial(spectrum, graph, k, operator=operator))
    top, scale = (1, 1) if operator == "walk" else (0, graph.degrees().max())
    values = result.values if operator == "walk" else -result.values
    size = np.abs(values).max()

    def form() -> sparse.csr_array:
        return symmetric_form(graph.weights(), operator)

    calls = {
        "eigsh": lambda: eigsh(form(), k + 1, which="LA", tol=TOLERANCE)[0],
        "shift-invert": lambda: eigsh(form(), k + 1, sigma=top + 1e-12 * scale, tol=TOLERANCE)[0],
        "LOBPCG": lambda: by_lobpcg(form(), k + 1, top, size),
    }
    if not flat and graph.n > 5000:  # the factors fill in, and cannot be stopped
        del calls["shift-invert"]
    winner, best = "", PATIENCE * ours
    for name in sorted(calls, key=lambda name: not (flat and name == "shift-invert")):
        seconds, found = within(best, calls[name])
        if seconds < best and np.abs(np.sort(found)[::-1] - values).max() < 1e-5 * size:
            winner, best = name, seconds
    return winner, best, ours


def families() -> None:
    cases, ratios, slowest = list(product(("walk", "laplacian"), (20, 100))), [], np.inf
    print("| Family | Nodes |", *(f"{operator}, k = {k} |" for operator, k in cases))
    print("|---" * 6 + "|")
    for family, n in product(FAMILIES, map(int, OPTIONS["sizes"].split(","))):
        graph = Graph.from_matrix(family(n, np.random.default_rng(int(OPTIONS["seed"]))))
        print(f"| {family.__name__.replace('_', ' ')} | {n:,} |", end="")
        for operator, k in cases:
            winner, theirs, ours = race(graph, k, operator, family in FLAT)
            ratios.append(theirs / ours)
            slowest = min(slowest, ratios[-1]) if ours > 0.05 else slowest
            against = f"{ratios[-1]:.1f}x {winner}" if winner else f"over {PATIENCE}x"
            print(f" {ours:.2g} s, {against} |", end="", flush=True)
        print()
    mean = np.exp(np.log(ratios).mean())
    print(f"\nGeometric mean {mean:.2f}x; the least of those over 50 ms, {slowest:.2f}x.\n")


def main(words: list[str]) -> None:
    if not words or "families" in words:
        families()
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
        main([word for word in sys.argv[1:] if not word.startswith("--")])
