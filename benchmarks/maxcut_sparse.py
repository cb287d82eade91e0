"""Race a tuned annealer on sparse cuts and models, one thread each.

python benchmarks/maxcut_sparse.py [FOLDER]

With a FOLDER of Gset graphs and their optima.csv, those are raced too, and searched for 10 s.
Tuning used seed 0.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from maxcut_inputs import KINDS, anneal, from_cut, tuned_betas
from scipy import sparse

from likewise import solve
from likewise.tasks.instances import read_family

SEED, RUNS = 7000, 3


def race(name, model):
    """Energies are minimised, so a cut counts as minus its weight."""
    betas = tuned_betas(model)
    theirs, seconds = np.mean([anneal(model, betas, seed) for seed in range(RUNS)], axis=0)

    def ours(**options):
        results = [solve("ising", model, random_state=seed, **options) for seed in range(2 * RUNS)]
        return np.array([(result.values[0], result.cpu_seconds) for result in results]).T

    tenth = ours(cpu_limit=seconds / 10)[0].mean()
    speed_up = seconds / np.median(ours(cpu_limit=seconds, target=theirs)[1])
    alone, alone_seconds = ours().mean(axis=1)
    print(
        f"| {name} | {theirs:,.1f} | {seconds:.1f} | {tenth:,.1f} | {speed_up:.0f}× "
        f"| {alone:,.1f} | {alone_seconds:.2f} |",
        flush=True,
    )


def main(folder=None):
    print("| Kind | Annealer | s | In a tenth of that | Speed-up | Stopping by itself | s |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, make in KINDS.items():
        race(name, make(SEED))
    rows = csv.DictReader(Path(folder, "optima.csv").read_text().splitlines()) if folder else []
    best = {row["name"]: float(row["value"]) for row in rows if row["name"].startswith("G")}
    graphs = {name: read_family("maxcut", [Path(folder, name)])[0] for name in best}
    for name, graph in graphs.items():
        race(name.split(".")[0], from_cut(sparse.triu(graph, format="csr")))
    print("\n| Graph | Best known | In 10 s | Short by | s |\n|---|--:|--:|--:|--:|")
    for name, graph in graphs.items():
        result = solve("maxcut", graph, cpu_limit=10, target=best[name], random_state=0)
        print(
            f"| {name.split('.')[0]} | {best[name]:,.0f} | {result.values[0]:,.0f} "
            f"| {1 - result.values[0] / best[name]:.2%} | {result.cpu_seconds:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
