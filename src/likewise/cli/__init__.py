"""The command line. A command imports the library when it runs, so that --help is quick."""

import atexit
import gc
from typing import Annotated

import typer

from likewise import __version__
from likewise.cli import audit, run, solve, split
from likewise.cli.options import Command

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (split.split, audit.audit, solve.solve):
    app.command(cls=Command, no_args_is_help=True)(_command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run.run)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"likewise {__version__}")
        raise typer.Exit


@app.callback()
def _likewise(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Split a table into parts that are alike, or solve alike routes, cuts or QUBOs together."""


def main() -> None:
    # Importing pandas and numba makes a million objects that stay. By default the collector would
    # walk them over and over, and twice more at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    app(prog_name="likewise")
