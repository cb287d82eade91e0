"""Section 4's table and the correlation of H with K."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from likewise.arrays import Floats
from likewise.study.harness.seeds import derive_seed
from likewise.study.harness.tables import stack_tables

_RESAMPLES = 2000


def tabulate(*, inputs: dict[str, list[Path]], root_seed: int) -> dict[str, pd.DataFrame]:
    tables = stack_tables(inputs)
    return tables | {
        "summary": summarise(tables["runs"]),
        "correlation": correlate(tables["samples"], root_seed),
    }


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """Means over seeds. Criteria span orders of magnitude, so theirs are geometric."""
    by_method = runs.groupby(["dataset", "method"], sort=False)
    counts = by_method[["rows", "dimension"]].max()
    effort = by_method[["iterations", "seconds", "best_iteration"]].mean()
    criteria = by_method[["h", "mean_h", "k", "energy"]].agg(stats.gmean)
    summary = pd.concat([counts, effort, criteria], axis=1)
    at_random = criteria.xs("random", level="method")
    for name in ("h", "k", "energy"):
        summary[f"{name}_reduction"] = criteria[name].rdiv(at_random[name], level="dataset")
    return summary.reset_index()


def correlate(samples: pd.DataFrame, root_seed: int) -> pd.DataFrame:
    """Pearson's and Spearman's coefficients, with 95% percentile bootstrap intervals."""
    keys = ["dataset", "sample", "bandwidth_rule", "bandwidth"]
    records = []
    for labels, splits in samples.groupby(keys, sort=False):
        generator = np.random.default_rng(derive_seed(root_seed, "bootstrap", *labels[:3]))
        resamples = generator.integers(len(splits), size=(_RESAMPLES, len(splits)))
        # The first row is the sample itself.
        resamples[0] = np.arange(len(splits))
        h, k = (splits[name].to_numpy()[resamples] for name in ("h", "k"))
        record = dict(zip(keys, labels, strict=True)) | {"splits": len(splits)}
        ranks = stats.rankdata([h, k], axis=-1)
        for name, values in [("pearson", _pearson(h, k)), ("spearman", _pearson(*ranks))]:
            low, high = pd.Series(values).quantile([0.025, 0.975])
            record |= {name: values[0], f"{name}_low": low, f"{name}_high": high}
        records.append(record)
    return pd.DataFrame(records)


def _pearson(first: Floats, second: Floats) -> Floats:
    """Row by row; NaN where a row is constant."""
    with np.errstate(invalid="ignore"):
        first, second = (rows - rows.mean(axis=1, keepdims=True) for rows in (first, second))
        lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
        return np.vecdot(first, second) / lengths
