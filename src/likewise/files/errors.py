"""Messages that say which file is at fault."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

# SyntaxError is the base of the XML parsers' errors.
_DAMAGE = (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, SyntaxError, csv.Error)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before whatever goes wrong in reading it."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    except _DAMAGE as error:
        raise ValueError(f"{path}: damaged, or not a {path.suffix} file ({error})") from error
    except OSError as error:
        # An input that cannot be read is bad input, unlike a disk that fails on writing.
        raise ValueError(f"{path}: {error.strerror or error}") from error
