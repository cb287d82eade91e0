"""Solve single TSPLIB instances, with no budget and for up to 10 s, against their published optima.

python benchmarks/tsp_tsplib.py FOLDER

The folder holds the instances and optima.csv, with the columns name, problem and value.
"""

import argparse
import csv
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from likewise import solve
from likewise.files.graphs.instances import read_instances


class Reached(Exception):
    """Ends a run that has found the optimum."""


def run(costs, optimum, **budget):
    """The excess over the optimum in percent, and the seconds taken."""
    lengths = []

    def watch(progress):
        lengths.append(progress.values[0])
        if budget and lengths[-1] <= optimum:
            raise Reached

    start = time.perf_counter()
    with suppress(Reached):
        solve("tsp", costs, progress=watch, random_state=0, **budget)
    return f"{100 * (lengths[-1] / optimum - 1):.3f}% | {time.perf_counter() - start:.3f} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    # Loads the kernels, those for clusters too.
    places = np.random.default_rng(0).random(10).repeat(20)
    solve("tsp", abs(places[:, None] - places))

    print("| Instance | N | No budget: excess | s | Up to 10 s: excess | s |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        if row["problem"] in ("tsp", "atsp"):
            (instance,) = read_instances("tsplib", [folder / row["name"]])
            costs, optimum = instance.matrix, float(row["value"])
            cells = run(costs, optimum), run(costs, optimum, time_limit=10)
            print(f"| {row['name']} | {len(costs)} |", *cells, flush=True)


if __name__ == "__main__":
    main()
