"""Audit a train file and a test file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pandas as pd

from likewise.arrays import Ints
from likewise.files.errors import InputError, Option
from likewise.files.names import quoted
from likewise.files.outputs import result_folder
from likewise.files.tables.joined import read_joined
from likewise.files.tables.roles import Roles, listed
from likewise.report.overview import Overview
from likewise.report.split import write_split_report
from likewise.split.audit.result import audit


def audit_files(
    train: Path,
    test: Path,
    out: Path | None = None,
    *,
    target: str | Sequence[str] | None = None,
    group: str | None = None,
    ignore: Sequence[str] = (),
    read: Mapping[str, Any] | None = None,
    force: bool = False,
    show: Callable[[str], object] = lambda stage: None,
) -> Overview:
    """Compare two tables, and write the report to `out`. `read` holds `read_table`'s options."""
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(Option("out"), f" must name an .html file, not {out}")
    with (
        result_folder(out.parent, [out.name], inputs=[train, test], force=force)
        if out
        else nullcontext(Path())
    ) as draft:
        show("Reading")
        both = read_joined(train, test, Roles(listed(target), group, ignore=ignore), **(read or {}))
        notes = []
        if both.unshared:
            notes.append(f"Left out, as only one table has them: {quoted(both.unshared)}.")
        show("Auditing")
        parts = ["train", "test"]
        overview = audited(both.frame, both.readings, both.roles, both.labels, parts, notes)
        if out:
            write_split_report(draft / out.name, f"Audit of {train.name} and {test.name}", overview)
    return overview


def audited(
    frame: pd.DataFrame,
    readings: Mapping[str, str],
    roles: Roles,
    labels: Ints,
    parts: Sequence[str],
    notes: Sequence[str],
) -> Overview:
    """Audit a table in parts, whether it was just split or came as several files."""
    found = audit(labels=labels, **roles.arguments(frame))
    return Overview(frame, readings, roles, labels, parts, notes, found)
