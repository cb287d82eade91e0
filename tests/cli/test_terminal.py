import subprocess
import sys

import numba

from likewise import __version__
from likewise.cli.terminal import progress


def test_version(likewise):
    assert likewise("--version") == f"likewise {__version__}\n"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "likewise", "split", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--previous" in run.stdout
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "numba", "snakemake"}


def test_only_a_terminal_shows_progress_and_hears_of_compiling_once(capsys, monkeypatch):
    def work():
        with progress() as show:
            show("Reading [a]", 0.5)
            numba.njit(lambda: 1)()
            numba.njit(lambda: 2)()
        return capsys.readouterr().err

    assert work() == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    shown = work()
    assert shown.count("Compiling") == 1
    assert "Reading [a]" in shown
