"""How well a test score foretells the error on fresh rows, for three ways to split.

    python benchmarks/split_trust.py TABLES [--repeats 60] [--tuning] [--cache FOLDER]

From a real table, draw a sample and 4,000 other rows. Split the sample 75/25, fit a model on train,
and take e = test MSE / fresh MSE − 1. Bias is the mean of e. Ratio is the mean of e² over a random
split's, as a geometric mean over tables and models.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from sklearn.model_selection import train_test_split
from split_tables import HELD_OUT, MODELS, TUNING, errors, load, print_table
from twinning import twin

from likewise import partition

SAMPLES = (200, 400, 800)
FRESH = 4000


def random_test(X, y, seed):
    return train_test_split(np.arange(len(y)), test_size=0.25, random_state=seed)[1]


def twinning_test(X, y, seed):
    table = np.column_stack([X, y])
    return twin(np.ascontiguousarray(table[:, np.ptp(table, axis=0) > 0]), 4, u1=seed % len(y))


def balance_test(X, y, seed):
    return np.flatnonzero(partition(X, y, random_state=seed).labels)


METHODS = {"random": random_test, "Twinning": twinning_test, "balance": balance_test}


def relative_errors(X, y, method, repeats):
    """e for each repeat (a row) and model (a column)."""
    sizes = [size for size in SAMPLES if 6 * size <= len(y)]
    result = np.empty((repeats, len(MODELS)))
    for seed in range(repeats):
        size, order = sizes[seed % len(sizes)], np.random.default_rng(seed).permutation(len(y))
        sample, fresh = order[:size], order[size : size + FRESH]
        test = sample[method(X[sample], y[sample], seed)]
        for column, model in enumerate(MODELS.values()):
            on_test, on_fresh = errors(model, X, y, np.setdiff1d(sample, test), test, fresh)
            result[seed, column] = on_test / on_fresh - 1
    return result


def measure(arguments, table, method):
    path = arguments.cache and arguments.cache / f"{method} {table} {arguments.repeats}.npy"
    if path and path.exists():
        return np.load(path)
    result = relative_errors(*load(arguments.tables, table), METHODS[method], arguments.repeats)
    if path:
        np.save(path, result)
    return result


def ratio(e, baseline, axis=None):
    """The geometric mean over tables (axis 0) and models (axis 1) of the ratio of mean e²."""
    return np.exp(np.log((e**2).mean(axis=1) / (baseline**2).mean(axis=1)).mean(axis=axis))


def interval(e, baseline):
    """A 95% bootstrap interval of `ratio`, over the repeats."""
    picks = np.random.default_rng(0).integers(e.shape[1], size=(1000, e.shape[1]))
    low, high = np.quantile([ratio(e[:, p], baseline[:, p]) for p in picks], [0.025, 0.975])
    return f"{ratio(e, baseline):.2f} ({low:.2f} to {high:.2f})"


def biases(e):
    by_repeat = 100 * e.mean(axis=0)
    errors = by_repeat.std(axis=0, ddof=1) / np.sqrt(len(by_repeat))
    return [f"{m:+.1f}% ± {s:.1f}" for m, s in zip(by_repeat.mean(axis=0), errors, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", help="the folder of third-party tables")
    parser.add_argument("--repeats", type=int, default=60)
    parser.add_argument("--tuning", action="store_true", help="use the tables that were tuned on")
    parser.add_argument("--cache", type=Path, help="a folder that lets a long run be resumed")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    tables = list(TUNING if arguments.tuning else HELD_OUT)
    e = {m: np.array([measure(arguments, table, m) for table in tables]) for m in METHODS}
    random = e["random"]

    print_table(
        ["Split", "Ratio (95% interval)", *(f"Bias, {model}" for model in MODELS)],
        [[m, interval(e[m], random) if m != "random" else 1, *biases(e[m])] for m in METHODS],
    )
    print(f"balance over Twinning: {interval(e['balance'], e['Twinning'])}\n")
    for axis, title, names in (1, "Table", tables), (0, "Model", MODELS):
        ratios = [ratio(e[m], random, axis).round(2) for m in ("Twinning", "balance")]
        print_table([title, "Ratio, Twinning", "Ratio, balance"], zip(names, *ratios, strict=True))


if __name__ == "__main__":
    main()
