"""Cells as text: tidy, and blank where they mean no value."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
"""pandas 3's "str", by a name that pandas 2 knows too."""
MISSING = ["", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "<na>", "\\n", "?", "#n/a"]
MISSING += ["#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"]
MISSING_AMONG_VALUES = ["none", "nil", "missing", "-", "--", "---", "–", "—", "."]
"""Among words, these may be a category of their own."""


def tidy(cells: pa.Array) -> pa.Array:
    """Trim the cells, and spell each accent one way."""
    cells = pc.utf8_trim_whitespace(cells)
    if every(pc.string_is_ascii(cells)):
        return cells
    coded = cells.dictionary_encode()
    composed = coded.dictionary.to_pandas().str.normalize("NFC")
    return pa.array(composed, pa.large_string()).take(coded.indices)


def blanked(cells: pa.Array, markers: Sequence[str]) -> pa.Array:
    """Null where a cell is one of the markers, in any letter case."""
    lowered = pa.array([marker.strip().lower() for marker in markers], cells.type)
    return nulled(cells, pc.is_in(pc.utf8_lower(cells), lowered))


def nulled(cells: pa.Array, mask: pa.Array) -> pa.Array:
    return pc.if_else(mask, None, cells) if mask.true_count else cells


def every(mask: pa.Array) -> bool:
    return mask.false_count == 0


def json_text(value: object) -> str:
    """A plain JSON value as a text file would have it."""
    if value is None or isinstance(value, bool):
        return {None: "", True: "true", False: "false"}[value]
    return str(value)


def text_array(texts: list[str]) -> pa.Array:
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeEncodeError:
        # JSON can spell half of a surrogate pair, as in a post that was cut off within an emoji.
        return pa.array(
            [text.encode(errors="backslashreplace") for text in texts], pa.large_string()
        )
