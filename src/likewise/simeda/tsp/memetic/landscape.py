"""What set-up learns about an instance: penalties, candidate edges and a lower bound."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats
from likewise.simeda.tsp.memetic.ascent import ascend, centred, levelled, sparse_edges
from likewise.simeda.tsp.memetic.candidates import Candidates, alpha_nearest, alpha_scale
from likewise.simeda.tsp.memetic.graph import ROUNDING, Graph, free_degrees
from likewise.simeda.tsp.memetic.one_tree import OneTree, minimum_one_tree
from likewise.simeda.tsp.memetic.sampling import walk
from likewise.streams import Stream

_CANDIDATES = 8

# The step lengths of an ascent, in units of the α scale.
_COARSE = np.geomspace(0.6, 0.1, 50)
_FINE = np.geomspace(0.3, 0.005, 100)
_WARM = np.geomspace(0.3, 0.005, 60)
_MAX_ASCENTS = 20

_FAR_FROM_TOP = 0.1
"""An ascent that raises the bound by more than this, a node and in α scales, has more to climb."""


class Landscape(NamedTuple):
    """A penalised graph with its minimum 1-tree, its candidates and their α scale."""

    graph: Graph
    tree: OneTree
    candidates: Candidates
    scale: float


def explore(
    graph: Graph,
    inherited: Floats | None,
    stream: Stream,
    should_stop: Callable[[], bool],
    *,
    ascends: bool = True,
) -> Landscape:
    """Find good penalties: from nothing, or quickly from those of a similar instance.

    Each ascent sees only the candidate edges, so its result is checked against all edges, and the
    candidates are chosen anew. Without `ascends`, inherited penalties stay as they are.
    """
    if inherited is None:
        landscape, lengths = _landscape(*_cold_start(graph, should_stop)), _COARSE
    else:
        landscape, lengths = _landscape(*_penalised(graph, inherited)), _WARM
    damping = 1.0
    for _ in range(_MAX_ASCENTS if ascends else 0):
        if should_stop():
            break
        graph, tree, candidates, scale = landscape
        tour = walk(graph, candidates, stream)
        edges = sparse_edges(graph, candidates, tour)
        change = ascend(*edges, np.full(len(tour), damping * scale), lengths)
        raised = _penalised(graph, graph.penalties + change)
        rise = _rise((graph, tree), raised) / (scale * len(tour))
        if rise < 0:
            damping /= 4
            if damping < 0.05 or rise > -1e-3:
                break
        elif not should_stop():
            landscape = _landscape(*raised)
            if rise <= _FAR_FROM_TOP and lengths is not _COARSE:
                break
            lengths = _COARSE if rise > _FAR_FROM_TOP else _FINE
    return landscape


_Penalised = tuple[Graph, OneTree]


def _cold_start(graph: Graph, should_stop: Callable[[], bool]) -> _Penalised:
    """The better of two guesses. Centring helps where cities differ much in their mean cost."""
    plain = _penalised(graph, levelled(graph))
    for guess in (centred, levelled, levelled):
        if should_stop():
            return plain
        graph = graph._replace(penalties=guess(graph))
    other = graph, minimum_one_tree(graph)
    return other if _rise(plain, other) > ROUNDING * np.abs(graph.penalties).sum() else plain


def _penalised(graph: Graph, penalties: Floats) -> _Penalised:
    graph = graph._replace(penalties=penalties)
    return graph, minimum_one_tree(graph)


def _rise(before: _Penalised, after: _Penalised) -> float:
    """How much higher the bound on the tour's length has become."""
    (old, old_tree), (new, new_tree) = before, after
    added = free_degrees(new) * (new.penalties - old.penalties)
    return new_tree.weight - old_tree.weight - added.sum()


def _landscape(graph: Graph, tree: OneTree) -> Landscape:
    others = len(graph.costs) - 1 - int(not graph.directed and graph.twins.max() >= 0)
    candidates = alpha_nearest(graph, tree, min(_CANDIDATES, others))
    return Landscape(graph, tree, candidates, alpha_scale(graph, candidates))
