"""`likewise audit`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, format_filename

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
    with failures(), progress() as show:
        from likewise.files.names import quoted
        from likewise.files.outputs import result_folder
        from likewise.files.tables.pairs import read_pair
        from likewise.files.tables.roles import Roles
        from likewise.report.split import Findings, write_split_report

        if out and out.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"--out must name an .html file, not {out}")
        read = options.given(missing=missing, text=text, decimal=decimal, dates=dates)
        read |= options.given(
            header=header, skip=skip, separator=separator, encoding=encoding, sheet=sheet
        )
        with (
            result_folder(out.parent, [out.name], inputs=[train, test], force=force)
            if out
            else nullcontext(Path())
        ) as draft:
            show("Reading")
            pair = read_pair(train, test, Roles(target, group, ignore=ignore or ()), **read)
            notes = [f"Left out, as only one table has them: {quoted(pair.unshared)}."]
            notes = notes if pair.unshared else []
            show("Auditing")
            findings = Findings(
                pair.frame, pair.readings, pair.roles, pair.labels, ["train", "test"]
            )
            if out:
                title = format_filename(f"Audit of {train.name} and {test.name}")
                write_split_report(draft / out.name, title, findings, notes)
    summarise(findings, notes)
    if out:
        say(f"Wrote {out}")
