"""The memetic TSP solver: Lin-Kernighan search under edge assembly crossover."""

from likewise.simeda.tsp.memetic.island import MemeticTsp

__all__ = ["MemeticTsp"]
