from itertools import permutations

import numpy as np
import pytest

from likewise.simeda.tsp.memetic.graph import new_graph
from likewise.streams import new_stream


def _plane(size, generator):
    points = generator.random((size, 2))
    return np.linalg.norm(points[:, None] - points, axis=2)


def _random(size, generator):
    upper = np.triu(generator.random((size, size)), 1)
    return upper + upper.T


def _directed(size, generator):
    return generator.random((size, size)) * (1 - np.eye(size))


def _ties(size, generator):
    return np.ceil(3 * _random(size, generator))


@pytest.fixture
def generator():
    return np.random.default_rng(0)


@pytest.fixture(params=[_plane, _random, _directed, _ties], ids=lambda make: make.__name__[1:])
def make_costs(request, generator):
    """Draws a cost matrix of a given size, of each kind in turn."""
    return lambda size: request.param(size, generator)


@pytest.fixture
def plane(generator):
    """Draws the distances between a given number of points."""
    return lambda size: _plane(size, generator)


@pytest.fixture
def length():
    return lambda costs, tour: costs[tour, np.roll(tour, -1, axis=-1)].sum(axis=-1)


@pytest.fixture
def brute_force(length):
    def shortest(costs):
        tours = np.array([(0, *rest) for rest in permutations(range(1, len(costs)))])
        return length(costs, tours).min()

    return shortest


@pytest.fixture
def stream(generator):
    return new_stream(generator)


@pytest.fixture
def penalised(generator):
    """Gives the graph of some costs random penalties."""

    def penalise(costs):
        graph = new_graph(costs)
        return graph._replace(penalties=generator.integers(-8, 8, len(graph.penalties)) / 64)

    return penalise


@pytest.fixture
def weights_of():
    """A graph's weight matrix, stated in NumPy."""

    def weights(graph):
        matrix = np.minimum(graph.costs, 2 * len(graph.costs) * graph.largest)
        if graph.directed:
            np.fill_diagonal(matrix, -np.inf)
            closed = np.full_like(matrix, np.inf)
            matrix = np.block([[closed, matrix.T], [matrix, closed]])
        np.fill_diagonal(matrix, np.inf)
        return matrix + (graph.penalties[:, None] + graph.penalties)

    return weights


@pytest.fixture
def edges_of():
    return lambda tour: {frozenset(edge) for edge in zip(tour, np.roll(tour, 1), strict=True)}
