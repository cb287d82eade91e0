"""A command's output files, which appear together or not at all."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from likewise.files.errors import InputError, Option
from likewise.files.results import provenance


@contextmanager
def result_folder(
    folder: Path, names: Sequence[str], *, inputs: Sequence[Path], force: bool
) -> Iterator[Path]:
    """Give a scratch folder to write `names` in, and move them to `folder` if the block succeeds.

    If the first name is a result table, it lists all the names under `files` in its settings. That
    is how the files of an earlier result are known, none of which may stay beside the new ones.
    """
    earlier = _earlier_files(folder / names[0])
    replaced = [folder / name for name in dict.fromkeys([*names, *earlier])]
    replaced = [path for path in replaced if path.exists()]
    for path in replaced:
        if any(path.samefile(source) for source in inputs):
            raise InputError(
                f"{path} is an input, which is never replaced. Choose another ", Option("out")
            )
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if replaced and not force:
        raise InputError(
            f"{replaced[0]} exists. Use ", Option("force", True), " to replace the earlier result"
        )

    new_folders = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".likewise-", dir=folder) as scratch:
            yield Path(scratch)
            # A crash between these steps leaves files missing, never two results mixed.
            for path in replaced:
                path.unlink(missing_ok=True)
            for name in reversed(names):
                Path(scratch, name).replace(folder / name)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        cause = "it is a file, not a folder" if folder.is_file() else cause
        raise OSError(f"cannot write to {folder}: {cause}") from error
    finally:
        for path in new_folders:
            # Only an empty folder is removed.
            with suppress(OSError):
                path.rmdir()


def _earlier_files(table: Path) -> list[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return [name for name in provenance(table)["settings"]["files"] if Path(name).name == name]
    return []
