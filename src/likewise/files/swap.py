"""Replace several files of a folder at one stroke.

No system call renames several files at once. So each name first becomes a link that leads, through
the one link `current`, to its old content. Turning `current` to the new files changes them all, and
then they move into place. Killed at any step, the folder shows the old files or the new, and
`settle` finishes the work. Without links, files may be missing until then, but are never mixed.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def swap_in(draft: Path, names: Iterable[str]) -> None:
    """Let the files in `draft` take the place of `names` in the folder above its scratch folder.

    Call `settle` afterwards, whether this succeeds or not.
    """
    scratch, folder = draft.parent, draft.parent.parent
    old = scratch / "old"
    old.mkdir()
    has_links = _point(scratch / "current", "old", scratch)
    for name in names:
        path = folder / name
        if has_links:
            with suppress(OSError, NotImplementedError):
                os.link(path, old / name, follow_symlinks=False)
        if os.path.lexists(path) and not os.path.lexists(old / name):
            path.rename(old / name)
        if has_links:
            _point(path, f"{scratch.name}/current/{name}", scratch)
    draft.rename(scratch / "new")


def settle(scratch: Path) -> None:
    """Put the new files in place if all are ready, or else the old ones, and remove `scratch`."""
    folder, old, new = scratch.parent, scratch / "old", scratch / "new"
    if (kept := new if new.exists() else old).exists():
        _point(scratch / "current", kept.name, scratch)
        for path in list(kept.iterdir()):
            if path.is_dir():
                (folder / path.name).unlink(missing_ok=True)
            path.replace(folder / path.name)
        for path in list(folder.iterdir()):
            if path.is_symlink() and path.readlink().parts[0] == scratch.name:
                path.unlink()
    # The old files go first. Found alone, they would be taken for the ones to keep.
    for leftover in filter(Path.exists, (old, scratch)):
        shutil.rmtree(leftover)


def _point(link: Path, target: str, scratch: Path) -> bool:
    """Make or turn a link in one step, and say whether the file system allows it."""
    fresh = scratch / "link"
    fresh.unlink(missing_ok=True)
    try:
        fresh.symlink_to(target)
    except OSError:
        return False
    fresh.replace(link)
    return True
