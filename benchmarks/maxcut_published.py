"""Solve Gset and Biq Mac graphs one at a time, against their published cuts.

    OPENBLAS_NUM_THREADS=1 python benchmarks/maxcut_published.py FOLDER

FOLDER holds the graphs and optima.csv, whose rows begin: file, problem, vertices, published value.
A run of 10 s ends early if it reaches the published value.
"""

import csv
import sys
import time
from pathlib import Path

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler
from scipy import sparse

from likewise import solve
from likewise.files.graphs.family import read_instances


def ten_seconds(weights, published):
    return solve("maxcut", weights, cpu_limit=10, target=published, random_state=0)


def annealing(weights):
    """Ten reads of D-Wave's annealer, with its own schedule."""
    edges = sparse.triu(weights, format="coo")
    model = dimod.BQM.from_numpy_vectors(
        np.zeros(edges.shape[0]), (edges.row, edges.col, edges.data), 0, "SPIN"
    )
    start = time.process_time()
    energy = SimulatedAnnealingSampler().sample(model, num_reads=10, seed=0).first.energy
    return (edges.sum() - energy) / 2, time.process_time() - start


def main(folder):
    with (folder / "optima.csv").open() as file:
        graphs = [row[:4] for row in csv.reader(file) if row[1] == "maxcut"]
    print("| Graph | Vertices | Published | Within 10 s | Stopping by itself | D-Wave annealing |")
    print("|---|---:|---:|---:|---:|---:|")
    for name, _, size, published in graphs:
        weights = read_instances("edges", [folder / name])[0].matrix
        results = ten_seconds(weights, int(published)), solve("maxcut", weights, random_state=0)
        runs = [*((result.values[0], result.cpu_seconds) for result in results), annealing(weights)]
        cells = " | ".join(f"{value:,.0f} in {seconds:.3f} s" for value, seconds in runs)
        print(f"| {name} | {int(size):,} | {int(published):,} | {cells} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
