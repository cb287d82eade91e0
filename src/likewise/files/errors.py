"""What is wrong with a user's file, as data that each interface words in its own way."""

import csv
import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

# SyntaxError is the base of the XML parsers' errors.
_DAMAGE = (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, SyntaxError, csv.Error)


@dataclass(frozen=True)
class Option:
    """An option that a message recommends, with its value where that is known."""

    name: str
    value: Any = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"{self.name}={self.value!r}"


class InputError(ValueError):
    """A message made of text and options. Python callers see the options as keywords.

    >>> print(InputError("line 6 is no row. Leave it out with ", Option("skip", [6])))
    line 6 is no row. Leave it out with skip=[6]
    """

    def worded(self, spell: Callable[[Option], str]) -> str:
        return "".join(spell(piece) if isinstance(piece, Option) else piece for piece in self.args)

    def __str__(self) -> str:
        return self.worded(str)

    @classmethod
    def of_all(cls, errors: Sequence["InputError"]) -> "InputError":
        """One message that lists several faults, so that a user can mend them in one go."""
        pieces = [piece for error in errors for piece in (". Also, ", *error.args)]
        return cls(*pieces[1:])


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before whatever goes wrong in reading it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: ", *error.args) from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    except NotImplementedError as error:
        raise InputError(f"{path}: it holds what cannot be read ({error})") from error
    except _DAMAGE as error:
        raise InputError(f"{path}: damaged, or not a {path.suffix} file ({error})") from error
    except OSError as error:
        # An input that cannot be read is bad input, unlike a disk that fails on writing.
        raise InputError(f"{path}: {error.strerror or error}") from error
