"""The thread pool above the kernels."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from numbers import Integral
from typing import Any

Map = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is 1, -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a non-zero integer, not {n_jobs!r}")
    return int(n_jobs) if n_jobs > 0 else max(1, _usable_cores() + 1 + int(n_jobs))


def _usable_cores() -> int:
    # A scheduler gives a job its cores through the affinity mask, which only Linux has.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def thread_map(n_jobs: int | None) -> Iterator[Map]:
    """Give an eager, ordered `map` over `n_jobs` threads. Leaving drops work not yet started."""
    threads = thread_count(n_jobs)
    if threads == 1:
        yield lambda function, items: list(map(function, items))
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield lambda function, items: list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
