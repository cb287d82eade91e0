import tracemalloc

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from likewise import Cities, solve
from likewise.simeda.tsp import family
from likewise.simeda.tsp.distances import located
from likewise.simeda.tsp.regions import island
from likewise.simeda.tsp.regions.spanning import box_order, spanning_edges

POINTS = np.random.default_rng(0).random((700, 2))


@pytest.fixture
def in_regions(monkeypatch):
    """Solve a few hundred points as if they were many."""

    def run(cities, **options):
        with monkeypatch.context() as patch:
            patch.setattr(family, "_MOST_POINTS", 100)
            patch.setattr(island, "_CELL", 300)
            patch.setattr(island, "_STRETCH", 100)
            result = solve("tsp", cities, random_state=0, **options)
        assert all(sorted(route) == list(range(len(route))) for route in result.solutions)
        return result

    return run


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "haversine", "CEIL_2D"])
def test_spanning_tree_agrees_with_scipy(metric):
    generator = np.random.default_rng(0)
    points = located(generator.integers(-40, 40, (300, 2)) * 1.0, metric)
    points = points._replace(coordinates=points.coordinates[box_order(points.coordinates)])
    table = points.table(np.arange(300), np.arange(300))
    penalties = generator.random(300) * table.mean() / 10
    weights = table + penalties + penalties[:, None]
    weights[3, 200] = weights[200, 3] = 1e-6
    edges = spanning_edges(points.metric, points.coordinates, penalties, np.int32([[3, 200]]))
    assert weights[tuple(edges.T)].sum() + 1e-6 == pytest.approx(
        minimum_spanning_tree(weights).sum()
    )


@pytest.mark.parametrize(
    "cities",
    [
        Cities(POINTS),
        Cities(POINTS, closed=False),
        Cities(POINTS, closed=False, start=5),
        Cities(POINTS, closed=False, start=5, end=9, fixed=[(1, 2), (2, 3), (100, 300)]),
        Cities(POINTS * (170, 360) - (85, 180), metric="haversine"),
        Cities(POINTS + np.arange(700)[:, None] % (5, 7) * 10),
        Cities(POINTS[np.arange(700) % 40]),
        Cities(POINTS[:, :1]),
    ],
    ids=["closed", "open", "start", "tied", "globe", "clusters", "repeats", "line"],
)
def test_regions_come_close_to_the_search_of_the_whole_matrix(in_regions, cities):
    whole, result = solve("tsp", cities, generations=3, random_state=0), in_regions(cities)
    assert result.values[0] < 1.01 * whole.values[0]
    assert 0.45 * whole.values[0] < result.bounds[0] <= whole.values[0] * (1 + 1e-12)
    (route,) = result.solutions
    assert cities.start in (None, route[0])
    assert cities.end in (None, route[-1])
    assert all(abs(route.argsort()[a] - route.argsort()[b]) == 1 for a, b in cities.fixed)


def test_points_in_one_place_cost_nothing(in_regions):
    assert in_regions(Cities(np.ones((700, 2)))).values[0] == 0


def test_threads_do_not_change_a_family_of_long_tours(in_regions):
    days = [Cities(POINTS[day : 650 + day], names=range(day, 650 + day)) for day in (0, 10, 20)]
    one, two = (in_regions(days, generations=3, n_jobs=n_jobs) for n_jobs in (1, 2))
    np.testing.assert_array_equal(one.solutions, two.solutions)
    assert one.gaps.max() < 0.03


def test_start_is_never_made_worse(in_regions):
    best = solve("tsp", Cities(POINTS), generations=3, random_state=0)
    assert in_regions(Cities(POINTS), initial=best, generations=1).values <= best.values


@pytest.mark.parametrize("budget", [{"generations": 1}, {"time_limit": 1e-9}])
def test_many_points_never_become_a_matrix(budget):
    points = np.random.default_rng(0).random((12_000, 2))
    solve("tsp", Cities(points[:2600]), generations=1)
    tracemalloc.start()
    result = solve("tsp", Cities(points), random_state=0, **budget)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 12_000**2 / 10
    assert result.values[0] < 2.5 * 0.7124 * 12_000**0.5
