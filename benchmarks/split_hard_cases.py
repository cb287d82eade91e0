"""The default's bias beside a random split's, where balancing is most likely to mislead.

    python benchmarks/split_hard_cases.py TABLES [--repeats 300] [--only WORD]

Both splits of a repeat are of the same sample. The random one is stratified for classes. A figure
is the mean over repeats of test score − fresh score, ± its standard error.
"""

import argparse
import warnings
from functools import partial

import numpy as np
import pandas as pd
import sklearn
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from split_tables import MODELS, SHIPPED, errors, load, print_table

from likewise import HomogeneousKFold, partition

FRESH = 1000
REGRESSORS = {name: MODELS[name] for name in ("ridge", "5-NN", "SVR")}


def both_splits(X, y, seed, **options):
    """Train and test rows of a random split, and then of the default."""
    strata = y if y is not None and y.dtype.kind == "i" else None
    chance = partition(np.zeros(len(X)), stratify=strata, random_state=seed, **options)
    for labels in chance.labels, partition(X, y, random_state=seed, **options).labels:
        yield np.flatnonzero(labels == 0), np.flatnonzero(labels == 1)


def regression(X, y, size, seed, models=REGRESSORS, groups=None, hide_target=False):
    """The first `size` rows are the sample, and the others are fresh."""
    given = (np.column_stack([X, y])[:size], None) if hide_target else (X[:size], y[:size])
    splits = list(both_splits(*given, seed, groups=groups))
    fresh = np.arange(size, len(y))
    return {
        f"{name}, MSE": [errors(model, X, y, *split, fresh) for split in splits]
        for name, model in models.items()
    }


def real_rows(table, size, seed, **options):
    rows = np.random.default_rng(seed).choice(len(table[1]), size + FRESH, replace=False)
    return regression(table[0][rows], table[1][rows], size, seed, **options)


def wide(seed, hide_target=False):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(200 + FRESH, 30))
    y = X[:, :5].sum(axis=1) / 3 + generator.normal(size=len(X))
    return regression(X, y, 200, seed, {"OLS": LinearRegression}, hide_target=hide_target)


def few_groups(count, seed):
    """Groups of 8 rows that share an offset in X and another in y."""
    generator = np.random.default_rng(seed)
    groups = np.arange(8 * count + FRESH) // 8
    X = generator.normal(size=(groups[-1] + 1, 4))[groups] + generator.normal(
        0, 0.5, (len(groups), 4)
    )
    noise = generator.normal(size=groups[-1] + 1)[groups] + generator.normal(size=len(groups))
    y = X[:, 0] + np.sin(2 * X[:, 1]) + 0.5 * noise
    return regression(X, y, 8 * count, seed, groups=groups[: 8 * count])


def outliers_in_x(seed):
    generator = np.random.default_rng(seed)
    X = generator.standard_t(3, size=(200 + FRESH, 5))
    y = np.tanh(X[:, :3]).sum(axis=1) + generator.normal(0, 0.5, len(X))
    return regression(X, y, 200, seed)


def classes(shares, seed):
    generator = np.random.default_rng(seed)
    y = generator.choice(len(shares), 400 + FRESH, p=shares)
    X = generator.normal(size=(len(y), 6)) + 1.2 * np.eye(6)[y]
    result = {}
    for train, test in both_splits(X[:400], y[:400], seed):
        for name, model in ("logistic", LogisticRegression), ("5-NN", KNeighborsClassifier):
            chances = model().fit(X[train], y[train]).predict_proba(X)
            parts = test, slice(400, None)
            if len(shares) == 2:
                key, scores = "AUC", [roc_auc_score(y[p], chances[p, 1]) for p in parts]
            else:
                key, scores = "error rate", [(chances[p].argmax(1) != y[p]).mean() for p in parts]
            result.setdefault(f"{name}, {key}", []).append(scores)
    return result


def pure_noise(seed):
    generator = np.random.default_rng(seed)
    X, y = generator.normal(size=(200, 5)), generator.normal(size=200)
    splits = list(both_splits(X, y, seed))
    return {
        f"{name}, correlation": [
            (np.corrcoef(model().fit(X[train], y[train]).predict(X[test]), y[test])[0, 1], 0)
            for train, test in splits
        ]
        for name, model in REGRESSORS.items()
    }


def k_fold(table, seed):
    """The mean over 5 folds, and whether its 90% t interval holds the error on fresh rows."""
    rows = np.random.default_rng(seed).choice(len(table[1]), 200 + 3 * FRESH, replace=False)
    X, y, result = table[0][rows], table[1][rows], {}
    for folds in KFold(shuffle=True, random_state=seed), HomogeneousKFold(random_state=seed):
        splits = list(folds.split(X[:200], y[:200]))
        for name in "ridge", "5-NN":
            fresh = np.arange(200, len(y))
            tests, truths = np.array([errors(MODELS[name], X, y, *s, fresh) for s in splits]).T
            covers = abs(tests.mean() - truths.mean()) <= 2.132 * tests.std(ddof=1) / np.sqrt(5)
            result.setdefault(f"{name}, MSE", []).append((tests.mean(), truths.mean()))
            result.setdefault(f"{name}, coverage of 90% intervals", []).append((covers, 0))
    return result


def group_rates(share, seed):
    """How often the rows of 300 groups of lognormal sizes are tested, less their due."""
    generator = np.random.default_rng(seed)
    weights = np.ceil(generator.lognormal(1, 1, 300)).astype(int)
    groups, quarters = np.repeat(np.arange(300), weights), np.array_split(np.argsort(weights), 4)
    X = generator.normal(size=(len(groups), 2))
    options = {"groups": groups, "sizes": (1 - share, share)}
    tests = [test for _, test in both_splits(X, None, seed, **options)]
    return {
        f"rate, {name} quarter": [(np.isin(some, groups[test]).mean(), share) for test in tests]
        for name, some in (("smallest", quarters[0]), ("largest", quarters[-1]))
    }


def row_rates(table, seed):
    """How often the rows that a line fits worst and best are tested, less their due."""
    rows = np.random.default_rng(seed).choice(len(table[1]), 300, replace=False)
    X, y = table[0][rows], table[1][rows]
    order = np.argsort(np.abs(LinearRegression().fit(X, y).predict(X) - y))
    tests = [test for _, test in both_splits(X, y, seed)]
    return {
        f"rate, {name}": [(np.isin(some, test).mean(), 0.25) for test in tests]
        for name, some in (("hardest 3%", order[-9:]), ("easiest half", order[:150]))
    }


def batches(frame, count, seed):
    """Every tenth row of a few real batches; the other batches are fresh."""
    generator = np.random.default_rng(seed)
    chosen = frame.batch_id.isin(generator.choice(frame.batch_id.unique(), count, replace=False))
    sample = frame[chosen].sample(frac=0.1, random_state=seed)
    rows = pd.concat([sample, frame[~chosen].sample(FRESH, random_state=seed)])
    values = rows.drop(columns="batch_id").to_numpy()
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    return regression(values[:, :-1], values[:, -1], len(sample), seed, groups=sample.batch_id)


def cases(folder):
    turbine, heavy = load(folder, "turbine NOx, 2015"), load(folder, "turbine CO, 2015")
    housing = load(folder, "California housing")
    return {
        **{f"{n} rows": partial(real_rows, turbine, n) for n in (32, 100)},
        **{f"{n} groups": partial(few_groups, n) for n in (12, 40)},
        "20 dryer batches": partial(batches, pd.read_csv(SHIPPED / "dryer.csv"), 20),
        "Heavy tails (turbine CO)": partial(real_rows, heavy, 300),
        "Outliers in X": outliers_in_x,
        "30 columns, 200 rows": wide,
        "Five classes": partial(classes, [0.2] * 5),
        "A 4% class": partial(classes, [0.96, 0.04]),
        "Pure noise": pure_noise,
        "K-fold": partial(k_fold, housing),
        "Unequal groups, 25% test": partial(group_rates, 0.25),
        "Unequal groups, 30% test": partial(group_rates, 0.3),
        "Rows of turbine CO": partial(row_rates, heavy),
        "No y, 200 rows": partial(real_rows, turbine, 200, hide_target=True),
        "No y, 30 columns": partial(wide, hide_target=True),
    }


def summary(name, scores):
    """`scores` are by repeat, split and (test, fresh). Errors are relative to the fresh error."""
    gaps = scores[..., 0] - scores[..., 1]
    gaps = np.column_stack([gaps, gaps[:, 1] - gaps[:, 0]])
    form = "{:+.3f} ± {:.3f}"
    if name.endswith(("MSE", "error rate")):
        gaps, form = 100 * gaps / scores[..., 1].mean(), "{:+.1f}% ± {:.1f}"
    return [form.format(gap.mean(), gap.std(ddof=1) / np.sqrt(len(gap))) for gap in gaps.T]


def rows(arguments):
    for case, run in cases(arguments.tables).items():
        if not arguments.only or any(word in case for word in arguments.only):
            results = [run(seed) for seed in range(arguments.repeats)]
            for name in results[0]:
                yield [case, name, *summary(name, np.array([r[name] for r in results], float))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", help="the folder of third-party tables")
    parser.add_argument("--repeats", type=int, default=300)
    parser.add_argument("--only", nargs="+", help="run the cases whose names hold these words")
    warnings.simplefilter("ignore", UserWarning)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    print_table(["Case", "Score", "Random", "Balance", "Difference"], rows(parser.parse_args()))


if __name__ == "__main__":
    main()
