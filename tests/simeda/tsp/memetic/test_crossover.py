from itertools import pairwise

import numpy as np

from likewise.simeda.tsp.memetic.crossover import evolve
from likewise.simeda.tsp.memetic.cycles import ab_cycles
from likewise.simeda.tsp.memetic.graph import cities_of, link, new_graph
from likewise.simeda.tsp.memetic.landscape import explore
from likewise.simeda.tsp.memetic.sampling import walk


def test_ab_cycles_alternate_and_use_each_differing_edge_once(generator, stream, edges_of):
    for size in (5, 9, 40) * 20:
        tours = [generator.permutation(size).astype(np.int32) for _ in range(2)]
        links = np.empty((2, size, 2), np.int32)
        for tour, own in zip(tours, links, strict=True):
            link(tour, own)
        nodes, starts = ab_cycles(*links, stream)
        cycles = [nodes[start:end] for start, end in pairwise(starts)]
        mother, father = map(edges_of, tours)
        for shift, expected in enumerate([mother - father, father - mother]):
            used = [frozenset(e) for cycle in cycles for e in np.roll(cycle, shift).reshape(-1, 2)]
            assert set(used) == expected
            assert len(used) == len(expected)


def test_no_member_gets_longer_and_the_winner_beats_all_parents(make_costs, stream, length):
    costs = make_costs(80)
    graph, _, candidates, scale = explore(new_graph(costs), None, stream, lambda: False)
    tours = np.array([walk(graph, candidates, stream) for _ in range(12)])
    history = []
    for _ in range(30):
        cities = np.array([cities_of(graph, tour) for tour in tours])
        assert np.all(np.sort(cities) == np.arange(80))
        history.append(length(costs, cities))
        evolve(graph, candidates, tours, scale, 1, stream)
    assert np.all(np.diff(history, axis=0) < 1e-9)
    assert history[-1].mean() < history[0].min() or history[-1].mean() == 80  # All legs cost 1.


def test_children_alone_solve_a_small_instance(make_costs, stream, length, brute_force):
    costs = make_costs(8)
    graph, _, candidates, scale = explore(new_graph(costs), None, stream, lambda: False)
    tours = np.array([walk(graph, candidates, stream) for _ in range(30)])
    assert evolve(graph, candidates, tours, scale, 1000, stream)
    assert min(length(costs, cities_of(graph, tour)) for tour in tours) < brute_force(costs) + 1e-9
