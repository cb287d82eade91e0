"""Each mechanism of the paper's section 3, seen acting."""

from itertools import product

import numpy as np
import pytest

from likewise import partition
from likewise.split.criteria.ellipsoid import EllipsoidObjective
from likewise.split.criteria.quadratic import MoveTable
from likewise.split.maths.homogeneity import moments_by_key
from likewise.split.measures import Measures
from likewise.split.search import tabu
from likewise.split.search.assignment import Assignment
from likewise.split.search.constraints import new_constraints
from likewise.split.search.tabu import Ker, Move, Objective, TabuList, diversify, tabu_search
from likewise.split.table.table import read_table
from likewise.streams import new_stream
from likewise.study.partition.mixtures import Mixture


def pool_of(labels):
    labels = np.array(labels, np.int32)
    constraints = new_constraints(
        read_table(labels, None), np.bincount(labels), None, np.full(len(labels), -1)
    )
    assignment = Assignment(constraints, labels, constraints.cells(), None)
    return assignment.pool((0, 1), np.arange(len(labels)))


def stream():
    return new_stream(np.random.default_rng(0))


def ellipsoid(points, labels):
    terms = moments_by_key(points, np.arange(len(points)), len(points))
    moments = moments_by_key(points, labels, 2)
    return EllipsoidObjective(pool_of(labels), terms, moments, points.shape[1], stream())


@pytest.fixture
def cloud():
    measures = Measures(np.random.default_rng(0).normal(size=(80, 3)))
    return measures, (np.arange(80) % 4 == 0).astype(int)


class Corridor(Objective):
    """One unit is on side 1. Its place sets the value, and it steps to the next place or back."""

    patience = 5

    def __init__(self, values, place):
        super().__init__(pool_of(np.arange(len(values)) == place), stream())
        self.values, self.value, self.visits = values, values[place], []

    def propose(self, thorough):
        place = int(self.pool.side.argmax())
        self.visits.append((place, thorough))
        steps = [to for to in (place - 1, place + 1) if 0 <= to < len(self.values)]
        return sorted((Move((place, to), self.values[to]) for to in steps), key=lambda m: m.value)

    def update(self, units):
        side = self.pool.side.copy()
        side[units] ^= 1
        self.value = self.values[side.argmax()]


def test_neighbours_lie_across_the_hyperplane(cloud):
    measures, labels = cloud
    points = measures.whitened
    g_a, g_t = points[labels == 0].mean(axis=0), points[labels == 1].mean(axis=0)
    heights = (points - (g_a + g_t) / 2) @ (g_a - g_t) / np.linalg.norm(g_a - g_t)
    moves = ellipsoid(points, labels).propose(thorough=False)
    assert moves
    for move in moves:
        i, j = sorted(move.units, key=labels.__getitem__)
        assert (labels[i], labels[j]) == (0, 1)
        assert heights[i] > 0 > heights[j]
        assert move.distance == pytest.approx(heights[i] - heights[j])


def test_the_major_axis_is_the_normal_where_the_centres_meet():
    half = np.random.default_rng(0).normal(size=(200, 3)) * [0.5, 3, 0.5]
    points, labels = np.vstack([half, -half]), np.tile(np.arange(200) % 2, 2)
    assert abs(np.corrcoef(ellipsoid(points, labels).heights(), points[:, 1])[0, 1]) > 0.99


def test_incremental_values_equal_a_fresh_h(cloud):
    measures, labels = cloud
    objective = ellipsoid(measures.whitened, labels)
    for _ in range(30):
        move = objective.propose(thorough=False)[-1]
        objective.apply(np.array(move.units))
        assert move.value == pytest.approx(measures.h(objective.pool.side))
        assert objective.value == pytest.approx(move.value)


def test_the_move_table_finds_the_best_swap_after_each_update():
    generator = np.random.default_rng(0)
    vectors, pool = generator.normal(size=(40, 5)), pool_of(np.arange(40) % 4 == 0)
    gram = (vectors @ vectors.T).astype(np.float32)
    table = MoveTable(pool, gram, gram @ (pool.side - 0.25), stream())
    for _ in range(5):
        total = (pool.side - 0.25) @ vectors
        effects = {
            (i, j): np.sum((total + vectors[i] - vectors[j]) ** 2) - total @ total
            for i, j in product(np.flatnonzero(pool.side == 0), np.flatnonzero(pool.side))
        }
        moves, found = table.best_moves(3, breadth=40)
        assert tuple(moves[0, :2]) == min(effects, key=effects.get)
        assert found == pytest.approx([effects[tuple(move[:2])] for move in moves], abs=1e-4)
        assert table.update(moves[-1, :2]) == pytest.approx(found[-1], abs=1e-4)
        pool.side[moves[-1, :2]] ^= 1


def tenure(*moves):
    memory = TabuList()
    for move in moves:
        memory.forbid_reversal(move, 0)
    reverse = Move(moves[-1].units[::-1], value=1.0)
    return next(turn for turn in range(999) if memory.admits(reverse, turn, best=1.0))


def test_tenure_grows_near_the_hyperplane_and_with_frequency():
    far, near = Move((1, 2), 1.0, distance=4.0), Move((1, 2), 1.0, distance=0.2)
    assert 0 < tenure(far) < tenure(near)
    assert tenure(far) < tenure(far, far) < tenure(far, far, far)


def test_aspiration_admits_only_a_new_best():
    memory = TabuList()
    memory.forbid_reversal(Move((1, 2), 1.0), 0)
    assert memory.admits(Move((2, 1), 0.4), 1, best=0.5)
    assert not memory.admits(Move((2, 1), 0.5), 1, best=0.5)


def test_the_tabu_list_carries_the_search_over_a_ridge(monkeypatch):
    def best_found():
        objective = Corridor([3, 2, 4, 5, 6, 1, 7], place=0)
        objective.restarts = 0
        tabu_search(objective)
        return objective.value

    assert best_found() == 1
    monkeypatch.setattr(tabu, "TENURE", 0)
    assert best_found() == 2


def test_ker_holds_a_few_partitions_near_the_best():
    ker = Ker()
    for value, best in [(3, 3), (1.4, 1.4), (1, 1), (1.1, 1), (1.1, 1), (2, 1), (1.3, 1), (1.2, 1)]:
        ker.offer(value, np.zeros(2), best)
    assert [state.value for state in ker.states] == [1, 1.1, 1.2, 1.3]


def test_no_admissible_move_starts_an_intensification_from_ker():
    objective = Corridor([3, 2, 4, 5], place=0)
    tabu_search(objective)
    assert objective.visits[:5] == [(0, False), (1, False), (2, False), (3, False), (1, True)]


def test_diversification_moves_only_units_that_have_seldom_moved(cloud):
    measures, labels = cloud
    objective = ellipsoid(measures.whitened, labels)
    diversify(objective, moved=np.repeat([5, 0], 40))
    changed = np.flatnonzero(objective.pool.side != labels)
    assert len(changed) == 2 * tabu.DIV_MOVES
    assert changed.min() >= 40
    assert objective.pool.side.sum() == labels.sum()


def test_diversification_follows_a_fruitless_intensification_and_pays(cloud, monkeypatch):
    def best_found(seed, restarts):
        labels = np.random.default_rng(seed).permutation(cloud[1])
        objective = ellipsoid(cloud[0].whitened, labels)
        objective.patience, objective.restarts = 15, restarts
        tabu_search(objective)
        return objective.value

    calls = []
    monkeypatch.setattr(tabu, "diversify", lambda *state: calls.append(diversify(*state)))
    without = np.array([best_found(seed, restarts=1) for seed in range(10)])
    assert not calls
    diversified = np.array([best_found(seed, restarts=2) for seed in range(10)])
    assert len(calls) >= 10
    assert (diversified <= without + 1e-12).all()
    assert (diversified < 0.99 * without).any()


def test_h_ends_a_hundred_times_below_a_random_split():
    gains = []
    for dimension in 6, 9, 12, 15:
        table = Mixture(dimension, np.random.default_rng(dimension)).sample(1500)
        result, measures = partition(table, criterion="ellipsoid", random_state=0), Measures(table)
        assert result.score == pytest.approx(measures.h(result.labels))
        assert result.score == pytest.approx(result.trace[result.best_iteration])
        shuffles = (np.random.default_rng(seed).permutation(result.labels) for seed in range(9))
        gains.append(np.median([measures.h(labels) for labels in shuffles]) / result.score)
    assert np.exp(np.mean(np.log(gains))) > 100
