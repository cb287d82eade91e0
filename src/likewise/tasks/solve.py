"""From users' instance files to a folder of solutions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from likewise.files.graphs.family import read_instances
from likewise.files.graphs.instance import Instance
from likewise.files.graphs.routes import write_routes
from likewise.files.graphs.solutions import read_starts, write_solutions
from likewise.files.graphs.stops import StopColumns
from likewise.files.graphs.tsplib import write_tour
from likewise.files.outputs import result_folder
from likewise.report.solve import write_solve_report
from likewise.simeda.errors import InstanceError
from likewise.simeda.problems import PROBLEMS
from likewise.simeda.result import Interrupted, Progress, Result
from likewise.simeda.solve import solve
from likewise.simeda.tsp.itinerary import Itinerary
from likewise.tasks.instances import Ends, for_solver

SOLUTIONS, ROUTES, REPORT = "solutions.parquet", "routes.csv", "report.html"


@dataclass(frozen=True)
class SolvedFiles:
    family: list[Instance]
    result: Result
    written: list[str]


def solve_files(
    problem: str,
    files: Sequence[Path],
    out: Path,
    *,
    columns: StopColumns | None = None,
    ends: Ends | None = None,
    time_limit: float | None = None,
    target: float | None = None,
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
    kind, ends = PROBLEMS[problem], ends or Ends()
    if ends != Ends() and not kind.has_tours:
        raise ValueError(f"{kind.title} has no routes to start, end or leave open")
    family = read_instances(kind.notation, files, columns)
    instances = [for_solver(kind, instance, ends) for instance in family]
    starts = read_starts(initial, family, has_tours=kind.has_tours) if initial else None
    numbered = [kind.has_tours and instance.rows is None for instance in family]
    tours = {f"{one.name}.tour": index for index, one in enumerate(family) if numbered[index]}
    has_routes = kind.has_tours and (ends != Ends() or any(one.names for one in family))
    names = [SOLUTIONS, *[ROUTES] * has_routes, REPORT, *tours]
    with result_folder(out, names, inputs=files, force=force) as draft:
        show("Setting up")
        settings: Any = {"time_limit": time_limit, "target": target, "random_state": seed}
        try:
            result = solve(
                problem, instances, initial=starts, progress=searching, n_jobs=n_jobs, **settings
            )
        except Interrupted as stop:
            result = stop.result
        except InstanceError as error:
            raise ValueError(error.worded(lambda index: repr(family[index].name))) from error
        show("Writing")
        record = {
            "problem": problem,
            "inputs": files,
            **asdict(ends),
            "initial": initial,
            "time_limit": time_limit,
            "target": target,
            "seed": seed,
            "stop_reason": result.stop_reason,
            "bounds": [bound if math.isfinite(bound) else None for bound in result.bounds.tolist()],
            "files": names,
        }
        write_solutions(draft / SOLUTIONS, family, result.solutions, result.values, record)
        for name, index in tours.items():
            write_tour(draft / name, result.solutions[index], result.values[index])
        if has_routes:
            pairs = zip(instances, result.solutions, strict=True)
            legs = [Itinerary(cities).legs(route) for cities, route in pairs]
            write_routes(draft / ROUTES, family, result.solutions, legs)
        write_solve_report(draft / REPORT, kind, family, result, closed=ends.closed)
    return SolvedFiles(family, result, names)
