import signal
from contextlib import nullcontext
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from likewise.files.graphs.tsplib import read_tour
from likewise.files.results import provenance

SOLVE = "solve tsp hours.npy --out out"


def length(costs, tour):
    return costs[tour, np.roll(tour, -1)].sum()


@pytest.fixture
def hours(tmp_path):
    costs = np.random.default_rng(0).random((2, 7, 7))
    np.save(tmp_path / "hours.npy", costs)
    return costs


def test_asymmetric_tours_are_optimal_and_written_twice(likewise, refused, hours):
    assert "2 TSP instances of 7 cities" in likewise(SOLVE)
    table = pd.read_parquet("out/solutions.parquet")
    assert table["instance"].tolist() == ["hours-0", "hours-1"]
    for costs, (name, value, tour) in zip(hours, table.to_numpy(), strict=True):
        best = min(length(costs, [0, *rest]) for rest in permutations(range(1, 7)))
        assert value == pytest.approx(best) == length(costs, tour)
        assert read_tour(Path(f"out/{name}.tour")).tolist() == tour.tolist()
    assert "--force" in refused(SOLVE)


def test_the_cut_of_an_edge_list_is_optimal(likewise):
    edges = [(1, 2, 3), (2, 3, -1), (3, 4, 2), (4, 5, 2), (5, 1, 4), (2, 4, 1)]
    Path("g.txt").write_text("5 6\n" + "".join("{} {} {}\n".format(*edge) for edge in edges))

    def cut(sides):
        return sum(weight for a, b, weight in edges if sides[a - 1] != sides[b - 1])

    likewise("solve maxcut g.txt --out out --time-limit 0.05")
    _, value, sides = pd.read_parquet("out/solutions.parquet").iloc[0]
    assert value == cut(sides) == max(map(cut, product([0, 1], repeat=5)))


@pytest.mark.parametrize("start", ["out/solutions.parquet", "out/big.tour"])
def test_a_warm_start_is_never_made_worse(likewise, start):
    costs = np.random.default_rng(0).random((60, 60))
    np.save("big.npy", costs + costs.T)
    likewise("solve tsp big.npy --out out")
    likewise(f"solve tsp big.npy --out next --initial {start} --time-limit 1e-9")
    first, second = (pd.read_parquet(f"{f}/solutions.parquet")["value"][0] for f in ("out", "next"))
    assert second <= first + 1e-9


def test_errors_name_the_instance_by_its_file(refused, hours):
    np.save("broken.npy", np.full((7, 7), np.nan))
    np.save("small.npy", np.ones((3, 3)))
    assert "'broken'" in refused(f"{SOLVE} broken.npy")
    assert "'small'" in refused(f"{SOLVE} small.npy")
    assert "'hours-0'" in refused("solve maxcut hours.npy --out out")


def test_ctrl_c_keeps_the_best_so_far(likewise, monkeypatch):
    costs = np.random.default_rng(0).random((40, 40))
    np.save("hours.npy", costs)

    def show(text, fraction=None):
        if text.startswith("Generation"):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("likewise.cli.solve.progress", lambda: nullcontext(show))
    assert "interrupted" in likewise(f"{SOLVE} --time-limit 10", code=130)
    _, value, tour = pd.read_parquet("out/solutions.parquet").iloc[0]
    assert sorted(tour) == list(range(40))
    assert value == pytest.approx(length(costs, tour))
    assert provenance(Path("out/solutions.parquet"))["settings"]["stop_reason"] == "interrupted"
