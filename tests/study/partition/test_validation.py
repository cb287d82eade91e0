import numpy as np
import pandas as pd
import pytest

from likewise.study.partition.models import MODELS
from likewise.study.partition.pools import Sampling, as_pool
from likewise.study.partition.validation import validate

KEYS = {"dataset": "d", "method": "random", "seed": 0}
PART = np.repeat(["train", "test", "fresh"], 200)


def errors_on(table, folder, models):
    as_pool(table, "target").to_parquet(folder / "pool")
    pd.DataFrame({"row": range(600), "part": PART, **KEYS}).to_parquet(folder / "parts")
    pd.DataFrame([KEYS | {"h": 1.0, "k": 2.0}]).to_parquet(folder / "runs")
    paths = {name: folder / name for name in ("pool", "parts", "runs")}
    return validate(**paths, models=models, root_seed=0)["validation"].set_index("model")


def test_errors_are_those_of_a_fit_on_the_train_rows_alone(tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    y = 50 + 30 * x + 10 * noise
    found = errors_on(pd.DataFrame({"x": x, "target": y}), tmp_path, ["ols"]).loc["ols"]
    squared = (np.polyval(np.polyfit(x[:200], y[:200], 1), x) - y) ** 2
    expected = squared.reshape(3, 200).mean(axis=1)
    assert found[["train_error", "test_error", "fresh_error"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("classes", [False, True])
def test_every_model_learns_from_text_dates_and_gaps(tmp_path, classes):
    generator = np.random.default_rng(0)
    kind = generator.choice(["a", "b"], 600)
    table = pd.DataFrame({"kind": kind, "day": pd.date_range("2020", periods=600), "constant": 0.1})
    table = table.sample(frac=1, random_state=0, ignore_index=True)
    table["x"] = np.where(generator.random(600) < 0.1, np.nan, generator.normal(size=600))
    table["target"] = table["kind"] if classes else 2.0 * (table["kind"] == "a")
    assert (errors_on(table, tmp_path, list(MODELS))["fresh_error"] < 0.1).all()


def test_the_polynomial_overfits(tmp_path):
    table = pd.DataFrame(
        np.random.default_rng(0).normal(size=(600, 5)), columns=[*"abcd", "target"]
    )
    found = errors_on(table, tmp_path, ["polynomial"]).loc["polynomial"]
    assert found["fresh_error"] > 2 * found["train_error"]


def test_fresh_rows_share_no_group_with_the_sample():
    pool = pd.DataFrame({"group": np.arange(3000) // 100})
    sample, fresh = Sampling(0, sample_rows=500, fresh_rows=1000).draw(pool, "d", 0)
    assert (len(sample), len(fresh)) == (500, 1000)
    assert not set(sample // 100) & set(fresh // 100)


def test_a_small_table_is_split_whole():
    sample, fresh = Sampling(0, 1500, 4000).draw(pd.DataFrame({"x0": range(300)}), "d", 0)
    assert (sample.tolist(), len(fresh)) == (list(range(300)), 0)
