"""Memory and run time to ask a scheduler for: linear in the input, and doubled on each retry."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from likewise.study.harness.seeds import seeds_in

Resource = Callable[..., int]

# Python, the scientific libraries and numba's compiler.
_BASE_MEGABYTES = 1000


def megabytes(per_input_mb: float = 0, extra: Callable[[Any], float] = lambda _: 0) -> Resource:
    """`extra` gives, from the wildcards, what a job needs that its input does not show."""

    def needed(wildcards: Any, input: Any, attempt: int) -> int:
        data = per_input_mb * _input_mb(input) + extra(wildcards)
        return _on_attempt(attempt, _BASE_MEGABYTES + data)

    return needed


def minutes(base: float = 5, *, per_input_mb: float = 0, per_seed: float = 0) -> Resource:
    """For a job of several seeds, the input counts once for each."""

    def needed(wildcards: Any, input: Any, attempt: int) -> int:
        seeds = len(seeds_in(wildcards.get("seeds", "0-0")))
        return _on_attempt(attempt, base + seeds * (per_seed + per_input_mb * _input_mb(input)))

    return needed


def _on_attempt(attempt: int, first: float) -> int:
    return math.ceil(first * 2 ** (attempt - 1))


def _input_mb(files: list[str]) -> float:
    # An input made earlier in the same group job does not exist yet. The retries cover it.
    return sum(path.stat().st_size for path in map(Path, files) if path.exists()) / 1e6
