"""Solve single TSPs with no budget: TSPLIB's, one-way networks, and open routes.

python benchmarks/tsp_tsplib.py FOLDER...

A folder holds instances and optima.csv, with the columns name and value. Those of more than 2,500
cities are left to tsp_large.py.
"""

import csv
import re
import sys
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from likewise import Cities, InstanceError, solve
from likewise.tasks.instances import read_family

SEEDS = range(100, 105)
FIXED_EDGES = {"linhp318": 3869}
"""What a published value leaves out."""


def published(folder):
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        name = row["name"].split(".")[0]
        if "tsp" not in row["name"] or int(re.search(r"\d+", name)[0]) > 2500:
            continue
        instance = read_family("tsp", [folder / row["name"]])
        optimum = float(row["value"]) + FIXED_EDGES.get(name, 0)
        results = [solve("tsp", instance, random_state=seed) for seed in SEEDS]
        excess = np.array([result.values[0] / optimum - 1 for result in results])
        print(
            f"| {name} | {np.sum(excess == 0)} | {excess.mean():.3%} "
            f"| {max(result.cpu_seconds for result in results):.2f} "
            f"| {max(result.gaps[0] for result in results):.2%} |",
            flush=True,
        )


def one_way_networks(generator):
    """A planted round, and one random road out of each city."""
    seconds = []
    for size in generator.integers(50, 501, 100):
        costs, ring = np.full((size, size), np.inf), generator.permutation(size)
        for heads in (generator.integers(size, size=size), np.roll(ring, -1)):
            costs[ring, heads] = generator.uniform(1, 100, size)
        try:
            seconds.append(solve("tsp", costs, random_state=0).cpu_seconds)
        except InstanceError as error:
            print(error)
    print(f"One-way networks: {len(seconds)} of 100 solved, in at most {max(seconds):.2f} s")


def open_routes(generator):
    for size in (100, 500, 2000):
        pairs = []
        for points in generator.random((5, size, 2)):
            instances = Cities(points, closed=False), np.pad(cdist(points, points), (0, 1))
            results = [solve("tsp", instance, random_state=0) for instance in instances]
            pairs.append([(result.values[0], result.cpu_seconds) for result in results])
        length, seconds = np.divide(*np.mean(pairs, axis=0))
        print(f"Open over dummy city, {size} points: length {length - 1:+.3%}, time {seconds:.2f}×")


def main(folders):
    print("| Instance | Optimal, of 5 | Mean excess | Most CPU s | Widest gap |")
    print("|---|--:|--:|--:|--:|")
    for folder in folders:
        published(folder)
    one_way_networks(np.random.default_rng(7000))
    open_routes(np.random.default_rng(7000))


if __name__ == "__main__":
    main(map(Path, sys.argv[1:]))
