"""What a cell is, as 64-bit keys that depend on no other cell and on no file format.

Ledgers store these keys, so a change to any of them needs a new format version.
"""

import json
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.arrays import Array, Floats
from likewise.files.tables.cells import numbers
from likewise.files.tables.cells.text import MISSING, blanked, json_text, nulled, text_array, tidy
from likewise.kernels import kernel

_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_WHOLE_IN_FLOAT32 = 2**24
# Arbitrary, so that a number, a moment and a list of the same bits differ, and 0 is not empty.
_A_NUMBER, _A_TIME = np.uint64(0x7FF1_5BD1_E995_0001), np.uint64(0x8CB9_2BA7_2F3D_8DD7)
_A_LIST = np.uint64(0xA076_1D64_78BD_642F)
_UNITS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


class Keys(NamedTuple):
    """Two keys for each cell, or row. Both are 0 for an empty cell."""

    exact: Array
    """Of the cell as written. Only stray spaces and a plain number's spelling do not count."""
    rough: Array
    """The same after a trip through another program: numbers to 7 digits, and NA as empty."""

    def take(self, rows: Any) -> "Keys":
        return Keys(self.exact[rows], self.rough[rows])


def cell_keys(cells: pa.Array) -> Keys:
    """The keys of cells of any Arrow type."""
    kind = cells.type
    if isinstance(kind, pa.JsonType):
        return _of_json([json.loads(text or "null") for text in cells.storage.to_pylist()])
    if isinstance(kind, pa.UuidType):
        return _of_text(pa.array([cell and str(cell) for cell in cells.to_pylist()], pa.string()))
    if isinstance(kind, pa.BaseExtensionType):
        return cell_keys(cells.storage)
    if pa.types.is_run_end_encoded(kind):
        return cell_keys(pc.run_end_decode(cells))
    if pa.types.is_dictionary(kind):
        return _decoded(cell_keys(cells.dictionary), cells.indices)
    if pa.types.is_nested(kind):
        return _of_nested(cells)
    if pa.types.is_temporal(kind) and not pa.types.is_interval(kind):
        return _of_times(cells)
    if pa.types.is_floating(kind) or pa.types.is_integer(kind):
        values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        if pa.types.is_floating(kind) or not (np.abs(values) >= numbers.EXACT).any():
            return _of_numbers(values)
    if "binary" in str(kind):
        return Keys(*[_hashed(cells)] * 2)
    if pa.types.is_interval(kind):
        return _of_json(cells.to_pylist())
    return _of_text(cells)


def name_key(name: str) -> np.uint64:
    return _hashed(pa.array([name]))[0]


def _of_text(cells: pa.Array) -> Keys:
    cells = cells.cast(pa.large_string())
    plain = numbers.plain_numbers(nulled(cells, pc.equal(cells, "")), [pa.float64()])
    if plain is not None and pc.less(pc.abs(plain), float(numbers.EXACT)).false_count == 0:
        return _of_numbers(plain.to_numpy(zero_copy_only=False))
    coded = cells.dictionary_encode()
    words = tidy(coded.dictionary)
    like_numbers = pc.match_substring_regex(words, _NUMBER)
    values = pc.if_else(like_numbers, words, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    is_number = np.abs(values) < numbers.EXACT
    if (long := ~is_number & ~np.isnan(values)).any():
        # A float has lost the digits that tell long ids apart. Only 1e20 and the like are floats.
        is_number |= (
            long & np.isfinite(values) & np.array(pc.match_substring(words, "e", ignore_case=True))
        )
        digits = pc.replace_substring_regex(words, r"^\+?0*|\.0*$", "")
        words = pc.if_else(long, digits, words)
    as_words = _hashed(words), _hashed(blanked(words, MISSING))
    keys = (np.where(is_number, *pair) for pair in zip(_of_numbers(values), as_words, strict=True))
    return _decoded(Keys(*keys), coded.indices)


def _of_numbers(values: Floats) -> Keys:
    exact, rough = np.empty((2, len(values)), np.uint64)
    _write_number_keys(np.array(values, dtype=float), exact, rough)
    return Keys(exact, rough)


def _of_times(cells: pa.Array) -> Keys:
    """Nanoseconds, which may wrap round, and roughly the milliseconds that a workbook keeps."""
    if pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("ms"))
    whole = pa.int32() if pa.types.is_time32(cells.type) else pa.int64()
    ticks = cells.cast(whole).cast(pa.int64()).fill_null(0).to_numpy()
    units = _UNITS_A_SECOND[cells.type.unit]
    nanoseconds = (ticks * (10**9 // units)).view(np.uint64)
    milliseconds = (
        ticks * 1000 // units if units < 1000 else (ticks + units // 2000) // (units // 1000)
    )
    keys = (
        np.where(_is_null(cells), 0, mixed(k.view(np.uint64) ^ _A_TIME))
        for k in (nanoseconds, milliseconds)
    )
    return Keys(*keys)


def _of_nested(cells: pa.Array) -> Keys:
    """A struct or map sums its entries, in any order. A list also counts their places."""
    if pa.types.is_struct(cells.type):
        sums = np.zeros((2, len(cells)), np.uint64)
        for field, values in zip(cells.type, cells.flatten(), strict=True):
            sums += [salted(keys, name_key(field.name)) for keys in cell_keys(values)]
        return Keys(*sums)
    if pa.types.is_union(cells.type):
        return _of_json(cells.to_pylist())
    if is_map := pa.types.is_map(cells.type):
        cells = pa.ListArray.from_arrays(cells.offsets, cells.values)
    lengths, items = pc.list_value_length(cells).fill_null(0).to_numpy(), cells.flatten()
    if is_map:
        names, values = items.flatten()
        return _summed(cell_keys(values), _hashed(names.cast(pa.large_string())), lengths)
    return _of_lists(cell_keys(items), lengths, ~_is_null(cells))


def _of_json(cells: list[Any]) -> Keys:
    """Values of any shape get the keys that they would have as lists and structs of Arrow."""
    words = ["" if isinstance(cell, list | dict) else json_text(cell) for cell in cells]
    keys = np.array(_of_text(text_array(words)))
    if any(are_lists := [isinstance(cell, list) for cell in cells]):
        lists = [cell if isinstance(cell, list) else [] for cell in cells]
        items = _of_json([item for cell in lists for item in cell])
        keys += _of_lists(items, np.array(list(map(len, lists))), np.array(are_lists))
    if any(maps := [cell if isinstance(cell, dict) else {} for cell in cells]):
        names = _hashed(text_array([name for cell in maps for name in cell]))
        values = _of_json([value for cell in maps for value in cell.values()])
        keys += _summed(values, names, np.array(list(map(len, maps))))
    return Keys(*keys)


def _of_lists(items: Keys, lengths: Array, present: Array) -> Keys:
    places = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    length_keys = np.where(present, mixed(lengths.astype(np.uint64) ^ _A_LIST), 0)
    sums = _summed(items, mixed(places.astype(np.uint64) + _A_LIST), lengths)
    return Keys(*(keys + length_keys for keys in sums))


def _summed(items: Keys, salts: Array, lengths: Array) -> Keys:
    """The sum of each run of `lengths` salted items."""
    ends = np.cumsum(np.append(0, lengths))
    totals = (np.cumsum(np.append(np.uint64(0), salted(keys, salts))) for keys in items)
    return Keys(*(np.diff(total[ends]) for total in totals))


def _decoded(distinct: Keys, indices: pa.Array) -> Keys:
    places = indices.cast(pa.int64()).fill_null(-1).to_numpy()
    return Keys(*(np.append(keys, np.uint64(0))[places] for keys in distinct))


def _is_null(cells: pa.Array) -> Array:
    return cells.is_null().to_numpy(zero_copy_only=False)


def _hashed(cells: pa.Array) -> Array:
    cells = cells.cast(pa.large_binary()).fill_null(b"")
    _, offsets, data = (np.frombuffer(buffer or b"", np.uint8) for buffer in cells.buffers())
    ends = offsets[: 8 * (cells.offset + len(cells) + 1)].view(np.int64)[cells.offset :]
    keys = np.empty(len(cells), np.uint64)
    data.flags.writeable = False
    _write_byte_keys(data, ends.copy(), keys)
    return keys


def salted(keys: Array, salt: Any) -> Array:
    """Keys that can be added up without losing which column or place each came from."""
    product = keys * (salt | np.uint64(1))
    _mix(product)
    return product


def mixed(keys: Array) -> Array:
    """Spread every bit over the whole key. 0 stays 0."""
    return salted(keys, np.uint64(1))


@kernel
def _mix(keys: Array) -> None:
    """The last steps of SplitMix64."""
    for i in range(len(keys)):
        key = (keys[i] ^ (keys[i] >> np.uint64(30))) * np.uint64(0xBF58_476D_1CE4_E5B9)
        key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D0_49BB_1331_11EB)
        keys[i] = key ^ (key >> np.uint64(31))


@kernel
def _write_number_keys(values: Floats, exact: Array, rough: Array) -> None:
    for i in range(len(values)):
        value = values[i] + 0.0  # This turns -0 into 0.
        # Float32 would run ids and counts together, so these keep all their whole digits.
        is_count = _WHOLE_IN_FLOAT32 <= abs(value) < numbers.EXACT
        rounded = np.rint(value) if is_count else np.float64(np.float32(value))
        is_empty = np.isnan(value)
        exact[i] = np.uint64(0) if is_empty else np.float64(value).view(np.uint64) ^ _A_NUMBER
        rough[i] = np.uint64(0) if is_empty else np.float64(rounded).view(np.uint64) ^ _A_NUMBER


@kernel
def _write_byte_keys(data: Array, ends: Array, keys: Array) -> None:
    """Multiply each byte in, and carry the high bits back down."""
    for i in range(len(keys)):
        key = np.uint64(0xCBF2_9CE4_8422_2325)
        for at in range(ends[i], ends[i + 1]):
            key = (key ^ np.uint64(data[at])) * np.uint64(0x9E37_79B9_7F4A_7C15)
            key ^= key >> np.uint64(32)
        keys[i] = key if ends[i + 1] > ends[i] else np.uint64(0)
