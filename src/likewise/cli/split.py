"""`likewise split`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, format_filename

from likewise.cli import options
from likewise.cli.summary import summarise
from likewise.cli.terminal import failures, progress, say

_REPORT = "report.html"


def split(
    table: Annotated[
        Path,
        Argument(help="CSV, TSV or space-aligned text (also gzipped), parquet or xlsx."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the parts and the report.")],
    target: options.Target = None,
    test_size: Annotated[
        float | None, Option(metavar="SHARE", help="The test part's share.  [default: 0.25]")
    ] = None,
    val_size: Annotated[
        float | None, Option(metavar="SHARE", help="Add a validation part of this share.")
    ] = None,
    folds: Annotated[
        int | None, Option(metavar="K", help="Make K folds for cross-validation instead.")
    ] = None,
    group: options.Group = None,
    stratify: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Keep this column's values in proportion. Repeat for more."),
    ] = None,
    ignore: options.Ignore = None,
    criterion: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="balance, for a test score to trust; or ellipsoid, density or energy, for a "
            "representative subset.  [default: balance]",
        ),
    ] = None,
    previous: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Extend this earlier split: its rows stay where they are, and its sizes and "
            "column options are the defaults.",
        ),
    ] = None,
    allow_changes: Annotated[
        bool, Option("--allow-changes", help="With --previous, take edited rows as new ones.")
    ] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    force: options.Force = False,
    missing: options.Missing = None,
    text: options.Text = None,
    header: options.Header = None,
    skip: options.Skip = None,
    separator: options.Separator = None,
    decimal: options.Decimal = None,
    dates: options.Dates = None,
    encoding: options.Encoding = "utf-8",
    sheet: options.Sheet = None,
) -> None:
    """Split a table into parts that are alike.

    Writes the table's rows, as they are, to one file a part, with assignment.parquet and
    report.html. The options from --missing on are needed only when a message asks for one.

    \b
    Example:
      likewise split plant.csv --target yield --group batch --out parts
    """
    with failures(), progress() as show:
        from likewise.files.ledger import ASSIGNMENT, Previous, write_assignment
        from likewise.files.outputs import result_folder
        from likewise.files.tables import extension
        from likewise.report.split import Findings, write_split_report
        from likewise.tasks.split import part_sizes, split_file

        earlier = Previous(previous) if previous else None
        inherited = earlier.settings if earlier else {}
        sizes = options.given(test_size=test_size, val_size=val_size, folds=folds)
        sizes = sizes or inherited.get("sizes", {})
        design: dict[str, Any] = inherited.get("design", {}) | options.given(
            target=target, group=group, stratify=stratify, ignore=ignore, criterion=criterion
        )
        cells = inherited.get("cells", {}) | options.given(
            missing=missing, text=text, decimal=decimal, dates=dates
        )
        layout = options.given(
            header=header, skip=skip, separator=separator, encoding=encoding, sheet=sheet
        )

        files = {part: part + extension(table) for part in part_sizes(**sizes)}
        names = [ASSIGNMENT, _REPORT, *files.values()]
        with result_folder(out, names, inputs=[table], force=force) as draft:
            made = split_file(
                table,
                {part: draft / name for part, name in files.items()},
                **sizes,
                **design,
                seed=seed,
                read=cells | layout,
                previous=earlier,
                allow_changes=allow_changes,
                n_jobs=jobs,
                show=show,
            )
            settings: dict[str, Any] = {"input": table, "seed": seed, "previous": previous}
            settings |= {"sizes": sizes, "design": design, "cells": cells, "layout": layout}
            settings["files"] = names
            write_assignment(draft / ASSIGNMENT, made.table, list(files), made.labels, settings)

            show("Auditing")
            frame, readings = made.table.frame, made.table.readings
            findings = Findings(frame, readings, made.roles, made.labels, list(files))
            notes = made.table.notes
            if earlier:
                new = len(frame) - made.kept
                notes.append(f"{made.kept:,} rows kept their previous part, and {new:,} are new.")
            write_split_report(
                draft / _REPORT, f"Split of {format_filename(table.name)}", findings, notes
            )
    summarise(findings, notes)
    say(f"Wrote the parts, {ASSIGNMENT} and {_REPORT} to {out}")
