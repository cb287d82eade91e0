"""`likewise run`: the packaged workflow, in the current directory."""

import os
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import typer

from likewise.bundle import CONFIGS, PROFILES, SNAKEFILE

_PACKAGED = {"--profile": PROFILES, "--configfile": CONFIGS, "--configfiles": CONFIGS}


def run(context: typer.Context) -> None:
    """Run the study's workflow here, and write results/report.html.

    Every option goes to Snakemake, such as --cores 4 (all by default), --dry-run or --configfile.
    The packaged --profile slurm, --profile cluster-generic and --configfile paper.yaml are found
    by name.
    """
    if not all(map(find_spec, ["snakemake", "statsmodels", "matplotlib"])):
        sys.exit("Error: `likewise run` needs likewise installed with its [workflow] extra.")
    arguments = list(_located(context.args))
    defaults = ["--snakefile", SNAKEFILE, "--rerun-incomplete"]
    if "SNAKEMAKE_PROFILE" not in os.environ and not any("--profile" in word for word in arguments):
        defaults += ["--cores", "all"]
    command = [sys.executable, "-m", "snakemake", *defaults, *arguments]
    if os.name == "nt":
        # There, exec neither quotes the arguments nor makes the shell wait.
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def _located(words: list[str]) -> Iterator[str]:
    """The words, with each packaged profile or config found, unless the user has one so named."""
    option = ""
    for word in words:
        before, value = "", word
        if word.startswith("-"):
            option, equals, value = word.partition("=")
            before = option + equals
        packaged = _PACKAGED[option] / value if value and option in _PACKAGED else None
        found = packaged and packaged.exists() and not Path(value).exists()
        yield f"{before}{packaged}" if found else word
