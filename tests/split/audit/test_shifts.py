import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import fisher_exact

from likewise import audit, partition
from likewise.split.audit.shifts.shares import Blocks, Yardstick, chance_of_gap

ROWS = 2000
TEST = np.arange(ROWS) >= 1500
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def table(rng):
    X = rng.normal(size=(ROWS, 5)) + rng.normal(size=(ROWS, 1)) * [1, 1, 1, 0, 0]
    frame = pd.DataFrame(X, columns=list("abcde")).assign(site=rng.choice(["N", "S", "W"], ROWS))
    return frame.assign(y=X[:, 0] + X[:, 1] + rng.normal(size=ROWS))


def named(report):
    return [(finding.kind, finding.column) for finding in report.findings]


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        (lambda v: v + 0.4, "shift", "d is higher in test"),
        (lambda v: v * 2, "shift", "d is more spread out in test"),
        (lambda v: v * 0 + 0.25, "shift", "d is 0.25 in 100% of test rows, against 0% in train"),
        (lambda v: v.mask(v.index % 20 == 0, -999), "shift", "d is -999 in 5.0% of test rows"),
        (lambda v: v.mask(v.index % 5 == 0), "gaps", "d is missing in 20% of test rows"),
        (lambda v: v.round(1), "rounding", "d is rounded in test: it is a multiple of 0.1"),
    ],
)
def test_the_column_is_named_with_what_happened_to_it(table, change, kind, words):
    table.loc[TEST, "d"] = change(table.d[TEST])
    report = audit(table, TEST, "y")
    assert named(report) == [(kind, "d")]
    assert report.verdict.startswith(words)


def test_levels_in_another_spelling_are_shown(table):
    table.loc[TEST, "site"] = table.site.str.lower()
    report = audit(table, TEST, "y")
    assert named(report) == [("shift", "site")]
    assert "has values that train lacks in 100% of test rows" in report.verdict


def test_single_precision_is_no_shift(table):
    table["d"] = table.d.round(1)
    table.loc[TEST, "d"] = table.d.astype(np.float32).astype(float)
    assert not audit(table, TEST, "y").alarming


def test_one_column_among_many_is_named(rng):
    X = rng.normal(size=(600, 200))
    assert not audit(X, TEST[-600:]).alarming
    X[TEST[-600:], 7] += 1
    assert named(audit(X, TEST[-600:])) == [("shift", "x7")]


@pytest.mark.parametrize(("column", "kind"), [("c", "links"), ("y", "relation")])
def test_a_shuffled_column_is_named(table, rng, column, kind):
    table.loc[TEST, column] = rng.permutation(table[column][TEST])
    assert named(audit(table, TEST, "y")) == [(kind, column)]


def test_the_classifier_finds_what_no_single_column_shows(table):
    table.loc[TEST, "site"] = pd.qcut(table.d[TEST], 3, list("NSW")).astype(str)
    (finding,) = audit(table, TEST, "y").findings
    assert finding.kind == "separable"
    assert finding.message.endswith(("by site, d.", "by d, site."))


def test_an_embedding_that_separates_the_parts_is_named(table, rng):
    vectors = rng.normal(size=(ROWS, 96))
    assert not audit(table.assign(text=list(vectors)), TEST, "y").alarming
    report = audit(table.assign(text=list(vectors + 0.12 * TEST[:, None])), TEST, "y")
    assert [finding.column for finding in report.findings] == ["text"]
    assert report.columns.column.tolist() == [*"abcde", "site", "text", "y"]


def test_a_difference_too_small_to_matter_is_no_alarm(rng):
    X, test = rng.normal(size=(200_000, 2)), np.arange(200_000) % 2 == 1
    X[test] = 1.02 * X[test] + 0.06
    report = audit(X, test)
    assert (report.columns.percentile == 100).all()
    assert not report.alarming


def test_a_later_part_is_named(table):
    labels = np.repeat(["train", "val", "test"], [1200, 400, 400])
    table.loc[labels == "val", "e"] += 1
    assert audit(table, labels, "y").verdict.startswith("e is higher in val")


def test_in_time_a_sudden_change_is_a_fault_and_wandering_is_not(table, rng):
    table["d"] = np.cumsum(rng.normal(size=ROWS))
    table["when"] = pd.date_range("2020-01-01", periods=ROWS)
    table["year"], table["month"] = table.when.dt.year, table.when.dt.month
    for time in "when", None:
        report = audit(table, TEST, "y", time=time)
        assert not report.alarming
        assert any(note.kind == "drift" for note in report.notes)
    table.loc[1750:, "d"] = 3.0
    assert named(audit(table, TEST, "y", time="when")) == [("shift", "d")]


def test_a_measured_time_is_no_clock(table):
    table["reaction_time"] = np.exp(table.pop("d") / 4) * np.where(TEST, 1000, 1)
    assert named(audit(table, TEST, "y")) == [("shift", "reaction_time")]


def test_a_table_sorted_by_class_and_cut_is_no_split_by_time(table):
    table = table.assign(y=pd.qcut(table.y, 4, list("pqrs"))).sort_values("y")
    assert ("shift", "y") in named(audit(table, TEST, "y"))


def test_partition_balances_an_embedding(rng):
    vectors = rng.normal(size=(400, 6))
    y = vectors[:, 0] + rng.normal(size=400)
    as_lists = partition(pd.DataFrame({"text": vectors.tolist()}), y, random_state=0).labels
    assert (as_lists == partition(vectors, y, random_state=0).labels).all()


@pytest.mark.parametrize("counts", [(0, 900, 4, 100), (30, 300, 25, 100), (2, 50, 9, 20)])
def test_the_chance_of_a_gap_is_near_fishers(counts):
    a, first, b, second = counts
    exact = fisher_exact([[a, first - a], [b, second - b]]).pvalue
    assert exact / 2 < chance_of_gap(a / first, first, b / second, second, np.inf) < 30 * exact


@pytest.mark.parametrize("kind", ["groups", "time"])
def test_rows_that_are_alike_raise_no_more_alarms_than_the_level_allows(rng, kind):
    labels, groups = TEST.astype(int), np.sort(rng.geometric(0.06, ROWS))[::-1]
    if kind == "groups":
        groups = groups + 1000 * labels
        blocks = Blocks.of_groups(groups, labels)
        values = rng.normal(size=(2000, 300))[groups] + rng.normal(size=(ROWS, 300))
    else:
        blocks = Blocks.of_time(labels)
        values = lfilter([1], [1, -0.99], rng.normal(size=(ROWS, 300)), axis=0)
    yardstick, everyone = Yardstick(labels, [blocks]), np.ones(ROWS, bool)
    compared = [yardstick.compare_scores(line, everyone) for line in values.T]
    assert np.mean([c.chance_if_independent < 0.01 for c in compared]) > 0.5
    assert np.mean([c.chance < 0.01 for c in compared]) < 0.025
