"""How much faster a sweep is on two local cores than on one. Run it on a quiet machine."""

import sys
import time

from eigenlens.core.sweep import Plan, local_cores, parse_values, plan_sweep, run_sweep, table_bytes

REPEATS = 2  # the best counts; each includes the start of the processes


def compare(title: str, plan: Plan) -> None:
    seconds: dict[int, list[float]] = {1: [], 2: []}
    tables = set()
    for _ in range(REPEATS):
        for workers, times in seconds.items():
            start = time.perf_counter()
            tables.add(table_bytes(plan, run_sweep(plan, workers=workers)))
            times.append(time.perf_counter() - start)
    one, two = map(min, seconds.values())
    same = "yes" if len(tables) == 1 else "NO"
    print(f"| {title} | {plan.size} | {one:.1f} s | {two:.1f} s | {one / two:.2f} | {same} |")


def main() -> None:
    if local_cores() < 2:
        sys.exit("This benchmark needs two cores.")
    vary = {"p2": parse_values("0.1:0.6:6"), "eps": parse_values("0.01:10:12:log")}
    print("| Sweep | Points | One core | Two cores | Speed-up | Same table |")
    print("|---|---|---|---|---|---|")
    compare("TwoLevel, 500 nodes", plan_sweep("twolevel", vary, replicates=12))
    compare("TwoLevel, 1,000 nodes", plan_sweep("twolevel", vary, {"count": 10}, replicates=4))


if __name__ == "__main__":
    main()
