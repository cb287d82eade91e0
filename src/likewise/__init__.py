"""Splits whose parts are alike, and a solver for families of alike instances."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that `likewise --help` and the Snakefile do not import numba.
_HOMES = {
    "partition": "split.partition",
    "Partition": "split.result",
    "Finding": "split.findings",
    "SplitWarning": "split.remarks",
    "RelatedRowsWarning": "split.remarks",
    "ForwardSplit": "split.splitters",
    "audit": "split.audit.run",
    "Audit": "split.audit.result",
    "train_test_split": "split.holdout",
    "HomogeneousKFold": "split.splitters",
    "HomogeneousGroupKFold": "split.splitters",
    "HomogeneousShuffleSplit": "split.splitters",
    "similar_instances": "simeda.instances",
    "Cities": "simeda.tsp.cities",
    "solve": "simeda.solve",
    "Interrupted": "simeda.result",
    "PbilSettings": "simeda.pbil.settings",
    "Problem": "simeda.problem",
    "Result": "simeda.result",
    "Progress": "simeda.result",
    "InstanceError": "simeda.errors",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
