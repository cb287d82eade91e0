"""A classifier that tries to tell a part from train, for what no single column shows."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from likewise.arrays import Bools, Floats, Ints
from likewise.split.audit.parts import Outcome, listed
from likewise.split.audit.shifts.sample import Sample
from likewise.split.findings import Finding
from likewise.split.pilots.boosting import Boosting
from likewise.split.pilots.inputs import TREE_COLUMNS, Inputs
from likewise.split.related.evidence import ranked
from likewise.split.table.columns import Column
from likewise.split.table.encoding import Encoder

_LEAST_AUC = 0.58
_FEWEST_ROWS, _LEARNED_ROWS, _MOST_PARTS = 20, 12_000, 9
_WIDEST_SOLVED = 1024

Scored = tuple[Floats, Callable[[], Floats]]
"""The scores of some rows, and a way to learn how much each of the leading columns adds to them."""


def check_classifier(
    sample: Sample, features: list[Column], budget: float, outcome: Outcome
) -> None:
    sizes = np.bincount(sample.labels)
    later = [int(part) for part in np.argsort(-sizes, kind="stable") if part][:_MOST_PARTS]
    later = [part for part in later if min(sizes[0], sizes[part]) >= _FEWEST_ROWS]
    if not later or len(features) < 2:
        return
    outcome.checks.append("a classifier that tries to tell the parts apart")
    features = sorted(features, key=lambda column: column.kind == "embedding")
    for part in later:
        counts, marks = np.isin(sample.labels, (0, part)), sample.labels == part
        folds = list(sample.folds(counts, _LEARNED_ROWS // len(later)))
        if not all(0 < marks[learned].sum() < len(learned) for learned, _ in folds):
            continue
        for classify in _by_a_line, _by_trees:
            scores = np.zeros(len(marks))
            for learned, other in folds:
                rows = np.flatnonzero(other & counts)
                some, blame = classify(features, marks, learned, rows)
                scores[rows] = ranked(some)[:, 0]
            # Each half's scores come from the other's labels, so the two are not independent.
            chance = sample.yardstick.compare_scores(scores, counts, 0.5).chance[part - 1, 0]
            auc = _auc(scores[counts], marks[counts])
            # Only a high AUC counts, which halves the chance for each of the two classifiers.
            if auc >= _LEAST_AUC and chance < budget / len(later):
                outcome.add(_finding(sample, part, auc, features, blame()))
                return


def _by_a_line(features: list[Column], marks: Bools, learned: Ints, rows: Ints) -> Scored:
    """Fisher's discriminant, which adds up many small shifts, as in an embedding."""
    encoder = Encoder(features, len(marks))
    points, tested = (encoder(some).clip(-5, 5) for some in (learned, rows))
    slopes = _gap(points, marks[learned])
    if encoder.width <= _WIDEST_SOLVED:
        penalty = (0.001 + 4 * encoder.width / len(points)) * np.eye(encoder.width)
        slopes = np.linalg.solve(points.T @ points / len(points) + penalty, slopes)
    return tested @ slopes, lambda: np.add.reduceat(
        slopes * _gap(tested, marks[rows]), encoder.starts[:-1]
    )


def _by_trees(features: list[Column], marks: Bools, learned: Ints, rows: Ints) -> Scored:
    generator, target = np.random.default_rng(0), Column("part", "number", marks / 2)
    inputs = Inputs(features[:TREE_COLUMNS], [target], len(marks), generator, sample=learned)
    predict = Boosting(inputs.is_mark).fit(inputs.batch(learned), np.empty(0, bool))
    batch = inputs.batch(rows)
    scores = predict(batch)[0, :, 0]

    def auc_without(column: int) -> float:
        bins = batch.bins.copy()
        generator.shuffle(bins[column])
        return _auc(predict(batch._replace(bins=bins))[0, :, 0], marks[rows])

    return (
        scores,
        lambda: (
            _auc(scores, marks[rows])
            - np.array([auc_without(column) for column in range(len(batch.bins))])
        ),
    )


def _finding(
    sample: Sample, part: int, auc: float, features: list[Column], blame: Floats
) -> Finding:
    by_name = pd.Series(blame).groupby(np.array([c.name for c in features[: len(blame)]])).sum()
    by_name = by_name.sort_values(ascending=False, kind="stable")
    names = [str(by_name.index[0]), *by_name[1:3][by_name[1:3] > by_name.iloc[0] / 3].index]
    train, tested = sample.parts.names[0], sample.parts.names[part]
    message = (
        f"A classifier tells {tested} rows from {train} rows (AUC {auc:.2f}, where 0.5 is "
        f"guessing), mostly by {listed(names)}."
    )
    advice = f"Check that {listed(names)} came about in the same way in {tested}."
    return Finding("separable", names[0], message, int(sample.parts.sizes[part]), None, advice)


def _gap(points: Floats, marks: Bools) -> Floats:
    return points[marks].mean(axis=0) - points[~marks].mean(axis=0)


def _auc(scores: Floats, marks: Bools) -> float:
    ranks = pd.Series(scores).rank().to_numpy()
    return float((ranks[marks].mean() - ranks[~marks].mean()) / len(ranks) + 0.5)
