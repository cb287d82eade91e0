"""Fixed edges, joined into the paths that a tour must follow."""

from collections import defaultdict
from collections.abc import Callable

from likewise.simeda.errors import InstanceError

Edge = tuple[int, int]


def fixed_paths(
    edges: list[Edge], size: int, directed: bool, name: Callable[[int], str]
) -> list[list[int]]:
    """The cities of each path in order, or an `InstanceError` if no round trip has all the edges.

    >>> fixed_paths([(4, 2), (0, 1), (3, 4)], 6, True, str)
    [[0, 1], [3, 4, 2]]
    """
    neighbours: dict[int, list[int]] = defaultdict(list)
    entered: set[int] = set()
    for a, b in dict.fromkeys(edge if directed else (min(edge), max(edge)) for edge in edges):
        if a == b:
            raise InstanceError(f"has a fixed edge from {name(a)} to itself")
        neighbours[a].append(b)
        if not directed:
            neighbours[b].append(a)
        for city in (a, b):
            if len(neighbours[city]) > 2 - directed or (directed and b in entered):
                city = b if directed and b in entered else city
                raise InstanceError(f"has more fixed edges at {name(city)} than a route can follow")
        entered.add(b)

    def is_inner(city: int) -> bool:
        return city in entered if directed else len(neighbours[city]) == 2

    paths, seen = [], set()
    # Only the cities of a ring are left when the turn of inner ones comes.
    for first in sorted(neighbours, key=is_inner):
        if first in seen:
            continue
        path = [first]
        seen.add(first)
        while onward := [city for city in neighbours[path[-1]] if city not in seen]:
            path.append(onward[0])
            seen.add(onward[0])
        if is_inner(first) and len(path) < size:
            raise InstanceError(
                f"has fixed edges that finish the route at {name(max(path))} "
                "before it has visited all cities"
            )
        paths.append(path)
    return paths
