"""The known transitions of the `anderson` data set. It takes some minutes.

python benchmarks/transitions.py
"""

import numpy as np
from scipy import optimize

from eigenlens.core import load, scan, sweep

RINGS = 233, 987
CUBES, REPLICATES, FIRST_SEED = [6, 9, 12], 80, 1000


def ring():
    """A localized IPR does not depend on size, and a spread one falls as 1/n. This lies midway."""
    rings = [load("anderson", lattice="quasiperiodic", size=size) for size in RINGS]

    def excess(eps):
        small, large = (np.nanmedian(scan(each, eps).ipr) for each in rings)
        return np.log(small / large) / np.log(RINGS[1] / RINGS[0]) - 0.5

    print(f"Ring: {optimize.brentq(excess, 0.4, 0.6, xtol=1e-4):.4f}, against 0.5", flush=True)


def cube():
    vary = {"eps": np.geomspace(0.02, 0.125, 9), "size": CUBES}
    options = {"replicates": REPLICATES, "k": 1, "spacing": True}
    plan = sweep.plan_sweep("anderson", vary, {"seed": FIRST_SEED}, **options)
    found = sweep.critical_coupling(plan, sweep.summarize(plan, sweep.run_sweep(plan), "spacing"))
    print(f"Cube: {found}, against {1 / 16.5:.4f}")


if __name__ == "__main__":
    ring()
    cube()
