"""Stored lists of numbers of one length, which the engines compare as numbers."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from likewise.arrays import LONGEST_EMBEDDING
from likewise.files.tables.cells.columns import TypedColumn

_MOST_NUMBERS = 200_000_000


def as_embedding(batches: Iterable[pa.ChunkedArray], rows: int) -> TypedColumn | None:
    """A column of arrays, or None as soon as a batch shows the column to be something else."""
    chunks, lengths = [], set()
    for cells in batches:
        if not _holds_numbers(cells.type):
            return None
        lengths |= set(pc.unique(pc.list_value_length(cells)).drop_null().to_pylist())
        if len(lengths) > 1 or sum(lengths) > min(LONGEST_EMBEDDING, _MOST_NUMBERS / rows):
            return None
        chunks += cells.chunks
    if not sum(lengths):
        return None
    return TypedColumn(pa.chunked_array(chunks).to_pandas(), f"lists of {sum(lengths):,} numbers")


def _holds_numbers(kind: pa.DataType) -> bool:
    if not isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return False
    return bool(pa.types.is_integer(kind.value_type) or pa.types.is_floating(kind.value_type))
