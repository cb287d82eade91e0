"""Race the memetic Max-Cut against D-Wave's tuned samplers on the paper's families of 20.

    OPENBLAS_NUM_THREADS=1 python benchmarks/maxcut_race.py [SIZE ...]

Times are CPU times. likewise's includes all of `solve`; the samplers' leave out building their
models. Tuning used the families of seeds 100 to 111.
"""

import sys
import time

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler

from likewise import similar_instances, solve

FAMILY_SEED = 2016


def annealing(family, models):
    for weights, model in zip(family, models, strict=True):
        unit = weights[np.triu_indices(len(weights), 1)].std() * np.sqrt(len(weights))
        betas = (1 / (1.2 * unit), 1 / (0.1 * unit))
        yield SimulatedAnnealingSampler().sample(model, num_reads=10, beta_range=betas, seed=0)


def warm_started_tabu(family, models):
    # 0.3 s at 500 vertices, growing as the annealer's time does.
    milliseconds = round(300 * (family.shape[1] / 500) ** 2)
    samples = None
    for model in models:
        samples = TabuSampler().sample(model, initial_states=samples, timeout=milliseconds, seed=0)
        yield samples


def run_peer(peer, family):
    models = [dimod.BQM(np.zeros(len(weights)), np.triu(weights), 0, "SPIN") for weights in family]
    start = time.process_time()
    answers = list(peer(family, models))
    seconds = time.process_time() - start
    sides = np.array([[a.first.sample[v] > 0 for v in range(family.shape[1])] for a in answers])
    return np.einsum("kij,ki,kj->k", family, sides, ~sides), seconds


def run_likewise(family, **options):
    """The mean of three seeds."""
    start = time.process_time()
    values = [solve("maxcut", family, random_state=seed, **options).values for seed in range(3)]
    return np.mean(values, axis=0), (time.process_time() - start) / 3


def main(sizes):
    solve("maxcut", similar_instances(100, 3))
    print("| N | Solver | Mean cut | Against the better peer | CPU ms an instance | Speed-up |")
    print("|---:|---|---:|---:|---:|---:|")
    for size in sizes:
        family = similar_instances(size, random_state=FAMILY_SEED)
        rows = {
            "D-Wave annealing": run_peer(annealing, family),
            "D-Wave tabu, warm-started": run_peer(warm_started_tabu, family),
        }
        peer_values, peer_seconds = max(rows.values(), key=lambda row: row[0].mean())
        limit = peer_seconds / 21
        rows["likewise, stopping by itself"] = run_likewise(family)
        rows["likewise, given 1/21 of the time"] = run_likewise(family, cpu_limit=limit)
        rows['the same, `migration="none"`'] = run_likewise(
            family, cpu_limit=limit, migration="none"
        )
        for name, (values, seconds) in rows.items():
            lead = (values - peer_values).mean()
            print(
                f"| {size:,} | {name} | {values.mean():,.0f} | {lead:+,.1f} "
                f"| {1000 * seconds / len(family):,.1f} | {peer_seconds / seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [250, 500, 1000])
