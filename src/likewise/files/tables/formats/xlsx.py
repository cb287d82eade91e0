"""The XML inside an xlsx workbook: just enough to read a sheet's cells, and to write some again.

openpyxl makes several objects of each cell, empty ones too, and faster readers drop number formats.
Here a cell stays the text, type and style number that the file has, so nothing can alter it.
"""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Cell = tuple[str, str, str]
"""A cell's text, type and style. The types are the format's own, with "s" for every string."""

_CHUNK_BYTES = 2**16
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
LETTERS = ["".join(name) for size in (1, 2, 3) for name in product(ascii_uppercase, repeat=size)]
COLUMNS = {letters: column for column, letters in enumerate(LETTERS)}
_RETURN = {"\r": "&#13;"}


class SheetCells(NamedTuple):
    rows: dict[int, dict[int, Cell]]
    """The cells that hold a value, by line (from 1) and column (from 0)."""
    merges: list[str]
    """Ranges such as A2:A5."""
    formulas: dict[tuple[int, int], str | None]
    """By line and column, each formula's last result."""
    widths: list[dict[str, str]]


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        ((kind, main),) = [
            link for link in self._links("").values() if link[0].endswith("/officeDocument")
        ]
        # The strict form of the format has other namespaces, which the parts keep.
        self._relations = kind.rpartition("/")[0]
        root, links = fromstring(archive.read(main)), self._links(main)
        self._space = root.tag[1:].partition("}")[0]
        self._members = {kind.rpartition("/")[2]: member for kind, member in links.values()}
        self._sheets, self.visible = {}, []
        for sheet in root.iterfind("{*}sheets/{*}sheet"):
            kind, member = links[sheet.attrib[f"{{{self._relations}}}id"]]
            if kind.endswith("/worksheet"):
                self._sheets[sheet.attrib["name"]] = member
                self.visible += [sheet.attrib["name"]] * (
                    sheet.get("state", "visible") == "visible"
                )
        self.titles = list(self._sheets)
        self.from_1904 = _is_set(root.find("{*}workbookPr"), "date1904")
        self.awaits_calculation = _is_set(root.find("{*}calcPr"), "fullCalcOnLoad")
        self._looks = {
            kind: archive.read(self._members[kind])
            for kind in ("styles", "theme")
            if kind in self._members
        }

    def number_formats(self) -> dict[str, str | int]:
        """By style, the code of its number format, or the number of a built-in one."""
        root = fromstring(self._looks.get("styles", "<none/>"))
        codes = {f.get("numFmtId"): f.attrib["formatCode"] for f in root.iterfind("{*}numFmts/*")}
        used = [style.get("numFmtId", "0") for style in root.iterfind("{*}cellXfs/*")]
        return {str(style): codes.get(number, int(number)) for style, number in enumerate(used)}

    def read(self, title: str, most_rows: int | None = None) -> SheetCells:
        sheet = SheetCells({}, [], {}, [])
        builder = TreeBuilder()
        top, line = builder.start("top", {}), 0
        for row in self._rows(self._sheets[title], XMLParser(target=builder), top):
            line = int(row.get("r", line + 1))
            if cells := self._cells(row, line, sheet):
                sheet.rows[line] = cells
            if len(sheet.rows) == most_rows:
                break
        sheet.merges.extend(merge.attrib["ref"] for merge in top.iterfind("*/{*}mergeCells/*"))
        sheet.widths.extend(column.attrib for column in top.iterfind("*/{*}cols/*"))
        return sheet

    def write(
        self, path: Path, title: str, rows: Iterable[dict[int, Cell]], widths: list[dict[str, str]]
    ) -> None:
        """Write a workbook of one sheet, with this one's styles."""
        members = {"worksheet": "worksheets/sheet1.xml"} | {
            kind: f"{kind}.xml" for kind in self._looks
        }
        types = "".join(
            f'<Override PartName="/xl/{member}" ContentType="{_content_type(kind)}"/>'
            for kind, member in (members | {"sheet.main": "workbook.xml"}).items()
        )
        links = '"application/vnd.openxmlformats-package.relationships+xml"'
        spaces = f"xmlns={quoteattr(self._space)} xmlns:r={quoteattr(self._relations)}"
        files: dict[str, str | bytes] = {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
            f'<Default Extension="rels" ContentType={links}/>{types}</Types>',
            "_rels/.rels": self._links_xml({"officeDocument": "xl/workbook.xml"}),
            "xl/_rels/workbook.xml.rels": self._links_xml(members),
            "xl/workbook.xml": f'<workbook {spaces}><workbookPr date1904="{self.from_1904:d}"/>'
            f'<sheets><sheet name={quoteattr(title)} sheetId="1" r:id="rId1"/></sheets></workbook>',
            "xl/worksheets/sheet1.xml": self._sheet_xml(list(rows), widths),
        }
        files |= {f"xl/{kind}.xml": content for kind, content in self._looks.items()}
        with ZipFile(path, "w") as archive:
            for member, content in files.items():
                archive.writestr(ZipInfo(member), content, ZIP_DEFLATED, compresslevel=1)

    @cached_property
    def _strings(self) -> list[str]:
        member = self._members.get("sharedStrings")
        return list(map(self._text, fromstring(self._archive.read(member)))) if member else []

    def _text(self, string: Element) -> str:
        """A string is plain or in runs. Its reading in kana, if it has one, is no part of it."""
        text, run = f"{{{self._space}}}t", f"{{{self._space}}}r"
        return "".join(part.findtext(text, "") for part in (string, *string.findall(run)))

    def _links(self, member: str) -> dict[str, tuple[str, str]]:
        """By id, the type and the member of each link from a member."""
        folder, name = posixpath.split(member)
        root = fromstring(self._archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        return {
            link.attrib["Id"]: (
                link.attrib["Type"],
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in root
        }

    def _rows(self, member: str, parser: XMLParser, top: Element) -> Iterator[Element]:
        """Take each row out of the growing tree once it is whole."""
        with self._archive.open(member) as file:
            while True:
                parser.feed(chunk := file.read(_CHUNK_BYTES))
                if not chunk:
                    parser.close()
                if (data := top.find("*/{*}sheetData")) is not None:
                    whole = slice(-1 if chunk else None)
                    yield from data[whole]
                    del data[whole]
                if not chunk:
                    return

    def _cells(self, row: Element, line: int, sheet: SheetCells) -> dict[int, Cell]:
        value, formula, inline = (f"{{{self._space}}}{tag}" for tag in ("v", "f", "is"))
        cells, column = {}, -1
        for cell in row:
            place = cell.get("r")
            column = COLUMNS[place.rstrip("0123456789")] if place else column + 1
            if not len(cell):
                continue
            kind, first = cell.get("t", "n"), cell[0]
            text = first.text if first.tag == value else cell.findtext(value)
            if first.tag == formula:
                sheet.formulas[line, column] = text if text or kind == "str" else None
            if kind == "s" and text:
                text = self._strings[int(text)]
            elif kind == "inlineStr" and (string := cell.find(inline)) is not None:
                text = self._text(string)
            if text:
                # Numbers and styles are written again unescaped, so they must hold no markup.
                is_text = kind in ("inlineStr", "str") or "<" in text or "&" in text
                style = cell.get("s", "0")
                cells[column] = text, "s" if is_text else kind, style if style.isdecimal() else "0"
        return cells

    def _links_xml(self, members: dict[str, str]) -> str:
        links = "".join(
            f'<Relationship Id="rId{number}" Target="{member}" '
            f"Type={quoteattr(f'{self._relations}/{kind}')}/>"
            for number, (kind, member) in enumerate(members.items(), 1)
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'

    def _sheet_xml(self, rows: list[dict[int, Cell]], widths: list[dict[str, str]]) -> str:
        last = f"{LETTERS[max(map(max, rows), default=0)]}{len(rows) or 1}"
        pieces = [f'<worksheet xmlns={quoteattr(self._space)}><dimension ref="A1:{last}"/>']
        if widths:
            shown = (
                " ".join(f"{key}={quoteattr(w[key])}" for key in w if key.isalpha()) for w in widths
            )
            pieces += ["<cols>", *(f"<col {column}/>" for column in shown), "</cols>"]
        pieces.append("<sheetData>")
        for line, cells in enumerate(rows, 1):
            pieces.append(f'<row r="{line}">')
            pieces += [
                f'<c r="{LETTERS[column]}{line}" s="{style}"><v>{text}</v></c>'
                if kind == "n"
                else f'<c r="{LETTERS[column]}{line}" s="{style}" {_content(text, kind)}</c>'
                for column, (text, kind, style) in cells.items()
            ]
            pieces.append("</row>")
        return "".join([*pieces, "</sheetData></worksheet>"])


def _content(text: str, kind: str) -> str:
    if kind == "s":
        return f't="inlineStr"><is><t xml:space="preserve">{escape(text, _RETURN)}</t></is>'
    return f"t={quoteattr(kind)}><v>{escape(text)}</v>"


def _content_type(kind: str) -> str:
    family = "" if kind == "theme" else "spreadsheetml."
    return f"application/vnd.openxmlformats-officedocument.{family}{kind}+xml"


def _is_set(element: Element | None, flag: str) -> bool:
    return element is not None and element.get(flag) in ("1", "true")
