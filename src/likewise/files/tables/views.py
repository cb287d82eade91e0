"""Arrow cannot yet select rows of its view types, so they pass through the plain ones."""

from collections.abc import Callable

import pyarrow as pa

_PLAIN = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def selected(table: pa.Table, select: Callable[[pa.Table], pa.Table]) -> pa.Table:
    """`select(table)`, which takes or filters rows, for columns of any type."""
    return recast(select(recast(table, plain_schema(table.schema))), table.schema)


def recast(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Cast only the columns that need it. Arrow's cast spoils even a list that is always empty."""
    pairs = zip(table.columns, schema.types, strict=True)
    columns = [
        cells if cells.type == kind else cells.cast(kind, safe=False) for cells, kind in pairs
    ]
    return pa.Table.from_arrays(columns, schema=schema)


def bytes_of(cells: pa.Array) -> int:
    """About the memory that the cells take once they are typed, which is at least a float's."""
    if pa.types.is_dictionary(cells.type):
        return 8 * len(cells)
    plain = without_views(cells.type)
    return max(8 * len(cells), (cells if plain == cells.type else cells.cast(plain)).nbytes)


def plain_schema(schema: pa.Schema) -> pa.Schema:
    return pa.schema(map(_plain_field, schema))


def without_views(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct(map(_plain_field, kind))
    if pa.types.is_map(kind):
        return pa.map_(
            _plain_field(kind.key_field), _plain_field(kind.item_field), kind.keys_sorted
        )
    if pa.types.is_large_list(kind):
        return pa.large_list(_plain_field(kind.value_field))
    if pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.list_(_plain_field(kind.value_field), getattr(kind, "list_size", -1))
    return next((plain for view, plain in _PLAIN.items() if kind == view), kind)


def _plain_field(field: pa.Field) -> pa.Field:
    return field.with_type(without_views(field.type))
