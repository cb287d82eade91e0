"""Files that once leaked, lost a cell or were refused for no good reason."""

import gzip
import json
import re
import shlex
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

X, Y = np.random.default_rng(0).normal(10, 2, size=(2, 40)).round(2).tolist()


def parts():
    return pd.read_parquet("out/assignment.parquet")["part"]


def save(cells, separator=","):
    rows = zip(["c", *(cells * 40)], ["x", *X], ["y", *Y], strict=False)
    Path("t.csv").write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize(
    "ids",
    [
        ["NA", "null", "None", "-", "?", "nan", "N/A", "DE"],
        [2**60 + n for n in range(8)],
        [Decimal(10**30 + n) for n in range(8)],
        [bytes([255, n]) for n in range(8)],
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_a_group_is_known_by_its_cell_and_only_an_empty_one_has_none(likewise, ids, name):
    groups = [*(ids * 5)[:38], None, None]
    pq.write_table(pa.table({"g": groups, "x": X, "y": Y}), "t.parquet")
    pd.DataFrame({"g": pd.Series(groups, dtype=object), "x": X, "y": Y}).to_csv(
        "t.csv", index=False
    )
    assert "no 'g', each of which stands alone: 2." in likewise(
        f"split {name} --group g --target y --out out"
    )
    assert parts()[:38].groupby(np.arange(38) % 8).nunique().max() == 1
    assert 9 <= (parts() == "test").sum() <= 11


def test_the_audit_sees_a_group_named_na(likewise):
    save(["NA", "DE"])
    Path("other.csv").write_text("c,x,y\nNA,1,2\nFR,2,3\n")
    assert "'NA'" in likewise("audit t.csv other.csv --group c")


def test_sizes_far_from_those_asked_for_are_said(likewise):
    save(["a"] * 39 + ["b"])
    assert "far from those asked for" in likewise("split t.csv --group c --out out")


def test_two_targets_are_both_used_and_no_other_option_is_dropped(likewise):
    save(["a", "b"])
    summary = likewise("split t.csv --target c --target y --out out")
    assert re.findall(r"^  (\w)  .* target", summary, re.MULTILINE) == ["c", "y"]
    for twice in ("--group c --group x", "--seed 1 --seed=2", "--out more"):
        assert "more than once" in likewise(f"split t.csv --out other {twice}", code=2)


@pytest.mark.parametrize(
    ("cells", "reading"),
    [
        ([*map(str, range(5000, 5030)), "QZ 701"], "text"),
        (["0", "1", "2", "3+"], "text"),
        (["2 kg", "5 kg", "3 l"], "text"),
        (["$1.25", "0", "$2.50"], "number"),
        (["1.5", "2.5", "BDL", "3.5"], "number, the rest as missing"),
        (["3/13/1988", "3/14/1988", "1989", "3/15/1988"], "date, the rest as missing"),
        (["01/02/2024", "03/04/2024"], "text"),
    ],
)
def test_a_mixed_column_stops_the_command_only_as_the_target(likewise, refused, cells, reading):
    save(cells)
    assert f"Column 'c' is read as {reading}: " in likewise("split t.csv --target y --out out")
    assert "in column 'c'" in refused("split t.csv --target c --out other")


@pytest.mark.parametrize(
    ("cells", "options", "named"),
    [
        (["01/02/2024", "13/02/2024", "03/04/2024"], "--dates month-first", "13/02/2024"),
        (["1,200", "950", "12,500"], "", "1,200"),
        (["1,200", "12,500"], "", "1,200"),
        (["1,200,000", "0,5", "2,25"], "", "1,200,000"),
    ],
)
def test_a_cell_that_is_read_another_way_is_named(likewise, cells, options, named):
    save(cells, ";")
    Path("t.csv").write_text(Path("t.csv").read_text().replace(".", ","))
    assert repr(named) in likewise(f"split t.csv --out out {options}")


def lines(template):
    words = ["oak", "elm", "ash", "yew"] * 10
    return "".join(template.format(n=n + 1, x=X[n], y=Y[n], w=words[n]) + "\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ('"x" "y"\n' + lines('"{n}" {x} {y}'), "", ["column 1", "x", "y"]),
        ('"x" "y"\n' + lines('"{n}" {x} {y}'), "--header 1", ["column 1", "x", "y"]),
        ("x y tree\n" + lines('{x}   {y}\t"red {w}"'), "", ["x", "y", "tree"]),
        ("n x\ty\ttree\n" + lines('{n}  {x}   {y}\t"red {w}"'), "", ["n", "x", "y", "tree"]),
    ],
)
def test_names_stand_above_their_own_columns(likewise, text, options, names):
    Path("t.data").write_text(text)
    summary = likewise(f"split t.data --out out {options}")
    assert re.findall(r"^  (\w+(?: 1)?)  +(?:number|text)", summary, re.MULTILINE) == names
    assert len(parts()) == 40


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (lines("{x},{y},{n}").replace(str(Y[0]), "?", 1), "--header 0"),
        (lines("{w},wet {w},tall"), "--header 0"),
        (lines("{w}\tA message about {x}"), "--header 0"),
        (lines("2024-01-02,{w} {n}"), "--header 0"),
        (
            '"TOA5","Roof","CR300","1","OS9"\n"TIME","RECORD","Wind"\n"TS","RN","m/s"\n"","","Avg"\n'
            + lines('"2026-03-01 10:{n:02}:00",{n},{x}'),
            "--skip 3 --skip 4",
        ),
        ("shop,y\n" + lines("a\x8d{w},{y}"), "--encoding cp1252|--encoding latin-1"),
        ("x,y\n" + lines("{x},{y}") + "x,y\n", "--skip 42"),
    ],
)
def test_advice_works_and_loses_no_row(likewise, refused, content, advice):
    Path("t.dat").write_bytes(content.encode("latin-1"))
    options = ""
    for step in advice.split("|"):
        assert step in refused(f"split t.dat --out out {options}")
        options = step
    likewise(["split", "t.dat", "--out", "out", *shlex.split(options)])
    assert len(parts()) == 40


def test_one_message_lists_all_doubts(refused):
    rows = lines("{w},{x},{y}").replace(str(Y[7]), "Bad")
    Path("t.csv").write_text(f"tree,x,y\n,m,kg\n{rows}a,b\nTotal,1,2\n")
    message = refused("split t.csv --target y --out out")
    assert all(word in message for word in ("--skip 2", "--skip 43", "--skip 44", "'Bad'"))


def test_a_target_alone_is_split_in_proportion(likewise):
    pq.write_table(pa.table({"y": ["a"] * 32 + ["b"] * 8}), "t.parquet")
    likewise("split t.parquet --target y --out out")
    assert sorted(pd.read_parquet("out/test.parquet")["y"]) == ["a"] * 8 + ["b"] * 2


@pytest.mark.parametrize(
    ("name", "head", "body"),
    [
        (
            "t.arff",
            "% a book,\"Pipes\n@relation r\n@attribute 'x 1' real\n"
            "@ATTRIBUTE y real\n@attribute w string\n@data\n",
            lines("{x},{y},'{w}, old'"),
        ),
        ("t.jsonl", "", lines('{{"y": {y}, "tags": ["{w}", {{"n": {n}}}], "id": 1{n:020}}}')),
        ("t.ndjson.gz", "", "".join(json.dumps({"y": y, f"k{y > 9}": "\ud83d"}) + "\n" for y in Y)),
    ],
)
def test_lines_come_back_in_their_own_format(likewise, name, head, body):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith("gz") else (bytes, bytes)
    Path(name).write_bytes(pack((head + body).encode()))
    likewise(f"split {name} --target y --out out")
    rows = np.array(body.splitlines(keepends=True))[parts() == "test"]
    assert unpack(Path(f"out/test{name[1:]}").read_bytes()).decode() == head + "".join(rows)
    assert len(rows) == 10
