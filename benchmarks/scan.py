"""The scan of the whole spectrum, in CPU time with one BLAS thread.

python benchmarks/scan.py errors     against dense solves
python benchmarks/scan.py peers      against the kernel polynomial method, at the same error
python benchmarks/scan.py beads      a band past the limit on eigenpairs, beside ranks 0 to 20
python benchmarks/scan.py growth     time and memory, up to a million nodes
python benchmarks/scan.py peers --kwant=PYTHON    also Kwant's, under a Python that has it
"""

import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import families
import numpy as np
import plain_kpm
from families import symmetric_form
from threadpoolctl import threadpool_limits

from eigenlens.core import Graph, load, scan, spectrum
from eigenlens.core.solvers.local_density import SPREAD
from eigenlens.core.spectral.operators import operator_for

OPTIONS = dict(word[2:].split("=") for word in sys.argv[1:] if "=" in word)
SEEDS = range(3)
PATIENCE = 12  # a peer is given up at this many times the scan's time


def family(make, n=3000):
    return Graph.from_matrix(make(n, np.random.default_rng(1)))


GRAPHS = {
    "Beads, some with modules": lambda: load("twolevel", beads="E" * 14 + "2", count=75, size=40),
    "Planar mesh": partial(family, families.mesh),
    "Power law": partial(family, families.power_law),
    "Neighbours in 20 dimensions": partial(family, families.neighbours_in_20),
    "Planted blocks": partial(family, families.blocks),
    "Anderson cube": lambda: load("anderson", size=14),
}


def timed(work, *arguments, **keywords):
    started = time.process_time()
    result = work(*arguments, **keywords)
    return time.process_time() - started, result


class Truth:
    """A graph's dense solve, and how far estimates lie from it."""

    def __init__(self, graph):
        operator = operator_for(graph)
        self.form = symmetric_form(graph.weights(), operator.name)
        self.stretch = operator.metric(graph.degrees()) ** -0.5
        self.values, vectors = np.linalg.eigh(self.form.toarray())
        self.squares = (vectors * self.stretch[:, None]) ** 2

    def errors(self, windows, counts, share):
        """Relative errors of the counts and shares, in the windows with an eigenvalue or more."""
        weights = windows.weights(self.values)
        exact = weights.sum(axis=1)
        full = exact >= 1
        density = weights[full] @ self.squares.T
        shares = density.sum(axis=1) ** 2 / (density**2).sum(axis=1) / len(self.values)
        missed = 0 * shares if share is None else np.asarray(share)[full] / shares - 1
        return np.abs([np.asarray(counts)[full] / exact[full] - 1, missed])


def errors():
    print("| Graph | Probes | Counts: median, 95%, worst | Shares: the same |\n|---|---|---|---|")
    for name, make in GRAPHS.items():
        truth = Truth(graph := make())
        for probes in (8, 64):
            scans = [scan(graph, probes=probes, seed=seed) for seed in SEEDS]
            found = np.hstack([truth.errors(s.windows, s.counts, s.share) for s in scans])
            cells = (
                f"{np.median(each):.1%}, {np.quantile(each, 0.95):.0%}, {each.max():.0%} |"
                for each in found
            )
            print(f"| {name} | {probes} |", *cells, flush=True)


def by_scipy(truth, windows, *settings):
    shape = windows.middles, SPREAD * windows.width
    seconds, found = timed(plain_kpm.in_scipy, truth.form, truth.stretch, *shape, *settings)
    return seconds, *found


def by_kwant(truth, windows, *settings):
    parts = {name: getattr(truth.form, name) for name in ("data", "indices", "indptr")}
    shape = {"middles": windows.middles, "spread": SPREAD * windows.width}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(job := Path(folder, "job.npz"), stretch=truth.stretch, **parts, **shape)
        command = [OPTIONS["kwant"], "-W", "ignore", plain_kpm.__file__, job]
        command += [str(int(each)) for each in settings]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def race(peer, truth, windows, ours, target, shares):
    """The peer's least time, over ours, among settings that come within a tenth of our error."""
    best = np.inf
    for moments in (128, 256, 512):
        for probes in 2 ** np.arange(2, 11):
            runs = [peer(truth, windows, moments, probes, 0, shares)]
            if runs[0][0] > min(best, PATIENCE * ours):
                break
            runs += [peer(truth, windows, moments, probes, seed, shares) for seed in SEEDS[1:]]
            error = np.mean([truth.errors(windows, *run[1:]).mean(axis=1) for run in runs], axis=0)
            if (error <= 1.1 * target).all():
                best = min(best, *(run[0] for run in runs))
                break
    return f"{best / ours:.1f}" if best < np.inf else f"over {PATIENCE}"


def peers():
    entered = {"SciPy": by_scipy} | ({"Kwant": by_kwant} if "kwant" in OPTIONS else {})
    tasks = [(name, shares) for shares in (True, False) for name in entered]
    print("| Graph |", *(f"{name}{'' if shares else ', counts alone'} |" for name, shares in tasks))
    print("|---" * (len(tasks) + 1) + "|")
    for title, make in GRAPHS.items():
        truth = Truth(graph := make())
        runs = [timed(scan, graph, probes=16, seed=seed) for seed in SEEDS]
        ours, windows = min(seconds for seconds, _ in runs), runs[0][1].windows
        target = np.mean([truth.errors(windows, s.counts, s.share).mean(1) for _, s in runs], 0)
        cells = (race(entered[name], truth, windows, ours, target, each) for name, each in tasks)
        print(f"| {title} |", *(f"{cell} |" for cell in cells), flush=True)


def beads():
    planted = set(range(90, 2500, 205))
    pattern = "".join("2" if bead in planted else "E" for bead in range(2500))
    print("| Beads | First band | Found by one click | Scan / ranks 0-20 |\n|---|---|---|---|")
    cases = (40, "path", 0.01), (40, "grid", 0.005), (20, "path", 0.025), (20, "path", 0.05)
    for size, scaffold, links in cases:
        settings = {"size": size, "scaffold": scaffold, "link_density": links}
        graph = load("twolevel", beads=pattern, p2=0.1, seed=5, **settings)
        ours, seen = min((timed(scan, graph) for _ in range(3)), key=lambda run: run[0])
        theirs = min(timed(spectrum, graph, 20)[0] for _ in range(2))
        window = spectrum(graph, 20, near=seen.middle_of(*seen.bands[0]))
        hosts = window.group_mass.argmax(axis=0)[window.group_mass.max(axis=0) > 0.5]
        found = f"{len(planted & {*hosts.tolist()})} of {len(planted)}"
        cells = seen.describe(*seen.bands[0]), found, f"{ours / theirs:.2f}"
        print(
            f"| of {size}, on a {scaffold}, {links} |", *(f"{cell} |" for cell in cells), flush=True
        )


def growth():
    print("| Nodes | Edges | Seconds | Microseconds an edge | Peak MB |\n|---|---|---|---|---|")
    dense_beads = partial(load, "twolevel", beads="E", count=10_000, size=100, link_density=0.005)
    planted = (partial(family, families.blocks, n) for n in (60_000, 250_000, 1_000_000))
    for make in (*planted, dense_beads):
        n = (graph := make()).n
        tracemalloc.start()
        seconds, _ = timed(scan, graph)
        peak, edges = tracemalloc.get_traced_memory()[1] / 1e6, graph.edge_count
        tracemalloc.stop()
        print(f"| {n:,} | {edges:,} | {seconds:.1f} | {seconds / edges * 1e6:.1f} | {peak:,.0f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        for table in (errors, peers, beads, growth):
            if table.__name__ in sys.argv or len(sys.argv) == 1 + len(OPTIONS):
                table()
