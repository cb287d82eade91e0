"""Split a folder that is too large to load, beside a streaming random split with pyarrow.

python benchmarks/files_streaming.py MILLIONS [CASE ...]

The folder has 11 columns, in files of a million rows. The cases are independent (the default),
groups, forward, subjects, sequence, copies and previous. Only groups and forward name an option.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.signal import lfilter

FILE_ROWS = 1_000_000
OPTIONS = {"groups": "--group patient", "forward": "--time patient --forward --gap 100"}
RANDOM_SPLIT = """
import pathlib, numpy, pyarrow.parquet as pq
generator = numpy.random.default_rng(0)
for path in sorted(pathlib.Path("table").glob("*/*.parquet")):
    source = pq.ParquetFile(path)
    names = [f"random/{part}-{path.parent.name}.parquet" for part in ("train", "test")]
    train, test = (pq.ParquetWriter(name, source.schema_arrow) for name in names)
    for batch in source.iter_batches(2**18):
        tested = generator.random(len(batch)) < 0.25
        train.write_batch(batch.filter(~tested))
        test.write_batch(batch.filter(tested))
    train.close(), test.close()
"""
WATCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def piece(case, number, files):
    """One file's rows, and the true unit of each."""
    # A file of copies repeats the file half a table before it, in a fifth of its rows.
    origin = number % max(1, files // 2) if case == "copies" else number
    rng, own = np.random.default_rng(origin), np.random.default_rng([1, number])
    values, sites = rng.normal(size=(FILE_ROWS, 9)), rng.integers(12, size=FILE_ROWS)
    units = patient = number * FILE_ROWS + np.arange(FILE_ROWS)
    if case == "copies" and origin != number:
        copied = own.random(FILE_ROWS) < 0.2
        jittered = values + own.normal(scale=0.01, size=values.shape)
        values = np.where(copied[:, None], jittered, own.normal(size=values.shape))
        units = np.where(copied, origin * FILE_ROWS + np.arange(FILE_ROWS), units)
    if case in ("groups", "subjects"):
        units = patient = rng.integers(files * FILE_ROWS // 5, size=FILE_ROWS)
        values = 0.6 * values + np.sin(np.outer(patient, np.arange(1, 10) * 1000.123))
    if case == "sequence":
        values = lfilter([0.14], [1, -0.99], values, axis=0)
    frame = pd.DataFrame(values[:, :8]).add_prefix("x")
    y = values[:, 0] * values[:, 1] + values[:, 2] + values[:, 8]
    site = pa.array([f"site {n}" for n in range(12)]).take(sites).to_pandas()
    return frame.assign(patient=patient, site=site, y=y), units


def run(folder, *arguments):
    """A process's seconds of wall and CPU time, and its peak memory in GB."""
    start = time.perf_counter()
    # A small parent starts it, since a child inherits its parent's peak.
    command = [sys.executable, "-c", WATCH, sys.executable, *arguments]
    shown = None if os.environ.get("VERBOSE") else subprocess.DEVNULL
    cpu, peak = subprocess.check_output(command, cwd=folder, stderr=shown).split()
    return time.perf_counter() - start, float(cpu), float(peak) * 1024 / 1e9


def quality(folder, case, units):
    """What the case should show: no unit in two parts, few borders, or parts that are alike."""
    tested = pq.read_table(folder / "out/assignment.parquet", columns=["part"])["part"]
    tested = pa.compute.equal(tested, "test").to_numpy()
    if case in ("sequence", "forward"):
        return f"{np.count_nonzero(np.diff(tested))} borders, test {tested.mean():.2%}"
    if case in ("groups", "subjects", "copies"):
        sizes, inside = np.bincount(units), np.bincount(units, tested)
        torn = np.count_nonzero((inside > 0) & (inside < sizes))
        return f"{torn:,} of {np.count_nonzero(sizes > 1):,} torn, test {tested.mean():.2%}"
    gaps = []
    for name in [*(f"x{j}" for j in range(8)), "y"]:
        train, test = (
            pq.read_table(folder / "out" / part, columns=[name])[0].to_numpy()
            for part in ("train", "test")
        )
        gaps.append(
            (train.mean() - test.mean()) / test.std() / (1 / len(train) + 1 / len(test)) ** 0.5
        )
    return (
        f"means differ by {np.mean(np.square(gaps)) ** 0.5:.2f} of chance, test {tested.mean():.2%}"
    )


def measure(case, files, folder):
    units = []
    for number in range(files):
        frame, own = piece(case, number, files)
        (folder / f"table/file={number:03}").mkdir(parents=True)
        frame.to_parquet(folder / f"table/file={number:03}/part-0.parquet")
        units.append(own)
    (folder / "random").mkdir()
    split = "-m likewise split table --target y --ignore file --out out --force --jobs 1 "
    split += OPTIONS.get(case, "")
    if case == "previous":
        run(folder, *split.split())
        split += " --previous out"
    ours, theirs = run(folder, *split.split()), run(folder, "-c", RANDOM_SPLIT)
    cells = [case, f"{files}", f"{ours[1]:.0f}", f"{theirs[1]:.1f}", f"{ours[1] / theirs[1]:.1f}"]
    cells += [f"{ours[2]:.2f}", quality(folder, case, np.concatenate(units))]
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print("| Case | Million rows | CPU seconds | Random split | Ratio | Peak GB | Result |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for case in sys.argv[2:] or ["independent"]:
        with TemporaryDirectory() as scratch:
            measure(case, int(sys.argv[1]), Path(scratch))
