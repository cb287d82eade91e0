"""`likewise solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from likewise.cli import options
from likewise.cli.terminal import aligned, failures, progress, say
from likewise.simeda.problems import PROBLEMS, BuiltIn

if TYPE_CHECKING:
    from likewise.tasks.solve import SolvedFiles

    ProblemName = str
else:
    ProblemName = Literal[tuple(PROBLEMS)]

_LISTED = 30
_INTERRUPTED = 130


def solve(
    problem: Annotated[ProblemName, Argument(help="The problem to solve.")],
    files: Annotated[
        list[Path],
        Argument(help="TSPLIB files, Gset or Biq Mac edge lists, or .npy or .csv matrices."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the solutions and report.")],
    time_limit: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Search this long. Without it, the search stops by itself."),
    ] = None,
    initial: Annotated[
        Path | None,
        Option(metavar="FILE", help="Start from a .tour file or an earlier solutions.parquet."),
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    force: options.Force = False,
) -> None:
    """Solve alike TSP or Max-Cut instances together.

    The instances must be of one size. Ctrl-C ends the search and keeps the best so far.

    \b
    Example:
      likewise solve tsp monday.tsp tuesday.tsp --out rounds
    """
    with failures(), progress() as show:
        from likewise.tasks.solve import REPORT, SOLUTIONS, solve_files

        solved = solve_files(
            problem,
            files,
            out,
            time_limit=time_limit,
            initial=initial,
            seed=seed,
            n_jobs=jobs,
            force=force,
            show=show,
        )
    kind = PROBLEMS[problem]
    _summarise(kind, solved)
    say(f"Wrote {'the .tour files, ' * kind.has_tours}{SOLUTIONS} and {REPORT} to {out}")
    if solved.result.stop_reason == "interrupted":
        raise Exit(_INTERRUPTED)


def _summarise(kind: BuiltIn, solved: "SolvedFiles") -> None:
    from likewise.report.solve import verdict

    family, result = solved.family, solved.result
    rows = [
        (instance.name, f"{value:,.12g}")
        for instance, value in zip(family[:_LISTED], result.values, strict=False)
    ]
    if len(family) > _LISTED:
        rows.append((f"and {len(family) - _LISTED:,} more", ""))
    say(verdict(kind, result), "", *aligned([("instance", kind.objective), *rows]), "")
