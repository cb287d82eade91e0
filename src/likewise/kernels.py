"""The decorator that turns a free function over arrays into a compiled kernel."""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, overload

import numba
import numpy as np
from numba.core.codegen import get_host_cpu_features

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile on first use, cache on disk and release the GIL. `options` go to `numba.njit`.

    With NUMBA_DISABLE_JIT=1 the function runs as Python, for a debugger or for coverage.
    """
    if function is None:
        return partial(kernel, **options)
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        # Compiled integers wrap round and compiled floats divide by 0, both in silence.
        return np.errstate(all="ignore")(function)
    # numba names its cache files after the function.
    function.__qualname__ += f"_{_cache_key(function):08x}"
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # With no writable folder at all, as in a locked-down container, each process compiles anew.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def _cache_key(function: Any) -> int:
    """Cover what numba's own key misses.

    It watches the function's own file, but not the constants and kernels that the file imports,
    nor whether bounds are checked. And nodes of different CPU types that share an install would
    race for the same file names.
    """
    imports = [
        (name, frozen)
        for name, value in function.__globals__.items()
        if not name.startswith("__") and (frozen := _frozen(value, function)) is not None
    ]
    checked = numba.config.BOUNDSCHECK  # type: ignore[attr-defined]
    return zlib.crc32(repr((_processor(), checked, imports)).encode())


def _frozen(value: Any, function: Any) -> Any:
    """What compiling `function` may freeze of a global value, or None for nothing."""
    if isinstance(value, int | float | str | np.generic | np.dtype):
        return value
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return [_frozen(item, function) for item in value]
    if isinstance(value, type):
        return getattr(value, "_fields", value.__name__)
    if isinstance(value, ModuleType):
        named = (vars(value).get(name) for name in function.__code__.co_names)
        return [_frozen(item, function) for item in named if not isinstance(item, ModuleType)]
    is_compiled = type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__")
    if is_compiled and value.__module__ != function.__module__:
        # A kernel's name ends in its own key, which covers what it imports in turn.
        return value.__wrapped__.__qualname__, _checksum(inspect.getfile(value.__wrapped__))
    return None


@cache
def _checksum(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes())


_processor = cache(get_host_cpu_features)
