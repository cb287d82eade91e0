"""From a user's table to one file a part, with the ledger and the report."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.files.ledger import ASSIGNMENT, Previous, write_assignment
from likewise.files.outputs import result_folder
from likewise.files.tables.formats import extension
from likewise.report.overview import Overview
from likewise.report.split import write_split_report
from likewise.split.partition import partition
from likewise.tasks.audit import audited
from likewise.tasks.split_settings import SplitSettings

RECORDS = {"assignment": ASSIGNMENT, "report": "report.html"}
"""The outputs beside the parts, with their names in a result folder."""


def split_to_folder(
    path: Path,
    out: Path,
    *,
    previous: Path | None = None,
    force: bool = False,
    show: Callable[[str], object] = lambda stage: None,
    **options: Any,
) -> Overview:
    """`split_file`, with every output in the folder `out`. They appear together or not at all."""
    earlier = Previous(previous) if previous else None
    settings = SplitSettings.of(options, earlier)
    names = RECORDS | {part: part + extension(path) for part in settings.sizes}
    with result_folder(out, list(names.values()), inputs=[path], force=force) as draft:
        outputs = {output: draft / name for output, name in names.items()}
        overview = _split(path, outputs, settings, earlier, show)
    assert overview
    return overview


def split_file(
    path: Path, outputs: Mapping[str, Path], *, previous: Path | None = None, **options: Any
) -> None:
    """Split the table at `path`, and write each part's rows to its path in `outputs`.

    The parts are train, val (given a `val_size`) and test, or fold_1, fold_2 and so on. The outputs
    "assignment" and "report" are optional. `options` are the fields of `SplitSettings`.
    """
    earlier = Previous(previous) if previous else None
    settings = SplitSettings.of(options, earlier)
    named = [name for name in outputs if name not in RECORDS]
    if set(named) != set(settings.sizes):
        raise ValueError(f"the outputs must be named {list(settings.sizes)}, not {named}")
    _split(path, outputs, settings, earlier, lambda stage: None)


def _split(
    path: Path,
    outputs: Mapping[str, Path],
    settings: SplitSettings,
    previous: Previous | None,
    show: Callable[[str], object],
) -> Overview | None:
    parts = list(settings.sizes)
    show("Reading")
    table = settings.roles.read(path, **settings.read)
    roles = settings.roles.resolved(table)
    if len(table.frame) < len(parts):
        raise ValueError(f"{path} has too few rows for {len(parts)} parts: {len(table.frame)}")
    for part in parts:
        table.check_output(outputs[part])

    show(f"Splitting {len(table.frame):,} rows")
    pins = previous.pins(table, parts, allow_changes=settings.allow_changes) if previous else None
    labels = partition(
        **roles.arguments(table.frame),
        sizes=_reachable(np.array(list(settings.sizes.values())), pins).tolist(),
        stratify=table.frame[roles.stratify] if roles.stratify else None,
        fixed=pins,
        criterion=settings.criterion,
        folds=settings.folds is not None,
        random_state=settings.seed,
        n_jobs=settings.n_jobs,
    ).labels

    show("Writing")
    for label, part in enumerate(parts):
        table.write(labels == label, outputs[part])
    if ledger := outputs.get("assignment"):
        beside = [output.name for output in outputs.values() if output.parent == ledger.parent]
        record = {"input": path, "previous": previous and previous.path, "files": beside}
        write_assignment(ledger, table, parts, labels, settings.record() | record)
    if "report" not in outputs:
        return None

    show("Auditing")
    notes = table.notes
    if pins is not None:
        kept, new = np.sum(pins >= 0), np.sum(pins < 0)
        notes.append(f"{kept:,} rows kept their previous part, and {new:,} are new.")
    overview = audited(table.frame, table.readings, roles, labels, parts, notes)
    write_split_report(outputs["report"], f"Split of {path.name}", overview)
    return overview


def _reachable(shares: Floats, pins: Ints | None) -> Floats:
    """The nearest shares that the pins allow: new rows go to the parts that are short of theirs."""
    if pins is None:
        return shares
    pinned = np.bincount(pins[pins >= 0], minlength=len(shares)) / len(pins)
    room = np.maximum(shares - pinned, 0)
    return pinned + room * np.mean(pins < 0) / (room.sum() or 1)
