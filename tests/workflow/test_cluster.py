"""Both profiles on a real Slurm. These tests run wherever `sbatch` answers."""

import shutil
import subprocess
import time

import pytest

from likewise.bundle import PROFILES


def slurm_answers():
    probe = ["timeout", "10", "sbatch", "--test-only", "--wrap", "true"]
    return shutil.which("sbatch") and subprocess.run(probe, capture_output=True).returncode == 0


pytestmark = pytest.mark.skipif(not slurm_answers(), reason="needs a Slurm that answers sbatch")
IMPATIENT = {
    "slurm": ["--slurm-init-seconds-before-status-checks", 2],
    "cluster-generic": [],
}


def jobs_in(folder):
    """The id, state and megabytes of each job that was submitted from `folder`."""
    query = ["squeue", "--me", "--noheader", "--states=all", "--format=%Z|%i|%T|%m"]
    rows = [line.split("|") for line in subprocess.check_output(query, text=True).splitlines()]
    return [row[1:] for row in rows if row[0] == str(folder)]


@pytest.mark.parametrize("profile", IMPATIENT)
def test_a_cancelled_job_is_retried_with_more_memory_and_the_numbers_stay(
    profile, new_study, finished
):
    study = new_study()
    options = ["--profile", PROFILES / profile, "--seconds-between-status-checks", 2]
    log = study.folder / "snakemake.log"
    with log.open("w") as printed:
        command = ["timeout", "-k", "10", "900", *study.command(*options, *IMPATIENT[profile])]
        run = subprocess.Popen(command, cwd=study.folder, stdout=printed, stderr=printed)
    # A pool is the first output of a data set's group of jobs, which is then half done.
    while not any(study.folder.glob("results/work/pools/*.parquet")):
        assert run.poll() is None, log.read_text()
        time.sleep(0.1)
    cancelled = {job for job, state, _ in jobs_in(study.folder) if state == "RUNNING"}
    subprocess.run(["scancel", *cancelled], check=True)

    seen = {}
    while run.poll() is None:
        seen |= {job: (state, memory) for job, state, memory in jobs_in(study.folder)}
        time.sleep(1)
    assert run.returncode == 0, log.read_text()
    stopped = [megabytes(memory) for state, memory in seen.values() if state == "CANCELLED"]
    enlarged = [job for job, (_, memory) in seen.items() if megabytes(memory) > 1.9 * min(stopped)]
    assert len(enlarged) == len(stopped)
    assert len(seen) - len(stopped) == 8, "the 19 jobs of the study go in groups"
    study.assert_same_numbers(finished)


@pytest.mark.skipif(not shutil.which("rsync"), reason="the storage plugin fs needs rsync")
@pytest.mark.parametrize("profile", IMPATIENT)
def test_without_a_shared_file_system_a_storage_provider_gives_the_same_numbers(
    profile, new_study, finished
):
    study, storage = new_study(), new_study()
    next(study.folder.glob("*.csv")).unlink()
    study.run(
        *("--profile", PROFILES / profile, "--seconds-between-status-checks", 2),
        *("--default-storage-provider", "fs", "--default-storage-prefix", storage.folder),
        *("--remote-job-local-storage-prefix", study.folder / "node/$SLURM_JOB_ID"),
        *("--shared-fs-usage", "persistence", "software-deployment", "sources", "source-cache"),
        *IMPATIENT[profile],
    )
    assert not (study.folder / "results").exists()
    assert (storage.folder / "results/report.html").exists()
    storage.assert_same_numbers(finished)


def megabytes(memory):
    return float(memory[:-1]) * {"M": 1, "G": 1024}[memory[-1]]
