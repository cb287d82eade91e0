"""What migration earns the memetic Max-Cut: the CPU time to equal cuts, with it and without.

    OPENBLAS_NUM_THREADS=1 python benchmarks/maxcut_migration.py

Each row averages the progress of five families of 20, set-up included. The shortfall is from the
best cuts that either run ends with.
"""

import numpy as np

from likewise import similar_instances, solve

SEEDS = range(2016, 2021)
SHORTFALLS = (1e-4, 2e-5)


def progress_of(family, migration, seconds):
    steps = []
    result = solve(
        "maxcut",
        family,
        migration=migration,
        cpu_limit=seconds,
        progress=steps.append,
        random_state=0,
    )
    return np.array([step.fraction * seconds for step in steps]), result.history


def compare(label, families, seconds):
    times = np.linspace(0, seconds, 1001)
    curves = {"none": [], "auto": []}
    for family in families:
        runs = {migration: progress_of(family, migration, seconds) for migration in curves}
        best = np.max([history[-1] for _, history in runs.values()], axis=0).mean()
        for migration, (spent, history) in runs.items():
            curves[migration].append(
                np.interp(times, spent, 1 - history.mean(axis=1) / best, left=1)
            )
    for shortfall in SHORTFALLS:
        alone, together = (
            times[np.mean(curve, axis=0) <= shortfall].min(initial=np.inf) * 1000 / 20
            for curve in curves.values()
        )
        cells = [
            f"{ms:.1f}" if ms < np.inf else f"over {seconds * 50:.0f}" for ms in (alone, together)
        ]
        gain = f"{alone / together:.1f}" if max(alone, together) < np.inf else ""
        print(f"| {label} | {100 * shortfall:g}% | {' | '.join(cells)} | {gain} |", flush=True)


def main():
    print("| Family | Redrawn | Shortfall | Without, ms an instance | With | Gain |")
    print("|---|---:|---:|---:|---:|---:|")
    for size, change in [(250, 0.05), (500, 0.05), (1000, 0.05), (500, 0.002), (500, 1)]:
        families = (similar_instances(size, change=change, random_state=seed) for seed in SEEDS)
        seconds = 0.3 * (size / 500) ** 2 + 0.05
        compare(f"Dense, {size:,} | {100 * change:g}%", families, seconds)


if __name__ == "__main__":
    main()
