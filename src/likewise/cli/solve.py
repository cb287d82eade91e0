"""`likewise solve`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option

from likewise.cli import options
from likewise.cli.terminal import aligned, failures, progress, say

if TYPE_CHECKING:
    from likewise.files.graphs import Instance
    from likewise.simeda.result import Progress, Result

_SOLUTIONS, _REPORT = "solutions.parquet", "report.html"
_LISTED = 30
_INTERRUPTED = 130


def solve(
    problem: Annotated[Literal["tsp", "maxcut"], Argument(help="The problem to solve.")],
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
        from likewise.files.graphs import read_instances, write_tour
        from likewise.files.outputs import result_folder
        from likewise.files.solutions import read_starts, write_solutions
        from likewise.report.solve import write_solve_report

        def searching(state: "Progress") -> None:
            mean = state.values.mean()
            show(f"Generation {state.generation:,}, mean value {mean:,.8g}", state.fraction)

        show("Reading")
        family = read_instances(problem, files)
        starts = read_starts(initial, family) if initial else None
        tours = [f"{instance.name}.tour" for instance in family] if problem == "tsp" else []
        names = [_SOLUTIONS, _REPORT, *tours]
        with result_folder(out, names, inputs=files, force=force) as draft:
            show("Setting up")
            settings = {"time_limit": time_limit, "random_state": seed}
            result = _best(
                problem, family, initial=starts, progress=searching, n_jobs=jobs, **settings
            )
            show("Writing")
            record = {
                "problem": problem,
                "inputs": files,
                "initial": initial,
                "time_limit": time_limit,
                "seed": seed,
                "stop_reason": result.stop_reason,
                "files": names,
            }
            write_solutions(draft / _SOLUTIONS, family, result.solutions, result.values, record)
            for name, tour, length in zip(tours, result.solutions, result.values, strict=False):
                write_tour(draft / name, tour, length)
            write_solve_report(draft / _REPORT, problem, family, result)
    _summarise(problem, family, result)
    say(f"Wrote {'the .tour files, ' if tours else ''}{_SOLUTIONS} and {_REPORT} to {out}")
    if result.stop_reason == "interrupted":
        raise Exit(_INTERRUPTED)


def _best(problem: str, family: list["Instance"], **arguments: Any) -> "Result":
    from likewise.simeda.result import Interrupted
    from likewise.simeda.solve import solve

    def named(position: re.Match[str]) -> str:
        return f"instance {family[int(position[1])].name!r}"

    try:
        return solve(problem, [instance.matrix for instance in family], **arguments)
    except Interrupted as stop:
        return stop.result
    except ValueError as error:
        raise ValueError(re.sub(r"instance (\d+)", named, str(error))) from error


def _summarise(problem: str, family: list["Instance"], result: "Result") -> None:
    from likewise.report.solve import OBJECTIVES, verdict

    rows = [
        (instance.name, f"{value:,.12g}")
        for instance, value in zip(family[:_LISTED], result.values, strict=False)
    ]
    if len(family) > _LISTED:
        rows.append((f"and {len(family) - _LISTED:,} more", ""))
    say(verdict(problem, result), "", *aligned([("instance", OBJECTIVES[problem]), *rows]), "")
