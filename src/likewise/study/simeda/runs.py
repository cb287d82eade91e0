"""Sim-EDA runs: each migration strategy against none, on one family."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from likewise.simeda.instances import similar_instances
from likewise.simeda.pbil.settings import PbilSettings
from likewise.simeda.solve import solve
from likewise.study.harness.seeds import derive_seed, seeds_in
from likewise.study.harness.series import kept_points
from likewise.tasks.instances import read_family


def compile_solver(*, problem: str, method: str) -> None:
    """Fill the kernel cache, so that parallel jobs do not each compile."""
    solve(problem, similar_instances(30, 3, random_state=0), method=method, generations=3)


def run_seeds(
    *, spec: dict[str, Any], files: list[Path], protocol: dict[str, Any], seeds: str, root_seed: int
) -> dict[str, pd.DataFrame]:
    """Every strategy gets the same random stream for a seed, which pairs its run with None's."""
    family, problem, method = spec["name"], spec["problem"], protocol["name"]
    instances = read_family(problem, files)
    runs, curves = [], []
    for seed in seeds_in(seeds):
        stream = derive_seed(root_seed, "run", family, method, seed)
        for strategy, result in _compare_strategies(problem, instances, protocol, stream):
            size = max(map(len, result.names))
            keys = {"family": family, "problem": problem, "size": size, "method": method}
            keys |= {"strategy": strategy, "seed": seed}
            runs.append(pd.DataFrame(keys | _outcome(result)))
            curves.append(pd.DataFrame(keys | _curve(result)))
    return {"runs": pd.concat(runs), "curves": pd.concat(curves)}


def _compare_strategies(
    problem: str, instances: list[Any], protocol: dict[str, Any], stream: int
) -> Iterator[tuple[str, Any]]:
    """PBIL's strategies get the budget that None used. The memetic method stops by itself."""
    run = partial(solve, problem, instances, method=protocol["name"], random_state=stream)
    budget: Any = {}
    if protocol["name"] == "pbil":
        run = partial(run, settings=PbilSettings(**protocol["settings"]))
        baseline = run(migration="none", generations=protocol["generations"])
        budget = {
            "cpu_time": {"cpu_limit": baseline.cpu_seconds},
            "evaluations": {"evaluations": int(baseline.evaluations.sum())},
            "generations": {"generations": baseline.generations},
        }[protocol["budget"]]
    else:
        baseline = run(migration="none")
    yield "none", baseline
    for strategy in protocol["strategies"]:
        if strategy == "nearest_by_model":
            yield strategy, run(migration="nearest", similarity="model", **budget)
        elif strategy != "none":
            yield strategy, run(migration=strategy, **budget)


def _outcome(result: Any) -> dict[str, Any]:
    return {
        "instance": np.arange(len(result.values)),
        "value": result.values,
        "generations": result.generations,
        "evaluations": result.evaluations,
        "cpu_seconds": result.cpu_seconds,
    }


def _curve(result: Any) -> dict[str, Any]:
    kept = kept_points(len(result.history))
    return {"generation": kept + 1, "value": result.history[kept].mean(1)}
