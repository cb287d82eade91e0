import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from likewise import audit, partition
from likewise.split.measures import Measures


def noise(rows, columns=3):
    return np.random.default_rng(0).normal(size=(rows, columns))


def quarter(rows):
    return (np.arange(rows) >= 0.75 * rows).astype(int)


def test_the_measures_are_those_of_the_split():
    X, labels = noise(200), np.arange(200) % 3
    report, measures = audit(X[:, :2], labels, X[:, 2]), Measures(X)
    expected = measures.h(labels), measures.k(labels), measures.energy(labels)
    assert (report.h, report.k, report.energy) == pytest.approx(expected)


@pytest.mark.parametrize("rows", [300, 2500])
def test_typical_values_are_those_of_random_splits(rows):
    X, labels = noise(rows), quarter(rows)
    measures, report = Measures(X), audit(X, labels)
    shuffles = [np.random.default_rng(seed).permutation(labels) for seed in range(60)]
    typical = [
        np.median([f(s) for s in shuffles]) for f in (measures.h, measures.k, measures.energy)
    ]
    assert report.measures.typical.tolist() == pytest.approx(typical, rel=0.2)
    median_gap = 0.6745 * np.sqrt(1 / (0.75 * rows) + 1 / (0.25 * rows))
    assert report.columns.typical.tolist() == pytest.approx([median_gap] * 3, rel=0.25)


def test_the_verdict_lists_the_checks_or_leads_with_the_fault():
    X = noise(1200)
    for labels in partition(X, random_state=0).labels, quarter(1200):
        sound = audit(X, labels)
        assert not sound.alarming
        assert sound.verdict.startswith("No fault found. Checked: ")
        assert all(check in sound.verdict for check in sound.checks)
    skewed = audit(X, np.abs(X[:, 0]) > 1)
    (finding,) = skewed.findings
    assert skewed.alarming
    assert skewed.verdict == f"{finding.message} {finding.advice}"
    assert finding.message.startswith("x0 is more spread out in test")


def test_rows_labelled_minus_one_are_in_no_part():
    X, labels = noise(400), np.repeat([-1, 0, 1], [40, 260, 100])
    X[:40] += 9
    X[300:330] = X[100:130]
    report = audit(X, labels)
    assert report.sizes == {0: 260, 1: 100}
    (copies,) = report.findings
    assert {row - mate for row, mate in copies.examples} == {200}
    # With one other label, as in scikit-learn's PredefinedSplit, it is a part.
    assert audit(X, np.repeat([-1, 0], [300, 100])).sizes == {-1: 300, 0: 100}


def test_column_differences_follow_their_definitions():
    frame = pd.DataFrame({"x": [1, 2, np.nan, 3, 7, 9.0], "c": list("aabbbc"), "same": 1})
    columns = audit(frame, [0, 0, 0, 0, 1, 1]).columns.set_index("column")
    assert columns.difference["x"] == pytest.approx((8 - 2) / frame.x.std(ddof=0))
    assert columns.difference["c"] == pytest.approx(0.5)
    assert columns.missing["x"] == pytest.approx(1 / 6)
    assert not columns.used["same"]


def test_leaks_and_unseen_levels_are_named():
    frame = pd.DataFrame(
        {"id": list("uvwxyz"), "x": [1, np.nan, 3, np.nan, 5, 5], "c": list("aabacc")}
    )
    labels = ["train"] * 3 + ["test"] * 3
    report = audit(frame, labels, y=[0, 1, 0, 1, 2, 2], groups=list("ppqqrr"))
    assert report.sizes == {"train": 3, "test": 3}
    assert report.crossing_groups == ["q"]
    assert report.crossing_duplicates == 1
    assert report.unseen_levels == {"c": ["c"], "y0": [2]}
    assert report.verdict.startswith("1 of 3 test rows (33%) share 1 group with train ('q').")
    assert "Left out of the comparison: id (identifier)." in repr(report)
    assert "Levels of c that train lacks: c." in repr(report)


def test_a_grouped_split_is_judged_against_grouped_splits():
    groups = np.arange(1200) // 60
    X = noise(20)[groups] + 0.1 * noise(1200)
    rows = np.random.default_rng(0).permutation(1200)
    X, labels, groups = X[rows], quarter(1200)[rows], groups[rows]
    assert audit(X, labels).alarming
    report = audit(X, labels, groups=groups)
    assert not report.alarming
    assert report.measures.percentile.max() < 100


def test_a_large_table_is_sampled_and_says_so():
    labels = np.arange(30_000) < 5
    report = audit(noise(30_000), labels)
    assert report.sampled_rows < 4000
    assert "subsample" in repr(report)
    assert report.h == pytest.approx(Measures(noise(30_000)).h(labels))


def test_html_shows_text_as_text():
    attack = "<script>alert(1)</script>"
    frame = pd.DataFrame({attack: ["a", "a", "b", "b", attack, attack], attack + "2": 0})
    html = audit(frame, ["<b>"] * 4 + [attack] * 2, groups=[attack] * 6)._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html


def test_a_table_without_usable_columns_says_so():
    assert "no column" in audit(np.ones((9, 2)), np.arange(9) % 2).verdict


@pytest.mark.parametrize("labels", [[0] * 4, [0, 1, None, 1], [0, 1]])
def test_bad_labels_are_refused(labels):
    with pytest.raises(ValueError, match="labels"):
        audit(noise(4), labels)


def test_partition_and_audit_start_without_scikit_learn():
    code = "import sys; from likewise import audit, partition; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
