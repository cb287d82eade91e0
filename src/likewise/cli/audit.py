"""`likewise audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from likewise.cli import options
from likewise.cli.summary import summarise
from likewise.cli.terminal import failures, progress, say


def audit(
    train: Annotated[Path, Argument(help="The training table, in any format that split reads.")],
    test: Annotated[Path, Argument(help="The test table.")],
    target: options.Target = None,
    group: options.Group = None,
    ignore: options.Ignore = None,
    out: Annotated[Path | None, Option(metavar="FILE.html", help="Write a report too.")] = None,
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
    """Check how alike two tables are, and look for leakage.

    The options from --missing on apply to both tables, and are needed only when a message asks
    for one.

    \b
    Example:
      likewise audit train.csv test.csv --target yield --out audit.html
    """
    read = options.given(missing=missing, text=text, decimal=decimal, dates=dates)
    read |= options.given(
        header=header, skip=skip, separator=separator, encoding=encoding, sheet=sheet
    )
    with failures(), progress() as show:
        from likewise.tasks.audit import audit_files

        overview = audit_files(
            train,
            test,
            out,
            target=target,
            group=group,
            ignore=ignore or (),
            read=read,
            force=force,
            show=show,
        )
    summarise(overview)
    if out:
        say(f"Wrote {out}")
