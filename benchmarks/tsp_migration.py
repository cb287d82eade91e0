"""How soon a TSP family gets close to its best known tours, with and without migration.

python benchmarks/tsp_migration.py [--kinds paper road] [--sizes 100 250 500] [--families 5]
"""

import argparse
import time

import numpy as np
from tsp_inputs import FAMILIES

from likewise import solve

EXCESSES = (0.1, 0.05, 0.02, 0.01)
GENERATIONS = 6


def trace(family, migration):
    """The CPU seconds from the call to the end of each generation, and the lengths by then."""
    seconds, start = [], time.process_time()
    result = solve(
        "tsp",
        family,
        migration=migration,
        generations=GENERATIONS,
        progress=lambda _: seconds.append(time.process_time() - start),
        random_state=0,
    )
    return np.array(seconds), result.history


def curves(family):
    """For each mode, the milliseconds an instance and the mean excess in percent, by generation."""
    traces = [trace(family, migration) for migration in ("auto", "none")]
    best = np.min([history[-1] for _, history in traces], axis=0)
    return [
        (1e3 * seconds / len(family), 100 * (history / best - 1).mean(axis=1))
        for seconds, history in traces
    ]


def time_to(excess, milliseconds, excesses):
    """Between two generations the excess is taken to fall geometrically."""
    return np.interp(
        -np.log(excess), -np.log(np.maximum(excesses, 1e-4)), milliseconds, right=np.nan
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=FAMILIES, default=["paper"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 250, 500, 1000])
    parser.add_argument("--families", type=int, default=5, help="how many of each kind and size")
    parser.add_argument("--seed", type=int, default=7000)
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        solve("tsp", FAMILIES[kind](100, 3, 0))  # Loads the kernels.

    print("| Family | N |", *(f"To {excess}% |" for excess in EXCESSES))
    print("|---|--:|" + "--:|" * len(EXCESSES))
    for kind in arguments.kinds:
        for size in arguments.sizes:
            seeds = range(arguments.seed, arguments.seed + arguments.families)
            both = np.mean([curves(FAMILIES[kind](size, 20, seed)) for seed in seeds], axis=0)
            times = [[time_to(excess, *curve) for curve in both] for excess in EXCESSES]
            cells = (f"{alone:.1f} / {ours:.1f} = {alone / ours:.1f}× |" for ours, alone in times)
            print(f"| {kind} | {size} |", *cells, flush=True)


if __name__ == "__main__":
    main()
