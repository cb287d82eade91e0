"""openpyxl is the independent writer and reader."""

from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from likewise.files.tables import open_table, read_table

KINDS = [
    (lambda n: n / 7, ["General", "0.00%", '#,##0.0 "days"', "[Red]0.0"]),
    (lambda n: 10**14 + n, ["0", "@"]),
    (lambda n: ["=1+1", " a&b <c> ", "two\nlines", f"{n:05}", "é😀", "#N/A"][n % 6], ["General"]),
    (lambda n: n % 2 == 0, ["General"]),
    (lambda n: date(2000, 1, 1) + timedelta(n), ["mm-dd-yy", "[$-409]d mmm yyyy"]),
    (lambda n: datetime(2024, 1, 1) + timedelta(seconds=n * 977), ["yyyy-mm-dd h:mm:ss"]),
    (lambda n: time(n % 24, n % 60), ["h:mm"]),
    (lambda n: timedelta(hours=n), ["[h]:mm:ss"]),
]


def cells_of(path):
    rows = openpyxl.load_workbook(path).active.iter_rows()
    return [
        [(c.value, c.data_type, c.number_format) for c in row if c.value is not None]
        for row in rows
    ]


@pytest.mark.parametrize("seed", range(10))
def test_random_workbooks_come_back_with_every_value_and_format(tmp_path, seed):
    rng, book = np.random.default_rng(seed), openpyxl.Workbook(iso_dates=seed == 9)
    if seed % 3 == 1:
        book.epoch = CALENDAR_MAC_1904
    book.active.title = "R&D's"
    for column, kind in enumerate([0, *rng.integers(len(KINDS), size=6)], 2):
        value, formats = KINDS[kind]
        book.active.cell(1, column, f"c{column}")
        for row in range(2, 32):
            if column == 2 or rng.random() < 0.9:
                cell = book.active.cell(row, column, value(int(rng.integers(1, 5000))))
                cell.number_format = str(rng.choice(formats))
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(tmp_path / "t.xlsx")
    rows = rng.permutation(30)[:12]
    open_table(tmp_path / "t.xlsx").write(rows, tmp_path / "out.xlsx")
    header, *body = cells_of(tmp_path / "t.xlsx")
    assert cells_of(tmp_path / "out.xlsx") == [header, *(body[row] for row in rows)]
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames == ["R&D's"]


def saved(tmp_path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def test_dates_and_times_are_read_as_such(tmp_path):
    row = [datetime(2024, 3, 25, 14, 30), date(1900, 2, 1), time(6, 30), True]
    frame = read_table(saved(tmp_path, [list("abcd"), row])).frame
    assert frame.iloc[0].tolist() == [row[0], datetime(1900, 2, 1), timedelta(hours=6.5), True]


def test_each_row_of_a_merged_range_has_its_value(tmp_path):
    def merge(sheet):
        for cells in ("A1:B1", "A3:A5"):
            sheet.merge_cells(cells)

    rows = [["Title"], ["batch", "x"], ["a", 1], [None, 2], [None, 3], ["b", 4]]
    table = read_table(saved(tmp_path, rows, merge))
    assert table.frame["batch"].tolist() == list("aaab")
    table.write([2], tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[1] == ("a", 3)


def rewritten(path, old, new, member="xl/worksheets/sheet1.xml", **added):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    members[member] = members[member].replace(old, new)
    with ZipFile(path, "w") as archive:
        for name, content in (members | added).items():
            archive.writestr(name, content)
    return path


def test_a_formula_needs_a_result(tmp_path):
    path = saved(tmp_path, [["x", "double"], [4, "=A2*2"]])
    with pytest.raises(ValueError, match=r"B2 was never computed.*save it first"):
        read_table(path)
    with pytest.raises(ValueError, match="B2 was never computed"):
        read_table(rewritten(path, b"</f>", b"</f><v>0</v>"))
    assert read_table(rewritten(path, b"<v>0</v>", b"<v>8</v>")).frame["double"].tolist() == [8]


def test_formatted_empty_cells_are_no_part_of_the_table(tmp_path):
    def paint(sheet):
        for row in range(1, 3000):
            sheet.cell(row, 16_384).number_format = "0.0"

    assert read_table(saved(tmp_path, [["a", "b"], [1, 2]], paint)).frame.shape == (1, 2)


def test_shared_strings_are_read_and_a_part_holds_only_its_own(tmp_path):
    path = saved(tmp_path, [["word", "n"], [70, 1], [71, 2]])
    strings = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>secret</t></si>'
        "<si><r><t>in </t></r><r><t>runs</t></r><rPh><t>kana</t></rPh></si></sst>"
    )
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
    link = f'<Relationship Id="s" Type="{kind}" Target="/words.xml"/></Relationships>'
    rewritten(
        path,
        b"</Relationships>",
        link.encode(),
        "xl/_rels/workbook.xml.rels",
        **{"words.xml": strings},
    )
    for number in (0, 1):
        rewritten(path, b't="n"><v>7%d' % number, b't="s"><v>%d' % number)
    table = read_table(path)
    assert table.frame["word"].tolist() == ["secret", "in runs"]
    table.write([1], tmp_path / "out.xlsx")
    with ZipFile(tmp_path / "out.xlsx") as archive:
        assert not any(b"secret" in archive.read(name) for name in archive.namelist())


def test_markup_in_a_number_stays_text(tmp_path):
    path = saved(tmp_path, [["a", "b"], [1, 2], [70, 3]])
    open_table(rewritten(path, b"<v>70", b"<v>&lt;f&gt;")).write([1], tmp_path / "out.xlsx")
    assert cells_of(tmp_path / "out.xlsx")[1][0][:2] == ("<f>", "s")
