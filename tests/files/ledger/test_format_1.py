"""format_1/split was written by likewise 0.1.0, which tore the group NA."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from likewise.files.ledger.format_1 import fingerprints
from likewise.files.results import provenance, write_result
from likewise.files.tables import read_table
from likewise.tasks.split import split_to_folder

STORED = Path(__file__).with_name("format_1")
VISITS = pd.read_csv(STORED / "visits.csv", dtype=str, keep_default_na=False)
BEFORE = pd.read_parquet(STORED / "split/assignment.parquet")["part"]


@pytest.fixture
def extend(tmp_path):
    shutil.copytree(STORED / "split", tmp_path / "out")

    def extend(frame, **options):
        frame.to_csv(tmp_path / "t.csv", index=False)
        out = tmp_path / "out"
        split_to_folder(tmp_path / "t.csv", out, previous=out, force=True, **options)
        assert provenance(out / "assignment.parquet")["format"] == 2
        return pd.read_parquet(out / "assignment.parquet")["part"].set_axis(frame.index)

    return extend


def later_visits():
    return VISITS.assign(
        id=VISITS["id"] + "0", day="01.03.2024", x=VISITS["y"], y=VISITS["x"]
    ).set_axis(VISITS.index + 40)


def test_fingerprints_are_those_that_earlier_splits_have_stored(tmp_path):
    text = "n,x,word,day,ok\n1,2.5,Oslo,2024-01-02,true\n9007199254740993,,,,false\n"
    (tmp_path / "t.csv").write_text(text)
    table = read_table(tmp_path / "t.csv")
    found = fingerprints(table, table.names, ()).view("int64").tolist()
    assert found == [-4632545796092444820, -6471660221104303641]


@pytest.mark.parametrize("with_parts", [True, False])
def test_old_rows_stay_through_growth_absence_and_return(extend, tmp_path, with_parts):
    if not with_parts:
        (tmp_path / "out/train.csv").unlink()
    assert extend(VISITS[20:]).equals(BEFORE[20:])
    grown = pd.concat([VISITS, later_visits()]).sample(frac=1, random_state=0)
    after = extend(grown).sort_index()
    assert after[:40].tolist() == BEFORE.tolist()
    assert after[45:].tolist() == BEFORE[5:].tolist()


def test_the_parts_tell_of_groups_that_the_ledger_did_not_record(extend):
    assert extend(later_visits())[5:].tolist() == BEFORE[5:].tolist()


def test_without_the_parts_only_new_rows_cannot_be_trusted(extend, tmp_path):
    (tmp_path / "out/test.csv").write_text("id\n1\n")
    with pytest.raises(ValueError, match="lacks 40 of the 40 rows"):
        extend(later_visits())


def test_rows_that_differ_only_in_bytes_are_known_from_the_parts_or_not_at_all(tmp_path):
    frame = pd.DataFrame({"image": [bytes([n]) for n in range(20)], "label": list("ab") * 10})
    frame.to_parquet(tmp_path / "t.parquet")
    parts = pd.Series(["train"] * 15 + ["test"] * 5)
    keys = fingerprints(read_table(tmp_path / "t.parquet"), ["label"], ()).view("int64")
    settings = provenance(STORED / "split/assignment.parquet")["settings"]
    settings |= {"design": {}, "columns": ["label"], "files": ["train.parquet", "test.parquet"]}
    old = tmp_path / "old"
    write_result(
        pd.DataFrame({"part": parts, "fingerprint": keys}), old / "assignment.parquet", settings
    )
    frame[::-1].to_parquet(tmp_path / "t.parquet")
    with pytest.raises(ValueError, match="did not record 'image'"):
        split_to_folder(tmp_path / "t.parquet", tmp_path / "out", previous=old)
    for part, rows in frame.groupby(parts):
        rows.to_parquet(old / f"{part}.parquet")
    split_to_folder(tmp_path / "t.parquet", tmp_path / "out", previous=old)
    assert set(pd.read_parquet(tmp_path / "out/test.parquet")["image"]) == set(frame["image"][15:])
