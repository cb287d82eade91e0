"""`likewise run`: the packaged workflow, in the current directory."""

import os
import sys
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import typer

from likewise.bundle import CONFIGS, PROFILES, SNAKEFILE

_PACKAGED = {"--profile": PROFILES, "--configfile": CONFIGS}


def run(context: typer.Context) -> None:
    """Run the study's workflow here, and write results/report.html.

    Every option goes to Snakemake, such as --cores 4 (all by default), --dry-run or --configfile.
    The packaged --profile slurm, --profile cluster-generic and --configfile paper.yaml are found
    by name.
    """
    if not all(map(find_spec, ["snakemake", "statsmodels", "matplotlib"])):
        sys.exit("Error: `likewise run` needs likewise installed with its [workflow] extra.")
    arguments = [_located(option, value) for option, value in pairwise(["", *context.args])]
    defaults = ["--snakefile", SNAKEFILE, "--rerun-incomplete"]
    if "SNAKEMAKE_PROFILE" not in os.environ and not any("--profile" in word for word in arguments):
        defaults += ["--cores", "all"]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *defaults, *arguments])


def _located(option: str, value: str) -> str:
    """The packaged profile or config of this name, unless the user has one of their own."""
    if option in _PACKAGED and not Path(value).exists() and (_PACKAGED[option] / value).exists():
        return str(_PACKAGED[option] / value)
    return value
