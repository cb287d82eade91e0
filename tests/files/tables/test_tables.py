import gzip
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likewise.files import limits
from likewise.files.tables import read_table
from likewise.files.tables.cells.text import TEXT
from likewise.files.tables.formats import extension
from likewise.files.tables.loading import load
from likewise.files.tables.roles import Roles

CLEAN = "site,flow,count\nOslo,1.5,3\nBern,-2.25,4\nOslo,,5\nRome,8.0,6\n"
FRAME = pd.DataFrame(
    {"site": ["Oslo", "Bern", "Oslo", "Rome"], "flow": [1.5, -2.25, None, 8], "count": [3, 4, 5, 6]}
).astype({"site": TEXT})
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


@pytest.fixture
def column(read):
    def column(*cells, separator="\t", **options):
        lines = [
            f"{i}{separator}{cell}\n" for i, cell in zip("iabcdefg", ["x", *cells], strict=False)
        ]
        return read("".join(lines), separator=separator, **options).frame["x"]

    return column


VARIANTS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": "  " + CLEAN.replace(",,", ",NaN,").replace(",", "    ").replace("\n", " \n "),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": CLEAN.replace("\nBern", "\n\n  \n,,\nBern") + ",,\n\n",
    "empty columns": GERMAN.replace("\n", ";;\n"),
    "separators after the rows only": CLEAN.replace("\n", ",\n").replace("count,", "count"),
    "title": "Flows, May 2024\n\n" + GERMAN,
    "padded title": "Flows,,\n,,\n" + CLEAN,
    "export details": "Exported by,logger\nVersion,2\n" + CLEAN,
    "excel's separator line": "sep=;\n" + GERMAN,
    "stray spaces": CLEAN.replace(",", " , "),
    "quotes": '"' + CLEAN.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
    **{gap: CLEAN.replace(",,", f",{gap},") for gap in ["NA", "n/a", "NULL", "#DIV/0!", "?", "-"]},
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_a_table_as_people_save_it_reads_as_the_clean_one(read, tmp_path, text):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, FRAME)
    table.write([0, 1, 2, 3], tmp_path / "again.csv")
    pd.testing.assert_frame_equal(read_table(tmp_path / "again.csv").frame, FRAME)


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (CLEAN + "Total,7.25,18\n", "line 6 says 'Total'.*skip=.6", {"skip": [6]}),
        (CLEAN.replace("t\n", "t\n,l/s,n\n"), "line 2 has words.*'l/s'.*skip=.2", {"skip": [2]}),
        (CLEAN.replace("t\n", "t\n,-,-\n"), "line 2 has words.*'-'", {"skip": [2]}),
        (CLEAN.replace("Rome", "Pisa,1\nRome"), "line 5 has 2 cells.*skip=.5", {"skip": [5]}),
        (CLEAN.replace("Bern", "a,1,2,3\nBern"), "line 3 has 4 cells", {"skip": [3]}),
        (CLEAN.replace(",,", ",Bad,"), "'flow', line 4 has 'Bad'.*`missing`", {"missing": ["bad"]}),
        (
            GERMAN.replace(";", '","').replace("\n", '"\n"').join('""')[:-2],
            "`decimal`",
            {"decimal": ","},
        ),
        (CLEAN.encode("utf-16"), "not utf-8 text.*encoding=", {"encoding": "utf-16"}),
        ("where,what,many\n" + CLEAN, "line 2 has words.*'flow'", {"header": 2}),
    ],
)
def test_a_doubt_is_refused_and_an_option_settles_it(read, text, message, options):
    with pytest.raises(ValueError, match=rf"t\.csv: .*{message}"):
        read(text)
    pd.testing.assert_frame_equal(read(text, **options).frame, FRAME)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "empty"),
        ("a,b\n", "t.csv", "no rows"),
        ('a,b\n1,"x\n2,y\n3,z\n', "t.csv", "quote on line 2 is not closed"),
        ("a, mm;b, mm\n1,5;2,5\n3,5;4,5\n", "t.csv", "`separator`"),
        (CLEAN, "t.csv.gz", "damaged"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "t.csv.gz", "damaged"),
        (CLEAN, "t.xlsx", "damaged"),
        (CLEAN, "t.parquet", "[Pp]arquet"),
        (CLEAN, "t.xls", "Save it as"),
    ],
)
def test_what_is_no_table_is_refused(read, content, name, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read(content, name)


def test_a_first_row_of_values_is_not_lost_as_names(read):
    text = "5.1,3.5,setosa\n4.9,3.0,setosa\n7.0,3.2,other\n"
    with pytest.raises(ValueError, match=r"header=1.*header=0"):
        read(text)
    assert read(text, header=0).frame["column 1"].tolist() == [5.1, 4.9, 7]
    assert read(text, header=1).frame["5.1"].tolist() == [4.9, 7]
    assert list(read("850,852,fat\n1,2,3\n4,5,6\n").frame) == ["850", "852", "fat"]


def test_a_line_break_in_a_name_is_no_row(read):
    assert read('"two\nlines",b\nx,y\nz,w\n').frame.to_dict("list") == {
        "two lines": ["x", "z"],
        "b": ["y", "w"],
    }


@pytest.mark.parametrize("late", ["a,1", "", " ,", " ", '"b\nc",1', ' "b,c",1', "a,1,,", '5",1'])
def test_what_comes_late_in_a_file_reads_as_it_does_early(read, late):
    rows = "x,0\n" * 300
    early, last = (read(f"k,v\nx,0\n{a}{late}\n{b}").frame for a, b in [("", rows), (rows, "")])
    assert sorted(early.to_numpy().tolist()) == sorted(last.to_numpy().tolist())
    assert len(last) == 301 + bool(late.strip(" ,"))


def test_a_quote_left_open_on_the_last_line(read):
    with pytest.raises(ValueError, match="line 302 is not closed"):
        read("v,k\n" + "0,x\n" * 300 + '1,"y\n')


def test_notes_tell_of_lines_left_out_and_of_values_that_look_alike(read):
    def notes(table):
        return [*table.source.notes, *load(table, Roles()).notes(Roles())]

    assert notes(read(CLEAN)) == []
    title, alike = notes(read("Flows\n" + CLEAN.replace("Bern", "OSLO.")))
    assert "line 2" in title
    assert "'Oslo', 'OSLO.'" in alike


def test_a_last_row_that_only_looks_like_totals_is_kept(read):
    assert len(read("grade,x\nAverage,1\nGood,2\nAverage,3\n").frame) == 3
    assert len(read("grade,x\nGood,2\nAverage,3\n", text=["grade"]).frame) == 2


def test_names_are_tidied_and_found(read):
    table = read(",Flow  rate ,x,x,X\n0,1,2,3,4\n1,1,2,3,4\n")
    assert list(table.frame) == ["column 1", "Flow rate", "x", "x (4)", "X"]
    assert (table.column(" FLOW RATE"), table.column("X")) == ("Flow rate", "X")
    with pytest.raises(
        ValueError, match=r"no column 'flowrate'\. The nearest names are 'Flow rate'"
    ):
        table.column("flowrate")
    with pytest.raises(ValueError, match="any of 'x', 'X'"):
        table.column("x ")


@pytest.mark.parametrize(
    "cells",
    [
        ("1,234.5", "-2"),
        ("1.234,5", "-2"),
        ("1\u00a0234,5", "−2"),
        ("1'234.50", "(2)"),
        ("1,2345E+03", "2-"),
        ("+1234.5", "-2."),
        ("$1,234.50", "-$2"),
        ("1234,5 %", "-2 %"),
        ("1234.5 kg", "-2 kg"),
    ],
)
def test_spellings_of_numbers(column, cells):
    assert column(*cells).tolist() == [1234.5, -2]


@pytest.mark.parametrize(
    "cells",
    [
        ("1", "2", "<0.5"),
        ("1 kg", "2 kg", "300 g"),
        ("5%", "6%", "7%", "8"),
        ("1", "BDL", "BDL", "BDL", "2"),
    ],
)
def test_numbers_are_never_quietly_categories(column, cells):
    with pytest.raises(ValueError, match=r"among numbers|units differ"):
        column(*cells)
    assert column(*cells, text=["X"]).tolist() == list(cells)


def test_thousands_or_decimals_follow_the_other_columns_or_are_asked_for(read, column):
    assert read("a;b\n1.234;0,5\n2.500;1,25\n").frame["a"].tolist() == [1234, 2500]
    assert read("a;b\n1.234;0.5\n2.500;1.25\n").frame["a"].tolist() == [1.234, 2.5]
    assert column("1.234", "2.500").tolist() == [1.234, 2.5]
    for cells, separator in [(("1,234", "2,500"), "\t"), (("1.234", "2.500"), ";")]:
        with pytest.raises(ValueError, match="decimals or thousands"):
            column(*cells, separator=separator)
    assert column("1,234", "2,500", decimal=",").tolist() == [1.234, 2.5]


def test_a_missing_marker_matches_any_spelling_of_its_number(column):
    assert column("-200", "-200,0", "1,5", missing=[-200]).isna().tolist() == [True, True, False]
    assert column("-200", "7", missing=["-200"]).isna().tolist() == [True, False]


def test_long_serial_numbers_stay_distinct(column):
    assert column("1" * 25, "1" * 24 + "2").nunique() == 2
    assert column("9007199254740993", "9007199254740992", "NA").nunique() == 2


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-02-01", "2024-03-25 14:30:00"),
        ("2024/2/1", "2024/3/25 14:30"),
        ("01/02/2024", "25/03/2024 14.30.00"),
        ("2/1/24 12:00 AM", "3/25/24 2:30 PM"),
        ("01.02.2024", "25.03.2024 14:30"),
        ("1 Feb 2024", "25-Mar-2024 14:30:00.000"),
        ("February 1, 2024", "March 25, 2024, 2:30 pm"),
        ("2024-02-01T00:00:00Z", "2024-03-25T16:30:00+02:00"),
    ],
)
def test_spellings_of_dates(column, cells):
    values = column(*cells, "")
    assert values[:2].tolist() == [datetime(2024, 2, 1), datetime(2024, 3, 25, 14, 30)]
    assert values.isna()[2]


def test_dates_in_doubt(column):
    with pytest.raises(ValueError, match=r"'01/02/2024' may have the day or the month first"):
        column("01/02/2024", "03/04/2024")
    assert column("01/02/2024", "03/04/2024", dates="month-first")[0] == datetime(2024, 1, 2)
    with pytest.raises(ValueError, match="line 4 has 'soon' among dates"):
        column("2024-01-02", "2024-01-03", "soon")
    assert column("1.2.10", "1.3.11").tolist() == ["1.2.10", "1.3.11"]


def test_times_booleans_and_words(column):
    assert column("18:00:00", "6:30").dt.total_seconds().tolist() == [64800, 23400]
    assert column("TRUE", "false", "").tolist() == [True, False, pd.NA]
    assert column("Zu\u0308rich", " Zürich", "None").tolist() == ["Zürich", "Zürich", "None"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["t.csv", "t.CSV.GZ"])
def test_text_rows_are_written_as_they_were(read, tmp_path, encoding, name):
    head = '\ufeff"id";x;note;\r\n'
    rows = [
        '00123;1,50;"two\r\n\r\nlines";\r\n',
        '7;0,1000000000000000055;5" pipe;\r\n',
        "8;;=1+1;",
    ]
    pack, unpack = (gzip.compress, gzip.decompress) if "GZ" in name else (bytes, bytes)
    table = read(pack((head + "".join(rows)).encode(encoding)), name, encoding=encoding)
    out = tmp_path / f"out{extension(table.path)}"
    table.write([2, 0, 1], out)
    assert unpack(out.read_bytes()).decode(encoding) == head + rows[2] + "\r\n" + rows[0] + rows[1]


def test_text_becomes_parquet_without_loss(read, tmp_path):
    text = "id,x,day,code,price\n00123,0.1,2024-01-02,NA,$5\n124,,2024-01-03,DE,$6\n"
    read(text).write(np.array([True, True]), tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {
        "id": ["00123", "124"],
        "x": [0.1, None],
        "day": [datetime(2024, 1, 2), datetime(2024, 1, 3)],
        "code": ["NA", "DE"],
        "price": ["$5", "$6"],
    }


def test_parquet_types_survive(tmp_path):
    stored = pa.table(
        {
            "small": pa.array([1, None, -9], pa.int8()),
            "money": [Decimal("1.10"), Decimal("2.20"), None],
            "day": [date(2024, 1, 1), None, date(2024, 1, 3)],
            "clock": [time(1), time(2), None],
            "ok": [True, None, False],
            "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
            "tags": [[1], [], [2, 3]],
            "image": [b"\xff", b"", None],
            "price": ["1.5", None, "2"],
            "ticket": ["1", "2", "A/5"],
        }
    )
    pq.write_table(stored, tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet", missing=[-9])
    assert [dtype.kind for dtype in table.frame.dtypes] == list("ffMmbOfO")
    assert table.frame["small"].isna().tolist() == [False, True, True]
    table.write([0, 2], tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").equals(stored.take([0, 2]))


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    rows = [["Title"], [], ["id", "x", "day", "note"], ["00123", 0.5, date(2024, 1, 2), "=1+1"]]
    for row in [*rows, ["124", "0.30000000000000004", date(2024, 1, 3)]]:
        book.active.append(row)
    book.active["D4"].data_type, book.active["B5"].data_type = "s", "n"
    book.active["B4"].number_format = "0%"
    return book


def test_workbook_cells_keep_their_values_types_and_formats(book, tmp_path):
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert list(table.readings.values()) == ["number", "number", "date", "text"]
    table.write([0, 1], tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values)[1:] == [
        ("00123", 0.5, datetime(2024, 1, 2), "=1+1"),
        ("124", 0.1 + 0.2, datetime(2024, 1, 3), None),
    ]
    assert (sheet["D2"].data_type, sheet["B2"].number_format) == ("s", "0%")


def test_a_sheet_must_be_chosen_among_several_tables(book, tmp_path):
    notes = book.create_sheet("Notes", 0)
    notes.append(["a", "remark"])
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").frame.shape == (2, 4)
    notes.append([1, 2])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match=r"'Notes', 'Sheet'\. Choose one with `sheet`"):
        read_table(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", sheet="sheet").frame.shape == (2, 4)


def test_the_input_is_never_replaced(read, tmp_path):
    table = read(CLEAN)
    (tmp_path / "link.csv").symlink_to(table.path)
    with pytest.raises(ValueError, match="never replaced"):
        table.write([0], tmp_path / "link.csv")
    assert table.path.read_text() == CLEAN


def test_limits_hold_for_packed_files_too(read, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1000)
    with pytest.raises(ValueError, match="past the limit of 1,000"):
        read(CLEAN * 100)
    for text in (CLEAN * 100, "x" * 10_000):
        with pytest.raises(ValueError, match="past the limit of 1,000"):
            read(gzip.compress(text.encode()), "t.csv.gz")
    monkeypatch.setattr(limits, "COLUMNS", 2)
    with pytest.raises(ValueError, match="3 columns are past the limit"):
        read(CLEAN)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("debutanizer.txt", {"sep": r"\s+"}),
        ("AirQualityUCI.csv", {"sep": ";", "decimal": ","}),
        ("winequality-red.csv", {"sep": ";"}),
        ("airfoil_self_noise.dat", {"sep": "\t"}),
        ("ccpp.csv", {}),
        ("california_housing.csv", {}),
    ],
)
def test_real_tables_have_the_numbers_that_pandas_reads(reference_data, name, options):
    path = reference_data / "tables" / name
    expected = pd.read_csv(path, **options).dropna(how="all").dropna(how="all", axis=1)
    found = read_table(path).frame.select_dtypes(["int", "float"])
    pd.testing.assert_frame_equal(found, expected.select_dtypes("number"), check_dtype=False)
