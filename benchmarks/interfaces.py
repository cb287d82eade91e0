"""Time each feature through each interface, at a usual size and at ten times that.

python benchmarks/interfaces.py [WORD ...]

Each case has its own process and one thread. WORDs choose the cases whose titles hold them.
"""

import os
import subprocess
import sys
import time
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from files_command_line import mixed, numbers, save
from scipy import sparse

import likewise
from likewise.bundle import SPLIT_MODULE

RULE = f"""
module likewise:
    snakefile: {SPLIT_MODULE!r}
use rule split_table from likewise with:
    params: target="y"
"""
# Commands run under a small go-between, as a child inherits its parent's peak memory.
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
rng = np.random.default_rng(2027)


def with_target(function, table, **options):
    return partial(function, table.drop(columns="y"), table["y"], **options)


def split(table, **options):
    return with_target(likewise.partition, table, random_state=0, **options)


def split_array(X):
    y = X[:, :20] @ rng.normal(size=20) + rng.normal(size=X.shape[0])
    return partial(likewise.partition, X, y, random_state=0)


def split_polars(rows):
    table = pl.from_pandas(mixed(rows))
    return partial(likewise.partition, table.drop("y"), table["y"], random_state=0)


def split_constrained(rows):
    table = mixed(rows)
    fixed = np.where(np.arange(rows) < rows // 2, rng.choice(3, rows, p=[0.6, 0.2, 0.2]), -1)
    return split(table, sizes=(0.6, 0.2, 0.2), stratify=table[["kind0", "kind1"]], fixed=fixed)


def audit(table):
    labels = (rng.random(len(table)) < 0.25).astype(int)
    return partial(likewise.audit, table.drop(columns="y"), labels, table["y"])


def folds(splitter, rows, groups=None):
    splits = with_target(splitter.split, numbers(rows, 11), groups=groups)
    return lambda: sum(1 for _ in splits())


def solve(problem, instances):
    return partial(likewise.solve, problem, instances, random_state=0)


def family(problem, size, count):
    return solve(problem, likewise.similar_instances(size, count, random_state=1))


def cities(size, skew=0.0):
    points = rng.random((size, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return solve("tsp", distances * (1 + skew * rng.random((size, size))))


def sparse_graph(size):
    edges = sparse.random_array((size, size), density=4 / size, rng=rng)
    return solve("maxcut", (sparse.triu(edges, 1) + sparse.triu(edges, 1).T).tocsr())


def python(*arguments):
    return [sys.executable, *arguments]


def command(words, **tables):
    for name, table in tables.items():
        save(table, Path(name.replace("_", ".")))
    return python("-m", "likewise", *words.split())


def split_command(extension, table):
    words = f"split table.{extension} --target y --out out --force --jobs 1"
    return command(words, **{f"table_{extension}": table})


def audit_command(rows):
    table = mixed(rows)
    parts = {"train_csv": table[table.index % 4 > 0], "test_csv": table[::4]}
    return command("audit train.csv test.csv --target y --out audit.html", **parts)


def solve_command(count):
    np.save("family.npy", likewise.similar_instances(200, count, random_state=1))
    return command("solve tsp family.npy --out out --force --jobs 1")


def rule(rows):
    save(mixed(rows), Path("table.csv"))
    Path("Snakefile").write_text(RULE)
    return python("-m", "snakemake", "--cores", "1", "--forceall", "test.csv")


# The title, the usual n, and a function from n to the call that is timed.
CASES = [
    ("`partition`, n × 10 numbers", 100_000, lambda n: split(numbers(n, 11))),
    ("`partition`, n × 20, half text", 100_000, lambda n: split(mixed(n))),
    ("`partition`, the same in polars", 100_000, split_polars),
    ("`partition`, the same in 3 parts, with strata and pins", 100_000, split_constrained),
    ("`partition`, n × 768", 5_000, lambda n: split_array(rng.normal(size=(n, 768)))),
    ("`partition`, 500 × n", 1_000, lambda n: split(numbers(500, n))),
    (
        "`partition`, n × 20,000 sparse, 40 a row",
        10_000,
        lambda n: split_array(sparse.random_array((n, 20_000), density=0.002, rng=rng).tocsr()),
    ),
    (
        "`partition`, n groups of about 5",
        10_000,
        lambda n: split(numbers(5 * n, 11), groups=rng.integers(n, size=5 * n)),
    ),
    *(
        (
            f"`partition`, {name}, n × 10",
            3_000,
            lambda n, c=name: split(numbers(n, 11), criterion=c),
        )
        for name in ("ellipsoid", "density", "energy")
    ),
    ("`audit`, n × 20, half text", 100_000, lambda n: audit(mixed(n))),
    (
        "`train_test_split`, n × 10",
        2_000,
        lambda n: with_target(likewise.train_test_split, numbers(n, 11), random_state=0),
    ),
    (
        "`HomogeneousKFold`, n folds of 50,000 rows",
        5,
        lambda n: folds(likewise.HomogeneousKFold(n, random_state=0), 50_000),
    ),
    (
        "`HomogeneousGroupKFold`, 5 folds, n groups",
        10_000,
        lambda n: folds(
            likewise.HomogeneousGroupKFold(random_state=0), 5 * n, rng.integers(n, size=5 * n)
        ),
    ),
    (
        "`HomogeneousShuffleSplit`, 10 splits, n rows",
        2_000,
        lambda n: folds(likewise.HomogeneousShuffleSplit(random_state=0), n),
    ),
    ("`solve`, n Max-Cut instances of 300", 20, lambda n: family("maxcut", 300, n)),
    ("`solve`, one dense Max-Cut of n", 300, lambda n: family("maxcut", n, 1)),
    ("`solve`, one sparse Max-Cut of n", 2_000, sparse_graph),
    ("`solve`, n TSP instances of 200", 20, lambda n: family("tsp", 200, n)),
    ("`solve`, one TSP of n in the plane", 300, cities),
    ("`solve`, one asymmetric TSP of n", 100, partial(cities, skew=0.3)),
    ("`likewise split`, n × 20 CSV, half text", 30_000, lambda n: split_command("csv", mixed(n))),
    ("`likewise split`, the same as parquet", 30_000, lambda n: split_command("parquet", mixed(n))),
    ("`likewise split`, the same as xlsx", 1_000, lambda n: split_command("xlsx", mixed(n))),
    ("`likewise audit`, the same CSV", 30_000, audit_command),
    ("`likewise solve`, n TSP instances of 200", 20, solve_command),
    ("Workflow rule `split_table`, the same CSV", 30_000, rule),
]
FIRST_CALLS = [
    ("First `likewise split`, 2,400 × 8", lambda: split_command("csv", numbers(2400, 8))),
    ("First `solve`, Max-Cut", lambda: first_solve("maxcut")),
    ("First `solve`, TSP", lambda: first_solve("tsp")),
]


def first_solve(problem):
    return python("-c", f"import likewise as l; l.solve({problem!r}, l.similar_instances(100))")


def measure(call, **environment):
    """The seconds and peak megabytes of a function or a command, input and libraries included."""
    if isinstance(call, list):
        printed = subprocess.check_output(python("-c", TIMER, *call), env=os.environ | environment)
        return map(float, printed.split())
    Path("/proc/self/clear_refs").write_text("5")  # Resets Linux's record of the peak.
    start = time.perf_counter()
    call()
    seconds = time.perf_counter() - start
    status = Path("/proc/self/status").read_text()
    return seconds, int(status.split("VmHWM:")[1].split()[0]) / 1024


def measure_case(index):
    """At n and at 10n, after a call that loads the kernels."""
    _, size, prepare = CASES[index]
    for n in (size, size, 10 * size):
        with TemporaryDirectory() as folder, chdir(folder):
            print(*measure(prepare(n)))


def main(words):
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def chosen(title):
        return not words or any(word in title for word in words)

    print("| Call | n | Seconds | Peak MB | Seconds at 10n | Peak MB at 10n | Growth |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for index, (title, size, _) in enumerate(CASES):
        if chosen(title):
            printed = subprocess.check_output(python(__file__, "--case", str(index)))
            usual, memory, large, peak = map(float, printed.split()[2:])
            figures = f"{usual:.2f} | {memory:.0f} | {large:.2f} | {peak:.0f} | {large / usual:.1f}"
            print(f"| {title} | {size:,} | {figures} |", flush=True)
    for title, prepare in FIRST_CALLS:
        if chosen(title):
            with TemporaryDirectory() as folder, chdir(folder):
                seconds, memory = measure(prepare(), NUMBA_CACHE_DIR=folder)
            print(f"| {title} | | {seconds:.1f} | {memory:.0f} | | | |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--case"]:
        measure_case(int(sys.argv[2]))
    else:
        main(sys.argv[1:])
