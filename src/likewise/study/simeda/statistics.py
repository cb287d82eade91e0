"""The paper's Tables 1 and 2, with a test on whole runs beside the paper's own."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

from likewise.arrays import Floats
from likewise.simeda.problems import PROBLEMS
from likewise.study.harness.tables import stack_tables

LEVEL = 0.05
_ROUNDING = 1e-10
_STUDY = ["family", "problem", "size", "method"]
_TESTS = {
    "gain": float,
    "p_value": float,
    "verdict": "str",
    "run_p_value": float,
    "run_p_holm": float,
    "run_verdict": "str",
    "effect_size": float,
}


class SignedRank(NamedTuple):
    p_value: float
    effect_size: float
    """The rank-biserial correlation: 1 when every pair favours the strategy, -1 when none does."""


def tabulate(inputs: dict[str, list[Path]]) -> dict[str, pd.DataFrame]:
    tables = stack_tables(inputs)
    runs = tables["runs"]
    score = _score(runs)
    best = score.groupby([runs["family"], runs["instance"]]).transform("max")
    runs["gap"] = (best - score) / best.abs().where(best != 0, 1)
    return tables | {"summary": summarise(runs)}


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    studies = runs.groupby(_STUDY, sort=False)
    summary = studies[["strategy", "seed", "instance", "value", "cpu_seconds"]].apply(
        lambda study: _compare(study, maximise=PROBLEMS[study.name[1]].maximize)
    )
    return summary.reset_index().astype(_TESTS)


def _score(runs: pd.DataFrame) -> pd.Series:
    """The value, signed so that higher is better."""
    maximised = [name for name, kind in PROBLEMS.items() if kind.maximize]
    return runs["value"].where(runs["problem"].isin(maximised), -runs["value"])


def _compare(study: pd.DataFrame, *, maximise: bool) -> pd.DataFrame:
    """One row a strategy. Holm's correction runs over the strategies of this family and method."""
    by_strategy = study.groupby("strategy", sort=False)
    table = by_strategy["value"].agg(["mean", "median", "std"])
    table["runs"] = by_strategy["seed"].nunique()
    table["cpu_seconds"] = by_strategy["cpu_seconds"].mean()

    scores = study.pivot(index=["seed", "instance"], columns="strategy", values="value")
    scores = scores if maximise else -scores
    run_means = scores.groupby("seed").mean()
    strategies = [strategy for strategy in table.index if strategy != "none"]
    paired = [signed_rank(scores[name], scores["none"]) for name in strategies]
    by_run = [signed_rank(run_means[name], run_means["none"]) for name in strategies]
    holm = multipletests([test.p_value for test in by_run], method="holm")[1] if by_run else []
    baseline = scores["none"].mean()
    tests: list[list[Any]] = [
        [
            (scores[name].mean() - baseline) / (abs(baseline) or 1),
            pairs.p_value,
            _verdict(*pairs),
            runs.p_value,
            corrected,
            _verdict(corrected, runs.effect_size),
            runs.effect_size,
        ]
        for name, pairs, runs, corrected in zip(strategies, paired, by_run, holm, strict=True)
    ]
    return table.join(pd.DataFrame(tests, index=strategies, columns=list(_TESTS)))


def signed_rank(scores: Floats, baseline: Floats) -> SignedRank:
    """Wilcoxon's two-sided test. Pairs that differ only by rounding are ties and are dropped."""
    differences = np.asarray(scores - baseline)[~np.isclose(scores, baseline, _ROUNDING, atol=0)]
    if not len(differences):
        return SignedRank(1.0, 0.0)
    ranks = stats.rankdata(np.abs(differences))
    return SignedRank(
        stats.wilcoxon(differences).pvalue, ranks @ np.sign(differences) / ranks.sum()
    )


def _verdict(p_value: float, effect_size: float) -> str:
    """The direction comes from the rank sums, as in the paper, and not from the means."""
    if p_value >= LEVEL:
        return "insignificant"
    return "better" if effect_size > 0 else "worse"
