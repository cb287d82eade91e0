"""The methods: what searches on each island."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from likewise.arrays import Array
from likewise.simeda.family import BuiltInFamily, Family, Setup
from likewise.simeda.island import Island
from likewise.simeda.pbil.island import PbilIsland, RestartingIsland
from likewise.simeda.pbil.settings import PbilSettings
from likewise.simeda.problem import Problem

_SAMPLE = 8192
"""The entries of an instance that are enough to tell which others are closest."""


class Method(Protocol):
    """A way to search the instances of one family."""

    migration: str
    """What `migration="auto"` stands for."""
    sample: int | None
    """How many entries of the instances their similarity compares. None is all."""
    inherits: bool
    """Whether an island is set up from that of a similar instance."""

    def island(self, index: int, setup: Setup) -> Island:
        """Set up the search on one instance."""


@dataclass
class Pbil:
    """Sim-EDA as published."""

    family: Family
    settings: PbilSettings
    sends_model: bool
    migration: str = "nearest"
    sample: int | None = None
    inherits: bool = False
    kind: type[PbilIsland] = PbilIsland

    def island(self, index: int, setup: Setup) -> Island:
        adopt = partial(self.family.adopted, index)

        def new(problem: Problem, instance: Any, initial: Array | None) -> Island:
            return self.kind(
                problem, instance, setup.generator, self.settings, initial, self.sends_model, adopt
            )

        return self.family.pbil(index, setup, new)


@dataclass
class Memetic:
    """A built-in problem's own search."""

    family: BuiltInFamily
    migration: str = "tree"
    sample: int | None = _SAMPLE
    inherits: bool = True

    def island(self, index: int, setup: Setup) -> Island:
        return self.family.memetic(index, setup)


def _pbil(family: Family, settings: PbilSettings | None, sends_model: bool) -> Method:
    return Pbil(family, settings or PbilSettings(), sends_model)


def _memetic(family: Family, settings: PbilSettings | None, sends_model: bool) -> Method:
    if not isinstance(family, BuiltInFamily):
        settings = settings or PbilSettings()
        return Pbil(family, settings, sends_model, "tree", _SAMPLE, True, RestartingIsland)
    if sends_model or settings is not None:
        given = "migration='model'" if sends_model else "settings"
        raise ValueError(f"{given} needs method='pbil' for a built-in problem")
    return Memetic(family)


METHODS: dict[str, Callable[[Family, PbilSettings | None, bool], Method]] = {
    "memetic": _memetic,
    "pbil": _pbil,
}
"""Each takes the family, the user's settings, and whether islands are to send their models."""
