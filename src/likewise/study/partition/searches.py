"""Split each seed's sample at random and by tabu search, and measure every split."""

from collections import defaultdict
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Floats, Ints
from likewise.split.measures import Measures
from likewise.split.partition import partition
from likewise.split.search.chance import cut_shuffled
from likewise.study.harness.seeds import derive_seed, seeds_in
from likewise.study.harness.series import kept_points
from likewise.study.partition.pools import Sampling, features, units
from likewise.study.partition.warm_up import compile_splitter


def search_seeds(
    *,
    dataset: str,
    pool: Path,
    seeds: str,
    criteria: list[str],
    test_size: float,
    sampling: dict[str, int],
) -> dict[str, pd.DataFrame]:
    rows, sampler = pd.read_parquet(pool), Sampling(**sampling)
    compile_splitter(criteria=criteria)
    tables = defaultdict(list)
    for seed in seeds_in(seeds):
        drawn, fresh = sampler.draw(rows, dataset, seed)
        sample = rows.iloc[drawn]
        measures = Measures(features(sample), sample.get("y"))
        for method in ["random", *criteria]:
            stream = derive_seed(sampler.root_seed, "split", dataset, method, seed)
            labels, trace, search = _split(sample, method, test_size, stream)
            scores = {name: getattr(measures, name)(labels) for name in ("h", "k", "energy")}
            shape = {"rows": len(sample), "dimension": measures.dimension(labels)}
            keys = {"dataset": dataset, "method": method, "seed": seed}
            tables["runs"].append(pd.DataFrame([keys | shape | search | scores]))
            tables["traces"].append(pd.DataFrame(keys | _thinned(trace)))
            tables["parts"].append(_parts(drawn, fresh, labels, measures.whitened).assign(**keys))
    return {name: pd.concat(frames) for name, frames in tables.items()}


def _split(
    sample: pd.DataFrame, method: str, test_size: float, stream: int
) -> tuple[Ints, Floats, dict[str, Any]]:
    """The labels, the criterion's trace, and section 4's figures on the search."""
    trace: Floats
    started = process_time()
    if method == "random":
        labels = _random_labels(sample, test_size, stream)
        trace, iterations, best_iteration = np.empty(0), 0, 0
    else:
        result = partition(
            features(sample),
            sample.get("y"),
            sizes=(1 - test_size, test_size),
            groups=sample.get("group"),
            related="none",  # The sample was drawn row by row, or group by group.
            criterion=method,
            random_state=stream,
        )
        labels, trace = result.labels, result.trace
        iterations, best_iteration = result.iterations, result.best_iteration
    figures = {
        "iterations": iterations,
        "seconds": process_time() - started,
        "best_iteration": best_iteration,
        "mean_h": trace.mean() if method == "ellipsoid" else np.nan,
    }
    return labels, trace, figures


def _random_labels(sample: pd.DataFrame, test_size: float, stream: int) -> Ints:
    unit = units(sample)
    sizes = np.array([test_size, 1 - test_size]) * len(sample)
    return 1 - cut_shuffled(np.bincount(unit), sizes, np.random.default_rng(stream))[unit]


def _thinned(trace: Floats) -> dict[str, Any]:
    kept = kept_points(len(trace))
    return {"iteration": kept, "value": trace[kept], "best": np.minimum.accumulate(trace)[kept]}


def _parts(drawn: Ints, fresh: Ints, labels: Ints, whitened: Floats) -> pd.DataFrame:
    """Each row's part, and for the report its place on the two leading whitened axes."""
    plane = {"axis_1": whitened[:, 0], "axis_2": whitened[:, min(1, whitened.shape[1] - 1)]}
    split = pd.DataFrame({"row": drawn, "part": np.where(labels, "test", "train"), **plane})
    return pd.concat([split, pd.DataFrame({"row": fresh, "part": "fresh"})])
