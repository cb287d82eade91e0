import pandas as pd

from likewise.files.ledger import write_assignment
from likewise.files.tables import read_table


def fingerprints(folder, text):
    (folder / "t.csv").write_text(text)
    table = read_table(folder / "t.csv")
    write_assignment(folder / "a.parquet", table, ["train"], [0] * len(table.frame), {})
    return pd.read_parquet(folder / "a.parquet")["fingerprint"].tolist()


def test_fingerprints_are_those_that_earlier_splits_have_stored(tmp_path):
    text = "n,x,word,day,ok\n1,2.5,Oslo,2024-01-02,true\n9007199254740993,,,,false\n"
    assert fingerprints(tmp_path, text) == [-4632545796092444820, -6471660221104303641]


def test_a_fingerprint_follows_the_values_and_not_the_other_rows(tmp_path):
    (alone,) = fingerprints(tmp_path, "a,b,c\n1,0,\n")
    same, *others = fingerprints(tmp_path, "a,b,c\n1.0,-0.0,NA\n0,1,\n1,,\n1,0,x\n")
    assert same == alone
    assert len({alone, *others}) == 4
