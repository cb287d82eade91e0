"""The generic profile's scripts, against stand-ins for Slurm's commands."""

import os
import subprocess

import pytest

from likewise.bundle import PROFILES


@pytest.fixture
def run(tmp_path):
    def run(script, *jobs, **commands):
        for name, body in commands.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
        command = [PROFILES / "cluster-generic" / script, *jobs]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    return run


FORGOTTEN = "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1"


@pytest.mark.parametrize(
    ("job", "squeue", "sacct", "status"),
    [
        ("7", "echo PENDING", "", "running"),
        ("7", "echo PREEMPTED", "", "failed"),
        ("7", "echo 'Unable to contact slurm controller' >&2", "", "running"),
        ("7", FORGOTTEN, "echo 'CANCELLED by 0'", "failed"),
        ("7", FORGOTTEN, "exit 1", "success"),
        (
            "7;east",
            '[ "$1" = --clusters=east ] && printf "CLUSTER: east\\nTIMEOUT\\n"',
            "",
            "failed",
        ),
    ],
)
def test_status(run, job, squeue, sacct, status):
    assert run("status.sh", job, squeue=squeue, sacct=sacct) == [status]


def test_jobs_are_cancelled_on_their_own_clusters(run):
    assert run("cancel.sh", "7;east", "8", scancel='echo "$@"') == ["--clusters=east 7", "8"]
