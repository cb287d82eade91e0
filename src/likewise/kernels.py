"""The decorator that turns a free function over arrays into a compiled kernel."""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core.codegen import get_host_cpu_features
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile on first use, cache on disk and release the GIL. `options` go to `numba.njit`.

    Import a kernel that another file's kernel calls by its name (`from x import name`): that is
    how an edit to it reaches the caller's cache.
    """
    if function is None:
        return partial(kernel, **options)
    # numba names its cache files after the function.
    function.__qualname__ += f"_{_cache_key(function):08x}"
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # With no writable folder at all, as in a locked-down container, each process compiles anew.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def _cache_key(function: Any) -> int:
    """Cover what numba's own key misses.

    It overlooks edits to callees in other files, and nodes of different CPU types that share an
    install race for the same file names.
    """
    imported = [
        cast(Any, value).py_func
        for value in function.__globals__.values()
        if is_jitted(value) and value.__module__ != function.__module__
    ]
    callees = [(callee.__qualname__, _checksum(inspect.getfile(callee))) for callee in imported]
    return zlib.crc32(repr((_processor(), sorted(callees))).encode())


@cache
def _checksum(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes())


_processor = cache(get_host_cpu_features)
