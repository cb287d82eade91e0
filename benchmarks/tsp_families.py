"""Race the memetic TSP solver against tuned LKH on families of 20, one thread each.

python benchmarks/tsp_families.py [--sizes 100 250 500 1000] [--families 1]
"""

import argparse
import time

import numpy as np
from tsp_inputs import FAMILIES, run_lkh

from likewise import solve


def run_likewise(family, **options):
    """The lengths of the tours and the CPU seconds of the whole call."""
    start = time.process_time()
    values = solve("tsp", family, random_state=0, **options).values
    return values, time.process_time() - start


def race(family):
    """LKH's milliseconds an instance, then ours and our excess with and without migration."""
    lengths, seconds = np.transpose([run_lkh(costs) for costs in family])
    row = [1e3 * seconds.mean()]
    for options in ({}, {"migration": "none"}):
        values, seconds = run_likewise(family, **options)
        row += [1e3 * seconds / len(family), 100 * np.mean(values / lengths - 1)]
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=FAMILIES, default=["paper", "road"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 250, 500, 1000])
    parser.add_argument("--families", type=int, default=1, help="how many of each kind and size")
    parser.add_argument("--seed", type=int, default=7000)
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        run_likewise(FAMILIES[kind](100, 3, 0))  # Loads the kernels.

    print("| Family | N | LKH, ms | likewise, ms | Speed-up | Excess | No migration, ms | Excess |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for kind in arguments.kinds:
        for size in arguments.sizes:
            seeds = range(arguments.seed, arguments.seed + arguments.families)
            rows = [race(FAMILIES[kind](size, 20, seed)) for seed in seeds]
            lkh, ours, excess, alone, alone_excess = np.mean(rows, axis=0)
            print(
                f"| {kind} | {size} | {lkh:.1f} | {ours:.1f} | {lkh / ours:.1f}× | {excess:+.4f}% "
                f"| {alone:.1f} | {alone_excess:+.4f}% |",
                flush=True,
            )


if __name__ == "__main__":
    main()
