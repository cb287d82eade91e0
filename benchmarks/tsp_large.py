"""Race LKH with POPMUSIC on many points, one thread each.

python benchmarks/tsp_large.py INSTANCE...

An instance is a TSPLIB file of points, or uniform:SIZE or clustered:SIZE. Tuning used seed 1.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np
from tsp_inputs import clustered_points, run_lkh_on_points, uniform_points

from likewise import Cities, solve
from likewise.tasks.instances import read_family

GENERATORS = {"uniform": uniform_points, "clustered": clustered_points}
SEED = 7000


def cities_of(name):
    kind, _, size = name.partition(":")
    if kind in GENERATORS:
        return Cities(GENERATORS[kind](int(size), SEED), metric="EUC_2D")
    return read_family("tsp", [Path(name)])[0]


def race(name):
    cities, steps = cities_of(name), []
    start = time.process_time()
    result = solve(
        "tsp",
        cities,
        random_state=0,
        progress=lambda step: steps.append((step.values[0], time.process_time() - start)),
    )
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    tour, seconds = run_lkh_on_points(cities.points, cities.metric)
    length = solve("tsp", cities, initial=tour, time_limit=1e-9).values[0]
    reached = min((spent for value, spent in steps if value <= 1.0002 * length), default=np.inf)
    print(
        f"| {Path(name).name.split('.')[0]} | {seconds:.0f} | {reached:.1f} "
        f"| {seconds / reached:.1f}× "
        f"| {result.cpu_seconds:.1f} | {result.values[0] / length - 1:+.3%} "
        f"| {result.gaps[0]:.1%} | {megabytes:.0f} |",
        flush=True,
    )


if __name__ == "__main__":
    solve("tsp", Cities(clustered_points(3000, 0)), generations=2)  # Loads the kernels.
    print("| Instance | LKH, s | Within 0.02%, s | Speed-up | Stops at, s | Excess | Gap | MB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in sys.argv[1:]:
        race(name)
