"""The memetic TSP solver: Lin-Kernighan search under edge assembly crossover.

Kernels that allocate nothing and take many arrays are compiled with `_nrt=False`. That turns off
numba's counting of references to them, which would take a third of the search's time.
"""

from likewise.simeda.tsp.memetic.island import MemeticTsp

__all__ = ["MemeticTsp"]
