"""How long the built-in tours take to export, with an empty cache folder and then with a warm one.

    python benchmarks/exports.py [--against CHECKOUT] [TOUR ...]

`CHECKOUT` is a folder named `eigenlens` with another version, which is timed in the same run. Each
time is that of the whole command, with its start. Run it on a quiet machine. The CPU seconds count
the worker processes too, except on Windows.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
TOURS = ("model", "data", "communities")


def timed_export(checkout: Path, tour: str, folder: Path) -> tuple[float, str]:
    """The seconds that one export takes, and a cell of the table that gives them."""
    settings = {"PYTHONPATH": str(checkout.parent), "EIGENLENS_CACHE": str(folder / "cache")}
    output = folder / "tour.html"
    command = [sys.executable, checkout / "app.py", "export", f"tour:{tour}", "-o", output]
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, env=os.environ | settings, check=True, stderr=subprocess.DEVNULL)
    seconds, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    return seconds, f"{seconds:.1f} s ({cpu:.1f} s of CPU, {output.stat().st_size / 1e6:.1f} MB)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tours", nargs="*", default=TOURS)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    given = parser.parse_args()
    heads = ["Tour", "Empty cache", "Warm cache"]
    heads += ["The other version", "Empty / other", "Warm / other"] if given.against else []
    print(f"| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for tour in given.tours:
        with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
            runs = [timed_export(HERE, tour, Path(ours)) for _ in ("empty", "warm")]
            cells = [cell for _, cell in runs]
            if given.against:
                other, cell = timed_export(given.against.resolve(), tour, Path(theirs))
                cells += [cell, *(f"{seconds / other:.2f}" for seconds, _ in runs)]
        print(f"| {' | '.join([tour, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
