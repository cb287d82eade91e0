"""The error bar, on losses whose true mean is known."""

import numpy as np
import pytest
from scipy import stats

from likewise import partition


def trials(count, rows, group_rows=1, **options):
    """Whether each interval covers, and its width over the textbook's. The model is the truth."""
    for seed in range(count):
        generator, groups = np.random.default_rng(seed), np.arange(rows) // group_rows
        X = generator.normal(size=(rows, 2))
        noise = generator.normal(size=rows)[groups]
        grouping = {"groups": groups} if group_rows > 1 else {"related": "none"}
        result = partition(X, X[:, 0] + noise, random_state=seed, **grouping, **options)
        losses = np.abs(noise[result.labels == 1])
        low, high = result.interval(losses)
        yield low <= np.sqrt(2 / np.pi) <= high, (high - low) / (2 * 1.96 * stats.sem(losses))


def test_a_balanced_split_covers_with_a_narrow_interval():
    covers, width = np.mean(list(trials(60, 300)), axis=0)
    assert covers > 0.86
    assert width < 0.7


def test_a_split_that_was_not_searched_covers_too():
    assert np.mean([covers for covers, _ in trials(40, 300, max_iter=0)]) > 0.86


def test_groups_count_as_one():
    covers, width = np.mean(list(trials(40, 320, group_rows=10)), axis=0)
    assert covers > 0.86
    assert width > 2


def test_no_errors_still_leave_room_for_some():
    result = partition(np.arange(400.0), related="none")
    exact = stats.binomtest(0, 100).proportion_ci()
    assert result.interval(np.zeros(100)) == pytest.approx(tuple(exact))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.ones(40),), "each of the 10 rows of part 1"),
        ((np.full(10, np.nan),), "finite"),
        ((np.ones(10), 2), "from 0 to 1, not 2"),
        ((np.ones(10), 1, 95), "not 95"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        partition(np.arange(40.0), related="none").interval(*arguments)
