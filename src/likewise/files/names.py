"""Names as people type them."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def distinct_names(cells: Iterable[str]) -> list[str]:
    """Tidy a header: no stray spaces, a name for the nameless and a number for a repeat."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def find_name(wanted: str, names: Sequence[str], what: str = "column") -> str:
    """The one of `names` that `wanted` means, whatever its letter case and stray spaces.

    >>> find_name("nox ", ["CO", "NOX"])
    'NOX'
    """
    if wanted in names:
        return wanted
    matches = [name for name in names if folded(name) == folded(wanted)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{what} {wanted!r} could be any of {quoted(matches)}")
    by_fold = {folded(name): name for name in names}
    nearest = [by_fold[fold] for fold in get_close_matches(folded(wanted), by_fold, 5, cutoff=0)]
    raise ValueError(f"there is no {what} {wanted!r}. The nearest names are {quoted(nearest)}")


def lookalikes(words: Iterable[str]) -> list[str]:
    """The first two words that differ only in letter case, spaces or a closing full stop."""
    seen: dict[str, str] = {}
    for word in words:
        if (other := seen.setdefault(folded(word).rstrip("."), word)) != word:
            return [other[:60], word[:60]]
    return []


def quoted(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
