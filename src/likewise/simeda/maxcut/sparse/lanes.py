"""Rows of 32 floats that stay in the processor's vector registers, and masks of 32 bits over them.

numba vectorises only loops over memory, which is several times slower here. So each function has
two bodies: NumPy's, which says what it does and runs under NUMBA_DISABLE_JIT, and the same in
LLVM's portable vector instructions. Neither checks bounds.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from likewise.arrays import Floats

WIDTH = 32
_BITS = np.arange(WIDTH, dtype=np.uint32)
Function = TypeVar("Function", bound=Callable[..., Any])


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


def _compiled_as(typer: Callable[..., Any]) -> Callable[[Function], Function]:
    """`typer` gives the signature and the instructions, as for numba's `intrinsic`."""
    is_plain = numba.config.DISABLE_JIT  # type: ignore[attr-defined]
    return lambda function: function if is_plain else cast(Any, intrinsic(typer))


def _splat(builder: Any, value: Any) -> Any:
    index = ir.IntType(32)
    row = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, index(0))
    return builder.shuffle_vector(row, row, ir.VectorType(index, WIDTH)(None))


def _filled(_: Any, value: Any) -> Any:
    return _Lanes(value)(value), lambda context, builder, signature, args: _splat(builder, args[0])


@_compiled_as(_filled)
def filled(value: Any) -> Floats:
    """The same value in every lane."""
    return np.full(WIDTH, value)


def _added_where(_: Any, mask: Any, lanes: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.bitcast(args[0], ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(flags, builder.fadd(args[1], _splat(builder, args[2])), args[1])

    return lanes(types.uint32, lanes, lanes.dtype), emit


@_compiled_as(_added_where)
def added_where(mask: Any, lanes: Floats, value: Any) -> Floats:
    """Add `value` in the lanes whose bit is set."""
    return np.where(mask >> _BITS & 1, lanes + value, lanes)


def _is_below(_: Any, lanes: Any, scale: Any, table: Any, first: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.gep(context.make_array(table)(context, builder, args[2]).data, [args[3]])
        row = builder.load(builder.bitcast(start, args[0].type.as_pointer()), align=1)
        limits = builder.fmul(row, _splat(builder, args[1]))
        return builder.bitcast(builder.fcmp_ordered("<", args[0], limits), ir.IntType(WIDTH))

    return types.uint32(lanes, lanes.dtype, table, types.intp), emit


@_compiled_as(_is_below)
def is_below(lanes: Floats, scale: Any, table: Floats, first: Any) -> Any:
    """The mask of lanes below `scale` times the table's entries from `first` on."""
    return np.uint32(((lanes < scale * table[first : first + WIDTH]) << _BITS).sum())


def _store(_: Any, lanes: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = context.make_array(row)(context, builder, args[1]).data
        builder.store(args[0], builder.bitcast(start, args[0].type.as_pointer()), align=1)

    return types.none(lanes, row), emit


@_compiled_as(_store)
def store(lanes: Floats, row: Floats) -> None:
    """Write the lanes to a contiguous row of their type."""
    row[:] = lanes
