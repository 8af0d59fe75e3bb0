"""Large solves on every core against one, in wall time. Run it on a machine that is otherwise idle.

python benchmarks/cores.py                      every row
python benchmarks/cores.py dblp                 the rows whose names hold any of these words
python benchmarks/cores.py --against=FOLDER     also the `eigenlens` in that folder, on every core

Each solve has a process of its own. A row gives the best of three, or of `--runs=N`.
"""

import hashlib
import os
import subprocess
import sys
import time

import eigenlens as el

LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
BEADS = {"beads": "2", "count": 40, "size": 2500, "p1": 0.012, "p2": 0.003, "link_density": 2e-4}
ROWS = {
    "DBLP, k = 20": ("dblp", {}, 20),
    "100,000 nodes in beads, k = 20": ("twolevel", BEADS, 20),
    "100,000 nodes in beads, k = 100": ("twolevel", BEADS, 100),
    "Migration, k = 100": ("migration", {}, 100),
    "Senate, k = 100": ("senate", {}, 100),
}


def solve(row: str) -> None:
    source, settings, k = ROWS[row]
    graph = el.load(source, **settings)
    start = time.perf_counter()
    vectors = el.spectrum(graph, k).vectors
    print(time.perf_counter() - start, hashlib.sha256(vectors.tobytes()).hexdigest())


def timed(row: str, variables: dict[str, str]) -> tuple[float, str]:
    """The seconds of one solve, and a digest of its vectors."""
    unlimited = {name: value for name, value in os.environ.items() if name not in LIMITS}
    command = [sys.executable, __file__, f"--solve={row}"]
    seconds, digest = subprocess.check_output(command, env=unlimited | variables).split()
    return float(seconds), digest.decode()


def option(name: str) -> list[str]:
    return [word.split("=", 1)[1] for word in sys.argv if word.startswith(f"--{name}=")]


def main(words: list[str]) -> None:
    ways = {"Every core": {}, "One core": dict.fromkeys(LIMITS, "1")}
    ways |= {folder: {"PYTHONPATH": folder} for folder in option("against")}
    print("| Solve |", *(f"{way} |" for way in ways), "Same bits on one core |")
    print("|---" * (len(ways) + 2) + "|")
    for row in ROWS:
        if words and not any(word.lower() in row.lower() for word in words):
            continue
        rounds = range(int([*option("runs"), 3][0]))
        runs = [[timed(row, variables) for variables in ways.values()] for _ in rounds]
        (ours, digest), *others = map(min, zip(*runs, strict=True))
        cells = (f"{seconds:.3g} s, {seconds / ours:.2f}x |" for seconds, _ in others)
        same = "yes" if digest == others[0][1] else "no"
        print(f"| {row} | {ours:.3g} s |", *cells, f"{same} |", flush=True)


if __name__ == "__main__":
    if option("solve"):
        solve(option("solve")[0])
    else:
        main([word for word in sys.argv[1:] if not word.startswith("--")])
