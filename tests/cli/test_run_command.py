import os

import pytest

from likewise.bundle import CONFIGS, PROFILES


@pytest.mark.parametrize("joint", [" ", "="])
def test_packaged_files_are_found_by_name_in_either_form(likewise, monkeypatch, joint):
    pytest.importorskip("snakemake", reason="needs the workflow extra")
    commands = []
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(" ".join(command)))
    likewise(f"run --profile{joint}slurm --configfile{joint}paper.yaml --until slurm")
    expected = f"--profile{joint}{PROFILES / 'slurm'} --configfile{joint}{CONFIGS / 'paper.yaml'}"
    assert commands[0].endswith(f"{expected} --until slurm")
