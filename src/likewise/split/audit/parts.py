"""The split under audit, and what each check hands back."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from likewise.arrays import Bools, Ints
from likewise.split.findings import Finding

_EXAMPLES = 5


@dataclass(frozen=True)
class Parts:
    """Each row's part, from 0 for train, and what a message calls each part."""

    labels: Ints
    names: list[str]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    def crossing(self, units: Ints) -> Bools:
        """The rows whose unit has a row in an earlier part."""
        earliest = np.full(units.max() + 1, len(self.names))
        np.minimum.at(earliest, units, self.labels)
        return self.labels != earliest[units]

    def worst_share(self, marked: Bools) -> float:
        """The largest share of any later part's rows that is marked."""
        return float((np.bincount(self.labels, marked) / self.sizes)[1:].max())

    def counted(self, marked: Bools) -> str:
        """Such as "12 of 250 test rows (5%)"."""
        touched = np.unique(self.labels[marked])
        count, total = int(marked.sum()), self.sizes[touched].sum()
        rows = f"{self.names[touched[0]]} rows" if len(touched) == 1 else "held-out rows"
        return f"{count:,} of {total:,} {rows} ({percent(count / total)})"

    @property
    def earlier(self) -> str:
        return self.names[0] if len(self.names) == 2 else "an earlier part"

    def examples(self, units: Ints) -> tuple[tuple[int, int], ...]:
        """A few crossing rows of different units, each with a row of its unit's earliest part."""
        rows = np.flatnonzero(self.crossing(units))
        pairs = []
        for row in spread(rows[np.unique(units[rows], return_index=True)[1]]):
            mates = np.flatnonzero(units == units[row])
            pairs.append((int(row), int(mates[self.labels[mates].argmin()])))
        return tuple(pairs)


@dataclass
class Outcome:
    """`findings` are faults. `notes` are worth knowing, and raise no alarm."""

    checks: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)

    def add(self, finding: Finding, *, is_fault: bool = True) -> None:
        (self.findings if is_fault else self.notes).append(finding)


def in_whole_table(finding: Finding, rows: Ints) -> Finding:
    """A finding among these rows, with its examples as positions in the whole table."""
    return replace(
        finding, examples=tuple((int(rows[a]), int(rows[b])) for a, b in finding.examples)
    )


def spread(rows: Ints) -> Ints:
    """A few of the rows, from all along them."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _EXAMPLES)).astype(int)]


def percent(share: float) -> str:
    """
    >>> [percent(share) for share in (0, 0.0004, 0.014, 0.5, 0.998, 1)]
    ['0%', 'under 0.1%', '1.4%', '50%', 'over 99%', '100%']
    """
    if 1e-12 < share < 0.001 or 0.99 < share < 1 - 1e-12:
        return "under 0.1%" if share < 0.5 else "over 99%"
    return f"{share:.1%}" if 1e-12 < share < 0.095 else f"{abs(share):.0%}"


def flattery(optimism: float | None) -> str:
    """The end of a leak's sentence."""
    if optimism is None or optimism < 0.01:
        return "."
    return f", which makes the test error about {min(optimism, 0.99):.0%} too low."


def listed(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name if len(name) <= 60 else f"{name[:57]}..." for name in names[:most]) + more
