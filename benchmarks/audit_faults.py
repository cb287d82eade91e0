"""Which planted faults the audit names, and how often it raises a false alarm.

    python benchmarks/audit_faults.py TABLES [--repeats 3] [--tuning] [--deepchecks PYTHON]

PYTHON is that of an environment with deepchecks, which then gets the same inputs.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from audit_cases import DRIFTING, faulty, sound
from split_tables import print_table

from likewise import audit


def by_likewise(case):
    """Whether there is an alarm, and whether it names the fault with its column."""
    found = audit(case.frame, case.labels, "target", case.groups, case.time).findings
    named = any(f.kind in case.kinds and f.column == case.column for f in found)
    return bool(found), named, [f.message for f in found]


def deepchecks_in(python, stack):
    """A judge like `by_likewise`, which asks one long-lived process."""
    script, pipe = Path(__file__).with_name("audit_deepchecks.py"), subprocess.PIPE
    peer = stack.enter_context(
        subprocess.Popen([python, script], stdin=pipe, stdout=pipe, text=True)
    )
    path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "case.parquet")

    def judge(case):
        case.frame.assign(part=case.labels).to_parquet(path)
        print(json.dumps([str(path), case.column, case.kinds]), file=peer.stdin, flush=True)
        return json.loads(peer.stdout.readline())

    return judge


def counted(marks):
    return f"{sum(marks)} of {len(marks)}"


def total(marks):
    return f"{counted(marks)} ({np.mean(marks):.1%})"


def named_faults(judge, folder, tables, seeds):
    named, alarms = defaultdict(lambda: defaultdict(list)), []
    for seed in seeds:
        for fault, strength, table, case in faulty(folder, tables, seed):
            alarm, is_named, said = judge(case)
            named[fault][strength].append(is_named)
            alarms.append(alarm)
            if not is_named:
                print(f"missed: {fault}, {strength}, {table}, {case.column}, seed {seed}: {said}")
    lines = [
        [fault, counted(marks["strong"]), counted(marks["weak"])] for fault, marks in named.items()
    ]
    every = {s: [m for marks in named.values() for m in marks[s]] for s in ("strong", "weak")}
    print_table(["Fault", "Strong", "Weak"], [*lines, ["All", *map(total, every.values())]])
    print(f"Named: {total(every['strong'] + every['weak'])}. Any alarm: {total(alarms)}.\n")


def false_alarms(judge, folder, tables, seeds):
    alarms = defaultdict(list)
    for seed in seeds:
        for split, table, case in sound(folder, tables, seed):
            alarm, _, said = judge(case)
            alarms[split].append(alarm)
            if alarm:
                print(f"alarm: {split}, {table}, seed {seed}: {said}")
    every = [mark for split, marks in alarms.items() if split != DRIFTING for mark in marks]
    lines = [[split, counted(marks)] for split, marks in alarms.items()]
    print_table(["Split", "Alarms"], [*lines, ["All but the last", total(every)]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", help="the folder of third-party tables")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--tuning", action="store_true", help="use the tables that were tuned on")
    parser.add_argument("--only", choices=["faults", "sound"])
    parser.add_argument("--deepchecks", metavar="PYTHON", help="measure deepchecks instead")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.repeats)
    how = arguments.tables, "tuning" if arguments.tuning else "held out", seeds
    with ExitStack() as stack:
        judge = deepchecks_in(arguments.deepchecks, stack) if arguments.deepchecks else by_likewise
        if arguments.only != "sound":
            named_faults(judge, *how)
        if arguments.only != "faults":
            false_alarms(judge, *how)


if __name__ == "__main__":
    main()
