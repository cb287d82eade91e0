import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from likewise.cli import app

HOSTILE = '"><img src=x onerror=alert(1)>{{ 7*7 }}$a$'


@pytest.fixture
def likewise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output

    return run


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_split_report_draws_every_kind_of_column_and_escapes_text(
    likewise, open_page, tmp_path
):
    rng, rows = np.random.default_rng(0), 200
    columns = {
        HOSTILE: rng.normal(size=rows),
        "kind": rng.choice([HOSTILE, *"abcdefgh", None], rows),
        "day": pd.date_range("2024-01-01", periods=rows),
        "clock": [f"{i % 24}:30" for i in range(rows)],
        "ok": rng.random(rows) < 0.3,
        "flag": rng.integers(2, size=rows),
        "tiny": rng.random(rows) * 1e-200,
        "huge": np.append(rng.normal(size=rows - 1) * 1e200, np.inf),
        "once": [5] + [None] * (rows - 1),
        "constant": 1,
        "empty": None,
        "y": rng.normal(size=rows),
    }
    pd.DataFrame(columns).to_csv("<b>.csv", index=False)
    likewise("split", "<b>.csv", "--target", "y", "--val-size", "0.2", "--out", "out")
    page = open_page(tmp_path / "out/report.html")
    assert page.inner_text("h1") == "Split of <b>.csv"
    assert page.inner_text(".verdict") == "No fault found."
    drawn = page.locator(".tiles figcaption b").all_inner_texts()
    assert drawn[0] == "y"
    assert set(drawn) - {"once"} == set(columns) - {"once", "constant", "empty"}
    assert page.locator(".tiles figure").first.locator(".outline").count() == 3
    assert page.locator(".cloud").count()
    assert not page.locator("img").count()
    assert fits_the_window(page)


def test_a_split_in_time_is_drawn_along_its_sequence(likewise, open_page, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["x", "y"])
    frame.assign(**{HOSTILE: pd.date_range("2024-01-01", periods=200)}).to_csv("t.csv", index=False)
    likewise("split", "t.csv", "--time", HOSTILE, "--forward", "--gap", "10d", "--out", "out")
    page = open_page(tmp_path / "out/report.html")
    lanes = page.evaluate(
        "[...document.querySelectorAll('.lane')].map(lane => lane.getBBox())"
        ".map(box => [box.x, box.width])"
    )
    assert np.array(lanes) / 4.5 == pytest.approx(np.array([[0, 140], [150, 50], [140, 10]]))
    assert "2024-07-18" in page.text_content(".timeline")
    assert not page.locator("img").count()


def test_each_finding_shows_its_evidence(likewise, open_page, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(800, 6)), columns=[HOSTILE, *"bcdey"])
    frame["leak"], frame["text"] = frame.y**3, HOSTILE
    frame.iloc[600:700] = frame[:100].set_axis(range(600, 700))
    frame.loc[700:, HOSTILE] = np.nan
    frame.loc[700:, "b"] += 5
    frame.loc[700:, "c"] = frame.c.round(1)
    frame[:600].to_csv("train.csv", index=False)
    frame[600:].to_csv("test.csv", index=False)
    likewise("audit", "train.csv", "test.csv", "--target", "y", "--out", "audit.html")
    page = open_page(tmp_path / "audit.html")

    def card(title):
        return page.locator(".finding", has=page.locator("h3", has_text=title))

    rows = card("Copies").locator("tbody tr").all_inner_texts()
    test, train = (row.split("\t") for row in rows[:2])
    assert (test[:2], train[:2], test[2:]) == (["● test", "1"], ["● train", "1"], train[2:])
    assert card("in disguise: leak").locator(".cloud").count() == 2
    assert card("Other values: b").locator(".outline").count() == 2
    assert "missing" in card(f"Other gaps: {HOSTILE}").locator(".levels").inner_text()
    assert card("Other rounding: c").locator("tr").count() == 2
    assert not page.locator("img").count()
    assert fits_the_window(page)


def test_the_audit_report_of_200_columns_leads_with_the_worst(likewise, open_page, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 200)).round(3)).add_prefix("x")
    frame.loc[200:, "x150"] += 3
    frame[:205].to_csv("train.csv", index=False)
    frame[200:].to_csv("test.csv", index=False)
    likewise("audit", "train.csv", "test.csv", "--out", "audit.html")
    page = open_page(tmp_path / "audit.html")
    assert "5 of 100 test rows (5.0%) are copies" in page.inner_text(".verdict.bad")
    assert page.locator("td.name").first.inner_text() == "x150"
    assert page.locator(".tiles figure").count() == 200
    assert page.locator(".tiles figure:visible").count() == 24
    assert (tmp_path / "audit.html").stat().st_size < 600_000
    assert fits_the_window(page)


def test_the_solve_report_draws_each_tour(likewise, open_page, tmp_path):
    names = ["<i>.tsp", "b.tsp"]
    for seed, name in enumerate(names):
        points = np.random.default_rng(seed).integers(10_000, size=(150, 2))
        cities = "".join(f"{i} {x} {y}\n" for i, (x, y) in enumerate(points, 1))
        head = "DIMENSION: 150\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        (tmp_path / name).write_text(head + cities)
    likewise("solve", "tsp", *names, "--out", "out")
    page = open_page(tmp_path / "out/report.html")
    assert page.locator("figcaption b").all_inner_texts() == ["<i>", "b"]
    for value in pd.read_parquet("out/solutions.parquet")["value"]:
        assert f"{value:,.0f}" in page.inner_text("table")
    routes = [route.get_attribute("d") for route in page.locator(".route").all()]
    assert [route.count(",") for route in routes] == [150, 150]
    assert fits_the_window(page)
