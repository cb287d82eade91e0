"""From users' instance files to a folder of solutions, for `likewise solve` and the study."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likewise.files.graphs.instances import Instance, read_instances
from likewise.files.graphs.solutions import read_starts, write_solutions
from likewise.files.graphs.tsplib import write_tour
from likewise.files.outputs import result_folder
from likewise.report.solve import write_solve_report
from likewise.simeda.errors import InstanceError
from likewise.simeda.problems import PROBLEMS
from likewise.simeda.result import Interrupted, Progress, Result
from likewise.simeda.solve import solve

SOLUTIONS, REPORT = "solutions.parquet", "report.html"


@dataclass(frozen=True)
class SolvedFiles:
    family: list[Instance]
    result: Result


def solve_files(
    problem: str,
    files: Sequence[Path],
    out: Path,
    *,
    time_limit: float | None = None,
    initial: Path | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    force: bool = False,
    show: Callable[..., object] = lambda stage, fraction=None: None,
) -> SolvedFiles:
    """Solve the instances in `files` together, and write the solutions and a report to `out`.

    `show` is told of each stage. Ctrl-C ends the search, and the best so far is written.
    """

    def searching(state: Progress) -> None:
        mean = state.values.mean()
        show(f"Generation {state.generation:,}, mean value {mean:,.8g}", state.fraction)

    show("Reading")
    kind = PROBLEMS[problem]
    family = read_instances(kind.notation, files)
    starts = read_starts(initial, family) if initial else None
    tours = [f"{instance.name}.tour" for instance in family] if kind.has_tours else []
    names = [SOLUTIONS, REPORT, *tours]
    with result_folder(out, names, inputs=files, force=force) as draft:
        show("Setting up")
        settings = {"time_limit": time_limit, "random_state": seed, "n_jobs": n_jobs}
        result = _best(problem, family, initial=starts, progress=searching, **settings)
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
        write_solutions(draft / SOLUTIONS, family, result.solutions, result.values, record)
        for name, tour, length in zip(tours, result.solutions, result.values, strict=False):
            write_tour(draft / name, tour, length)
        write_solve_report(draft / REPORT, kind, family, result)
    return SolvedFiles(family, result)


def _best(problem: str, family: list[Instance], **arguments: Any) -> Result:
    try:
        return solve(problem, [instance.matrix for instance in family], **arguments)
    except Interrupted as stop:
        return stop.result
    except InstanceError as error:
        raise ValueError(error.worded(lambda index: repr(family[index].name))) from error
