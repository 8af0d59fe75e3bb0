"""How much faster a sweep is on two local cores than on one. Run it on a quiet machine."""

import sys
import time

from eigenlens.core.sweep import local_cores, parse_values, plan_sweep, run_sweep, table_bytes

REPEATS = 3


def main() -> None:
    if local_cores() < 2:
        sys.exit("This benchmark needs two cores.")
    vary = {"p2": parse_values("0.1:0.6:6"), "eps": parse_values("0.01:10:12:log")}
    plan = plan_sweep("twolevel", vary, replicates=12)
    seconds: dict[int, list[float]] = {1: [], 2: []}
    tables = set()
    for _ in range(REPEATS):
        for workers, times in seconds.items():
            start = time.perf_counter()
            tables.add(table_bytes(plan, run_sweep(plan, workers=workers)))
            times.append(time.perf_counter() - start)

    print(f"TwoLevel, {plan.size} points; best of {REPEATS}, with the start of the processes.\n")
    print("| Cores | Seconds | Speed-up | Same table |\n|---|---|---|---|")
    for workers, times in seconds.items():
        speed_up, same = min(seconds[1]) / min(times), "yes" if len(tables) == 1 else "NO"
        print(f"| {workers} | {min(times):.1f} | {speed_up:.2f} | {same} |")


if __name__ == "__main__":
    main()
