import sys

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from likewise.cli import app


@pytest.fixture
def likewise(tmp_path, monkeypatch):
    """Run a command line in an empty folder, and give what it printed."""
    monkeypatch.chdir(tmp_path)
    # A command that fails replaces this hook.
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)

    def run(line, code=0):
        result = CliRunner().invoke(app, line, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run


@pytest.fixture
def refused(likewise, tmp_path):
    """Run a command line that must fail with one line and change nothing, and give that line."""

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(line):
        before = files()
        (message,) = likewise(line, code=1).splitlines()
        assert files() == before
        return message

    return run


@pytest.fixture
def plant(tmp_path):
    """The frame that plant.csv holds."""
    rng = np.random.default_rng(0)
    flow = rng.normal(size=120).round(4)
    frame = pd.DataFrame(
        {
            "id": [f"{i:05}" for i in range(120)],
            "batch": [f"b{i // 4}" for i in range(120)],
            "site": rng.choice(["north", "south", "east"], 120),
            "flow": flow,
            "Yield": (2 * flow + rng.normal(size=120)).round(4),
        }
    )
    frame.to_csv(tmp_path / "plant.csv", index=False)
    return frame
