"""From a user's table to one file a part, with the ledger and the report."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.files.ledger.entries import ASSIGNMENT, history_path, write_ledger
from likewise.files.ledger.previous import Previous
from likewise.files.outputs import result_folder
from likewise.files.tables import open_table
from likewise.files.tables.formats import extension
from likewise.files.tables.loading import load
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
    files = [*names.values(), history_path(Path(ASSIGNMENT)).name]
    with result_folder(out, files, inputs=[path], force=force) as draft:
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
    table = open_table(path, **settings.read)
    try:
        roles = settings.roles.resolved(table)
    except ValueError as error:
        # A name is often not found because the header was not.
        table.refuse_doubts({})
        raise error
    loaded = load(table, roles)
    if table.rows < len(parts):
        raise ValueError(f"{path} has too few rows for {len(parts)} parts: {table.rows}")
    for part in parts:
        table.writer_of(outputs[part])

    show(f"Splitting {table.rows:,} rows")
    frame, placed = loaded.frame, None
    arguments = roles.arguments(frame)
    if previous:
        placed = previous.place(table, roles.group, parts, allow_changes=settings.allow_changes)
        if placed.torn is not None:
            arguments["groups"] = arguments["groups"].mask(placed.torn)
    pins = placed.pins if placed else None
    shares = np.array(list(settings.sizes.values()))
    labels = partition(
        **arguments,
        sizes=_reachable(shares, pins).tolist(),
        stratify=frame[roles.stratify] if roles.stratify else None,
        fixed=pins,
        criterion=settings.criterion,
        folds=settings.folds is not None,
        random_state=settings.seed,
        n_jobs=settings.n_jobs,
    ).labels

    show("Writing")
    table.write_parts(labels, [outputs[part] for part in parts])
    if ledger := outputs.get("assignment"):
        files = [*outputs.values(), history_path(ledger)]
        beside = [file.name for file in files if file.parent == ledger.parent]
        record = {"input": path, "previous": previous and previous.path, "files": beside}
        history = placed.history if placed else None
        write_ledger(ledger, table, roles.group, parts, labels, settings.record() | record, history)
    if "report" not in outputs:
        return None

    show("Auditing")
    notes = [*table.source.notes, *loaded.notes(roles), *(placed.notes if placed else [])]
    if roles.group and (alone := frame[roles.group].isna().sum()):
        notes.append(f"Rows with no {roles.group!r}, each of which stands alone: {alone:,}.")
    for part, asked, got in zip(
        parts, shares, np.bincount(labels, minlength=len(parts)) / len(labels), strict=True
    ):
        if abs(got - asked) > max(0.2 * asked, 1 / len(labels)):
            notes.append(
                f"The sizes are far from those asked for: "
                f"{part} has {got:.1%} of the rows, not {asked:.1%}."
            )
            break
    overview = audited(frame, loaded.readings, roles, labels, parts, notes)
    write_split_report(outputs["report"], f"Split of {path.name}", overview)
    return overview


def _reachable(shares: Floats, pins: Ints | None) -> Floats:
    """The nearest shares that the pins allow: new rows go to the parts that are short of theirs."""
    if pins is None:
        return shares
    pinned = np.bincount(pins[pins >= 0], minlength=len(shares)) / len(pins)
    room = np.maximum(shares - pinned, 0)
    return pinned + room * np.mean(pins < 0) / (room.sum() or 1)
