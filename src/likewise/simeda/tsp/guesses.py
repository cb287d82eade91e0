"""Tours that take next to no time."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.distances import Matrix
from likewise.simeda.tsp.network import Network


def quick_tour(network: Network) -> Ints:
    """Always to the nearest city or, among many points, from each box of them to the next."""
    if not isinstance(network.costs, Matrix) and len(network) > 1000:
        from likewise.simeda.tsp.regions.spanning import box_order

        return network.mended(box_order(network.costs.coordinates[network.arrivals]))
    return network.mended(_nearest_neighbour_tour(network.matrix()))


@kernel
def _nearest_neighbour_tour(costs: Floats) -> Ints:
    tour = np.empty(len(costs), np.int32)
    for city in range(len(costs)):
        tour[city] = city
    for k in range(1, len(costs)):
        row, nearest = costs[tour[k - 1]], k
        least = row[tour[k]]
        for place in range(k + 1, len(costs)):
            if row[tour[place]] < least:
                nearest, least = place, row[tour[place]]
        tour[k], tour[nearest] = tour[nearest], tour[k]
    return tour
