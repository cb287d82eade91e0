"""When a run ends."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.event import Listener, install_listener

from likewise.arguments import check_limit


class Clock(Listener):
    """Wall and CPU time that stand still while numba compiles a kernel or loads one."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._compiling = 0
        self._banked = (0.0, 0.0)
        self._since = (time.perf_counter(), time.process_time())

    def read(self) -> tuple[float, float]:
        """Seconds and CPU seconds so far."""
        with self._lock:
            if self._compiling:
                return self._banked
            return (
                self._banked[0] + time.perf_counter() - self._since[0],
                self._banked[1] + time.process_time() - self._since[1],
            )

    def on_start(self, event: Any) -> None:
        with self._lock:
            self._banked = self.read()
            self._compiling += 1

    def on_end(self, event: Any) -> None:
        with self._lock:
            self._since = (time.perf_counter(), time.process_time())
            # Another thread may have been compiling since before this clock began.
            self._compiling = max(0, self._compiling - 1)


class Budget:
    """The limits of a run, on the family as a whole. The first one reached ends it."""

    def __init__(self, clock: Clock, **limits: float | None) -> None:
        self.clock = clock
        self.limits = {name: limit for name, limit in limits.items() if limit is not None}
        self.interrupted = False
        self._counts = {"generations": 0.0, "evaluations": 0.0}
        for name, limit in self.limits.items():
            check_limit(name, limit, whole=name in self._counts)

    def count(self, generations: int, evaluations: int) -> None:
        """Note the work done up to the end of a generation."""
        self._counts = {"generations": generations, "evaluations": evaluations}

    def fraction(self) -> float | None:
        """How far the nearest limit is used up."""
        return min(1.0, max(self._shares().values())) if self.limits else None

    def stop_reason(self) -> str | None:
        """Why the run must end now, if it must."""
        if self.interrupted:
            return "interrupted"
        return next((name for name, share in self._shares().items() if share >= 1), None)

    def should_stop(self) -> bool:
        """What long phases poll, from any thread."""
        return self.stop_reason() is not None

    def ration(self, share: float) -> Callable[[], bool]:
        """A `should_stop` that, in the first generation, allows only `share` of the time left."""
        used = self.fraction() or 0.0
        allowed = used + (1 - used) * share
        return lambda: (
            self.should_stop()
            or (not self._counts["generations"] and (self.fraction() or 0.0) >= allowed)
        )

    def _shares(self) -> dict[str, float]:
        if not self.limits:
            return {}
        seconds, cpu_seconds = self.clock.read()
        spent = {**self._counts, "time_limit": seconds, "cpu_limit": cpu_seconds}
        return {name: spent[name] / limit for name, limit in self.limits.items()}


@contextmanager
def running_clock() -> Iterator[Clock]:
    """Start a clock that hears of compilation."""
    clock = Clock()
    with install_listener("numba:compiler_lock", clock):
        yield clock
