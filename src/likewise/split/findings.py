"""What a look at a table or a split turned up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """One thing found, as data and as a sentence.

    kind: what it is, such as "copies", "subjects" or "sequence".
    column: the column that shows it, or None where no single one does.
    message: one plain sentence, with its figure.
    rows: how many rows it touches.
    optimism: the share by which it makes a test error too low, where that can be told.
    advice: what to do about it, where an audit found it.
    examples: a few pairs of rows that show it, by position: one of a later part, and its relative.
    """

    kind: str
    column: str | None
    message: str
    rows: int = 0
    optimism: float | None = None
    advice: str = ""
    examples: tuple[tuple[int, int], ...] = ()

    def __str__(self) -> str:
        return self.message
