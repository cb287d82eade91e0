from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

SPLIT = "split t.csv --target y --out out"


def parts():
    return pd.read_parquet("out/assignment.parquet")["part"]


def borders(labels):
    return (labels != labels.shift()).sum() - 1


@pytest.fixture
def recording(likewise):
    values = lfilter([0.3], [1, -0.95], np.random.default_rng(0).normal(size=(600, 3)), axis=0)
    days = pd.date_range("2023-01-01", periods=300).repeat(2).strftime("%d.%m.%Y")
    frame = pd.DataFrame(
        {"day": days, "a": values[:, 0], "b": values[:, 1], "y": values.sum(axis=1)}
    )
    frame.to_csv("t.csv", index=False)
    return frame


@pytest.mark.filterwarnings("error::likewise.split.remarks.SplitWarning")
def test_a_sequence_is_found_and_said_unless_the_rows_are_declared_independent(likewise, recording):
    summary = likewise(SPLIT)
    assert borders(parts()) < 20
    assert "use --related none" in summary
    for text in (summary, Path("out/report.html").read_text()):
        assert "Rows follow each other in time (day)" in text
    likewise(f"{SPLIT} --force --related none")
    assert borders(parts()) > 100


def test_rows_in_the_gap_get_a_file_and_stay_there_as_the_table_grows(likewise, recording):
    recording[:400].sample(frac=1, random_state=0).to_csv("t.csv", index=False)
    summary = likewise(f"{SPLIT} --time DAY --forward --gap 3d")
    files = {part: pd.read_csv(f"out/{part}.csv") for part in ("train", "gap", "test")}
    assert [len(frame) for frame in files.values()] == [294, 6, 100]
    days = [pd.to_datetime(frame["day"], dayfirst=True) for frame in files.values()]
    assert (days[2].min() - days[0].max()).days == 4
    assert ["gap", "6", "rows", "1.5%"] in [line.split() for line in summary.splitlines()]
    recording.to_csv("t.csv", index=False)
    likewise("split t.csv --previous out --out out --force")
    assert parts().tolist() == ["train"] * 294 + ["gap"] * 6 + ["test"] * 300


def test_a_test_part_beside_folds(likewise, recording):
    likewise(f"{SPLIT} --folds 4 --test-size 0.2 --time day")
    assert parts().value_counts().to_dict() == {"test": 120} | {
        f"fold_{n}": 120 for n in range(1, 5)
    }
    assert parts().groupby(recording["day"]).nunique().max() == 1
    assert len(pd.read_csv("out/test.csv")) == 120


def test_a_time_in_doubt_stops_the_command(refused, recording):
    recording["day"] = ["01/02/2024", "03/02/2024"] * 300
    recording.to_csv("t.csv", index=False)
    recording.to_parquet("t.parquet")
    for name in ("t.csv", "t.parquet"):
        assert "--dates day-first" in refused(f"split {name} --time day --out out")


def test_subjects_that_were_found_keep_their_sides_in_a_file_of_only_new_rows(likewise):
    rng = np.random.default_rng(0)
    ids = np.tile(np.arange(60), 5)
    values = rng.normal(size=(60, 2))[ids] + 0.3 * rng.normal(size=(300, 2))
    frame = pd.DataFrame({"patient_id": ids, "x": values[:, 0], "y": values[:, 1]})
    frame[:240].to_csv("t.csv", index=False)
    assert "same patient_id" in likewise(SPLIT)
    before = parts()
    frame[240:].to_csv("t.csv", index=False)
    likewise("split t.csv --previous out --out out --force")
    assert parts().equals(before[:60])
