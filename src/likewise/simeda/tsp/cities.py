"""A TSP instance as people hold it."""

from collections.abc import Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Cities:
    """Places to visit once each. `solve` checks them, and names the instance that is at fault.

    Parameters
    ----------
    points
        A row of one to three coordinates for each city. A frame's index, or a dict's keys, name
        the cities.
    costs
        In place of points, the cost of going from each row's city to each column's.
    metric
        "euclidean", "manhattan", "chebyshev", or "haversine" for rows of latitude and longitude in
        degrees, with lengths in km. TSPLIB's names, such as "EUC_2D", round as TSPLIB does.
    names
        One for each city. Instances and starting tours are matched by these.
    start, end
        A name, or a position where there are no names. Only an open route has an end.
    closed
        Whether the route returns to its start.
    fixed
        Pairs of cities that must follow each other. With one-way costs, in that order.

    Examples
    --------
    >>> from likewise import solve
    >>> stops = {"depot": (2, 0), "mill": (5, 0), "inn": (0, 0), "farm": (9, 0)}
    >>> result = solve("tsp", Cities(stops, start="depot", closed=False))
    >>> result.named, result.values
    ([['depot', 'inn', 'mill', 'farm']], array([11.]))
    """

    points: Any = None
    _: KW_ONLY
    costs: Any = None
    metric: str = "euclidean"
    names: Any = None
    start: Hashable = None
    end: Hashable = None
    closed: bool = True
    fixed: Iterable[tuple[Hashable, Hashable]] = ()
