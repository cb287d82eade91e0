"""The lines of a text table, kept so that they can be written again as they were."""

from collections.abc import Iterable
from pathlib import Path

from likewise.files.text import BOM, read_lines, write_lines


class Lines(list[str]):
    """Each has its line end, and none the byte-order mark."""

    def __init__(self, path: Path, encoding: str) -> None:
        super().__init__(read_lines(path, encoding) or [""])
        self._encoding = encoding
        self._mark = BOM if self[0].startswith(BOM) else ""
        self[0] = self[0].removeprefix(BOM)
        if not self[-1].endswith(("\r", "\n")):
            self[-1] += "\r\n" if self[0].endswith("\r\n") else "\n"

    def write(self, chosen: Iterable[str], path: Path) -> None:
        """Write some lines in the file's encoding, with its byte-order mark."""
        write_lines(path, [self._mark, *chosen], self._encoding)
