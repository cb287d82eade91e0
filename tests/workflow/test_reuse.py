import json
import os
import subprocess
import sys

import pandas as pd
import yaml

from likewise.bundle import DATA, ROOT

EXAMPLE = (ROOT / "examples/reuse/Snakefile").read_text()


def run_snakefile(text, folder, *options):
    (folder / "Snakefile").write_text(text)
    command = [sys.executable, "-m", "snakemake", "--cores", "1", *options]
    return subprocess.run(command, cwd=folder, text=True, capture_output=True)


def test_another_workflow_takes_the_partitioner(tmp_path):
    finished = run_snakefile(EXAMPLE, tmp_path)
    assert finished.returncode == 0, finished.stderr
    header, *rows = (DATA / "concrete.csv").read_text().splitlines()
    parts = [tmp_path / f"prepared/concrete/{part}.csv" for part in ("train", "test")]
    train, test = (path.read_text().splitlines() for path in parts)
    assert train[0] == test[0] == header
    assert sorted(train[1:] + test[1:]) == sorted(rows)
    assert len(test[1:]) == 206
    ledger = pd.read_parquet(tmp_path / "prepared/concrete/assignment.parquet")
    assert [rows[row] for row in ledger.query("part == 'test'")["row"]] == test[1:]
    assert "Split of concrete.csv" in (tmp_path / "prepared/concrete/report.html").read_text()
    assert not json.loads((tmp_path / "prepared/concrete/audit.json").read_text())["alarming"]


def test_a_strict_audit_stops_the_workflow_and_says_why(tmp_path):
    (tmp_path / "prepared/concrete").mkdir(parents=True)
    for part in "train", "test":
        (tmp_path / f"prepared/concrete/{part}.csv").write_text((DATA / "concrete.csv").read_text())
    finished = run_snakefile(EXAMPLE, tmp_path, "--allowed-rules", "audit", "all")
    assert finished.returncode != 0
    assert "(100%) are copies of rows in train" in finished.stderr


def test_a_misspelt_parameter_is_refused(tmp_path):
    finished = run_snakefile(EXAMPLE.replace("target=", "taget="), tmp_path)
    assert finished.returncode != 0
    assert "unknown parameter 'taget'" in finished.stderr


def test_the_whole_study_works_as_a_module(tmp_path):
    module = (
        "from likewise.bundle import SNAKEFILE\n"
        "module study:\n    snakefile: SNAKEFILE\n    config: {'simeda': {'enabled': False}}\n"
        "use rule * from study as study_*\n"
    )
    planned = run_snakefile(module, tmp_path, "--dry-run").stdout
    assert "study_validate_splits" in planned
    assert "study_run_simeda" not in planned


def test_the_wheel_runs_the_workflow_and_the_commands_in_an_empty_folder(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site, folder = tmp_path / "site", tmp_path / "empty"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    folder.mkdir()

    def likewise(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [site / "bin/likewise", *arguments]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True)

    ozone = {"name": "ozone", "bundled": "ozone.csv", "target": "O3"}
    small = {"seeds": 1, "correlation_splits": 5, "models": [], "datasets": [ozone]}
    config = yaml.safe_dump({"simeda": {"enabled": False}, "partition": small})
    (tmp_path / "small.yaml").write_text(config)
    options = ["run", "--configfile", tmp_path / "small.yaml"]
    assert str(site) in likewise(*options, "--dry-run")
    likewise(*options)
    assert "ozone" in (folder / "results/report.html").read_text()

    likewise("split", "results/splits/ozone/train.parquet", "--target", "O3", "--out", "again")
    assert len(pd.read_parquet(folder / "again/test.parquet")) == 62
