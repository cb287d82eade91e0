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
    """

    kind: str
    column: str | None
    message: str
    rows: int = 0
    optimism: float | None = None

    def __str__(self) -> str:
        return self.message
