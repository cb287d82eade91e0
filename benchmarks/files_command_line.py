"""Time the commands, each in a new process, beside the least that a script with pandas would take.

python benchmarks/files_command_line.py [CASE ...]

The cases are start, million, text, wide, parquet and xlsx. The default is all of them.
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
import pyarrow.csv

IMPORTS = "import pandas, sklearn.model_selection"
COPIES = {
    ".csv": "import pandas; pandas.read_csv('table.csv').to_csv('copy.csv', index=False)",
    ".parquet": "import pandas; pandas.read_parquet('table.parquet').to_parquet('copy.parquet')",
    ".xlsx": "import pandas; pandas.read_excel('table.xlsx', engine='openpyxl')"
    ".to_excel('copy.xlsx', index=False)",
}


def numbers(rows, columns):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns - 1))
    frame = pd.DataFrame(values).add_prefix("x")
    return frame.assign(y=values[:, 0] * values[:, 1] + rng.normal(size=rows)).round(4)


def mixed(rows):
    """Ten columns of numbers with gaps, eight of categories, an id and a time stamp."""
    rng = np.random.default_rng(0)
    frame = numbers(rows, 10)
    frame.iloc[:, :9] = frame.iloc[:, :9].mask(rng.random((rows, 9)) < 0.02)
    for j in range(8):
        frame[f"kind{j}"] = rng.choice([f"level {i}, new" for i in range(3 + 20 * j)], rows)
    stamps = pd.date_range("2020-01-01", periods=rows, freq="min").astype("str")
    return frame.assign(id=[f"A{i:07}" for i in range(rows)], time=stamps)


TABLES = {
    "million": ("1,000,000 × 20 CSV, numbers", ".csv", lambda: numbers(1_000_000, 20)),
    "text": ("1,000,000 × 20 CSV, half text", ".csv", lambda: mixed(1_000_000)),
    "wide": ("2,000 × 2,000 CSV", ".csv", lambda: numbers(2000, 2000)),
    "parquet": ("1,000,000 × 20 parquet", ".parquet", lambda: numbers(1_000_000, 20)),
    "xlsx": ("20,000 × 20 xlsx", ".xlsx", lambda: numbers(20_000, 20)),
}


def save(frame, path):
    if path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame), path)
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    else:
        frame.to_excel(path, index=False)


def run(folder, *arguments):
    """The seconds that a Python process takes."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def split(name):
    return f"-m likewise split {name} --target y --out out --force --jobs 1".split()


def compare(folder, title, command, baseline_title, baseline, repeats=1):
    times = [(run(folder, *command), run(folder, "-c", baseline)) for _ in range(repeats)]
    ours, theirs = np.median(times, axis=0)
    report = folder / "out/report.html"
    size = f"{report.stat().st_size / 1000:.0f} kB" if "split" in command else ""
    cells = [title, f"{ours:.2f}", baseline_title, f"{theirs:.2f}", f"{ours / theirs:.2f}", size]
    print(f"| {' | '.join(cells)} |", flush=True)


def main(cases, folder):
    save(numbers(2400, 8), folder / "small.csv")
    # This fills the caches of compiled code.
    run(folder, *split("small.csv"))
    print("| Command | Seconds | Baseline | Seconds | Ratio | Report |")
    print("|---|--:|---|--:|--:|--:|")
    for case in cases:
        if case == "start":
            compare(folder, "`--help`", ["-m", "likewise", "--help"], "imports", IMPORTS, 5)
            compare(folder, "`split`, 2,400 × 8 CSV", split("small.csv"), "imports", IMPORTS, 5)
            continue
        title, suffix, make = TABLES[case]
        save(make(), folder / f"table{suffix}")
        compare(folder, f"`split`, {title}", split(f"table{suffix}"), "copy", COPIES[suffix])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1:] or ["start", *TABLES], Path(scratch))
