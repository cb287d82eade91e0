"""Names that mean the same, such as P-007, p7 and "P 007"."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from likewise.arrays import Ints
from likewise.split.table.keys import apart_where, combine

_REWRITES = [
    (r"^(-?\d+)\.0+$", r"\1"),  # A whole number that has been a float.
    (r"([\pL\d])[\s_./-]+(\pL)", r"\1\2"),
    (r"(\pL)[\s_./-]+(\d)", r"\1\2"),
    (r"(^|[^\d.,])0+(\d)", r"\1\2"),
]
_SAMPLE = 1000


def meanings(names: "pd.Index[Any]") -> Ints:
    """Number the names, with one number for those that differ only in spelling.

    >>> meanings(pd.Index(["P-007", " p7", "p70", "1-11", "11-1", 17, "017", "17.0", None]))
    array([0, 0, 1, 2, 3, 4, 4, 4, 5])
    """
    if isinstance(names, pd.MultiIndex):
        codes: Ints = np.zeros(len(names), np.int64)
        for level in range(names.nlevels):
            codes = combine(codes, meanings(names.get_level_values(level)))
        return codes
    if names.dtype.kind != "O":
        return apart_where(names.isna(), pd.factorize(names)[0])
    try:
        texts = pa.array(np.asarray(names.astype(str)), pa.string(), from_pandas=True)
    except UnicodeEncodeError:  # Half of a surrogate pair.
        texts = pa.array(map(ascii, names), pa.string())
    texts = pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKC"))
    # In codes such as aB3xQ, or the single letters a and A, the case tells names apart.
    is_code = pc.match_substring_regex(texts[:_SAMPLE], r"^(\S*[a-z]\S*[A-Z]\S*|.)$")
    if (pc.mean(is_code).as_py() or 0) < 0.3:
        texts = pc.utf8_lower(texts)
    for pattern, replacement in _REWRITES:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return apart_where(names.isna(), pd.factorize(texts.to_pandas())[0])
