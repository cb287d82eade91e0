import csv
import re
from itertools import count

import numpy as np
import pytest

from likewise import solve
from likewise.simeda.family import Setup
from likewise.simeda.tsp.distances import Matrix
from likewise.simeda.tsp.memetic import MemeticTsp
from likewise.simeda.tsp.network import Network
from likewise.tasks.instances import read_family


def new_island(costs, *, seed=0, relative=None, initial=None, should_stop=lambda: False):
    np.fill_diagonal(costs, 0)
    legacy = relative and relative.emigrants()
    setup = Setup(np.random.default_rng(seed), initial, legacy, None, should_stop, count=1000)
    return MemeticTsp(Network.of(Matrix(costs)), setup)


def finished(costs, **options):
    island = new_island(costs, **options)
    while not island.done:
        island.step()
    assert sorted(island.best) == list(range(len(costs)))
    return island


@pytest.mark.parametrize("size", [4, 5, 6, 8])
@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e-9, 0), (-1, 0), (1e3, 1e12), (1e99, 0)])
def test_small_instances_agree_with_brute_force(make_costs, brute_force, size, factor, offset):
    for _ in range(10):
        costs = make_costs(size) * factor + offset
        assert finished(costs).value == pytest.approx(brute_force(costs), rel=2e-15, abs=0)


@pytest.mark.parametrize("closed", [np.inf, 1e18])
@pytest.mark.parametrize("size", [4, 6, 8])
def test_closed_roads_are_avoided_where_possible(make_costs, brute_force, size, closed):
    for _ in range(30):
        costs = make_costs(size)
        other = make_costs(size)
        costs[other > np.quantile(other, 0.6)] = closed
        assert finished(costs).value == pytest.approx(brute_force(costs), rel=1e-12)


def circle(generator, places, copies=1):
    """Distances between shuffled points on a circle, and the length of the way round."""
    angles = np.sort(generator.uniform(0, 2 * np.pi, places))
    points = np.exp(1j * angles)
    shuffled = generator.permutation(points.repeat(copies))
    return abs(shuffled[:, None] - shuffled), abs(points - np.roll(points, 1)).sum()


@pytest.mark.parametrize(("places", "copies"), [(200, 1), (20, 12)])
def test_points_on_a_circle_are_visited_in_order(generator, places, copies):
    costs, shortest = circle(generator, places, copies)
    assert finished(costs).value == pytest.approx(shortest)


def test_many_stops_at_each_address_cost_nothing_more(plane, generator):
    costs, stops = plane(25), generator.permutation(np.arange(25).repeat(12))
    assert finished(costs[stops][:, stops].copy()).value == pytest.approx(finished(costs).value)


def test_service_times_on_arrival_do_not_change_the_route(plane, generator):
    costs, service = plane(150), generator.random(150)
    expected = finished(costs).value + service.sum()
    assert finished(costs + service).value == pytest.approx(expected)


@pytest.mark.parametrize("directed", [False, True])
def test_a_hidden_round_is_found_among_few_open_roads(generator, directed):
    hidden = generator.permutation(150)
    is_open = generator.random((150, 150)) < 0.01
    is_open[hidden, np.roll(hidden, -1)] = True
    is_open |= is_open.T & (not directed)
    assert finished(np.where(is_open, 1.0, np.inf)).value == 150


def test_a_start_is_kept_even_with_no_time_at_all(make_costs):
    costs = make_costs(120)
    solved = finished(costs)
    island = new_island(costs, initial=solved.best, should_stop=lambda: True)
    island.step()
    assert island.value <= solved.value


@pytest.mark.parametrize("polls", [0, 2, 5, 9, 14, 25])
def test_stopping_at_any_moment_leaves_a_tour_with_its_length(make_costs, length, polls):
    costs, clock = make_costs(60), count()
    island = new_island(costs, should_stop=lambda: next(clock) >= polls)
    for _ in range(8):
        island.step()
    assert sorted(island.best) == list(range(60))
    assert island.value == pytest.approx(length(costs, island.best))


def test_a_seed_fixes_the_tour_and_the_costs_stay_untouched(make_costs):
    costs = make_costs(100)
    kept = costs.copy()
    assert np.array_equal(finished(costs).best, finished(costs).best)
    assert np.array_equal(costs, kept)


def test_only_new_migrants_from_similar_instances_wake_an_island(plane):
    costs = plane(150)
    island = finished(costs)
    island.receive(finished(plane(150)).emigrants(), None)
    assert island.done
    migrant = finished(costs * 1.01, seed=1).emigrants()
    island.receive(migrant, None)
    assert not island.done
    while not island.done:
        island.step()
    island.receive(migrant, None)
    assert island.done


def test_an_unrelated_relative_changes_nothing(make_costs):
    costs, relative = make_costs(100), new_island(7 * make_costs(100))
    assert np.array_equal(finished(costs, relative=relative).best, finished(costs).best)


def test_a_relative_passes_on_its_tour_with_or_without_directions(plane):
    costs = plane(150)
    one_way = costs.copy()
    one_way[0, costs[0].argmax()] = np.inf
    for theirs, ours in [(costs, costs), (costs, one_way), (one_way, costs)]:
        relative = finished(theirs)
        assert new_island(ours, seed=1, relative=relative).value <= relative.value


def test_a_done_island_goes_on_with_larger_populations(plane):
    island = finished(plane(150))
    spent = []
    for _ in range(3):
        before = island.evaluations
        island.step()
        spent.append(island.evaluations - before)
    assert spent == [8, 16, 32]


@pytest.mark.parametrize("folder", ["graphs", "hard-graphs"])
def test_published_optima_up_to_450_cities(reference_data, folder):
    folder, solved = reference_data / folder, 0
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        if "tsp" in row["name"] and int(re.search(r"\d+", row["name"])[0]) <= 450:
            # linhp318's published value leaves out its fixed edge.
            optimum = float(row["value"]) + 3869 * row["name"].startswith("linhp")
            result = solve("tsp", read_family("tsp", [folder / row["name"]]), random_state=0)
            assert result.bounds[0] <= optimum == result.values[0], row["name"]
            solved += 1
    assert solved


def test_a_set_up_cut_short_gives_a_local_optimum_and_is_made_up_for(make_costs):
    costs, is_late = make_costs(200), [True]
    island = new_island(costs, should_stop=lambda: is_late[0])
    shortest = finished(costs).value
    assert island.value < 1.2 * shortest
    is_late[0] = False
    while not island.done:
        island.step()
    assert island.value < 1.001 * shortest


def test_slight_asymmetry_does_no_worse_than_the_symmetric_route(plane, generator, length):
    costs = plane(200)
    route, uneven = finished(costs).best, costs * generator.uniform(1, 1.001, costs.shape)
    assert finished(uneven).value <= min(length(uneven, route), length(uneven, route[::-1])) + 1e-9
