"""The built-in problems. `solve`, the command, the reports and the workflow all look here.

Nothing heavy is imported until a problem is solved, since `likewise --help` reads this list.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from likewise.simeda.family import BuiltInFamily


@dataclass(frozen=True)
class BuiltIn:
    family: Callable[[], type["BuiltInFamily"]]
    """Imports the class that checks the problem's instances and sets up their islands."""
    maximize: bool
    title: str
    nodes: str
    objective: str
    notation: str
    """How its text files are written: a key of `NOTATIONS` in files/graphs/family.py."""
    has_tours: bool = False


def _maxcut() -> type["BuiltInFamily"]:
    from likewise.simeda.maxcut.family import MaxCutFamily

    return MaxCutFamily


def _tsp() -> type["BuiltInFamily"]:
    from likewise.simeda.tsp.family import TspFamily

    return TspFamily


def _qubo() -> type["BuiltInFamily"]:
    from likewise.simeda.quadratic.family import QuboFamily

    return QuboFamily


def _ising() -> type["BuiltInFamily"]:
    from likewise.simeda.quadratic.family import IsingFamily

    return IsingFamily


PROBLEMS = {
    "maxcut": BuiltIn(_maxcut, True, "Max-Cut", "vertices", "cut weight", "edges"),
    "tsp": BuiltIn(_tsp, False, "TSP", "cities", "tour length", "tsplib", has_tours=True),
    "qubo": BuiltIn(_qubo, False, "QUBO", "variables", "energy", "terms"),
    "ising": BuiltIn(_ising, False, "Ising", "spins", "energy", "terms"),
}
