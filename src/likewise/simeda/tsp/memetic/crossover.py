"""Nagata and Kobayashi's edge assembly crossover (EAX), with selection that preserves entropy."""

import math

import numpy as np

from likewise.arrays import Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.candidates import Candidates
from likewise.simeda.tsp.memetic.child import Workspace, make_child, new_workspace, relink
from likewise.simeda.tsp.memetic.cycles import Cycles, ab_cycles
from likewise.simeda.tsp.memetic.graph import NODE, ROUNDING, Graph, link, linked, weight
from likewise.streams import Stream, uniform

_CHILDREN = 30
_PATIENCE = 3


@kernel
def evolve(
    graph: Graph, candidates: Candidates, tours: Ints, slack: float, rounds: int, stream: Stream
) -> bool:
    """Improve a population in place for up to `rounds` rounds. Returns whether it has converged.

    In a round the tours stand in a random ring, and each is crossed with its neighbour.
    """
    members, size = tours.shape
    links, ring = np.empty((members, size, 2), NODE), np.empty(members, NODE)
    workspace = new_workspace(size)
    for member in range(members):
        link(tours[member], links[member])
    fruitless = 0
    for _ in range(rounds):
        for member in range(members):
            other = int(uniform(stream) * (member + 1))
            ring[member] = ring[other]
            ring[other] = member
        fruitless += 1
        for index in range(members):
            mother = ring[index]
            cycles = ab_cycles(links[mother], links[ring[index - 1]], stream)
            if _breed(graph, candidates, tours[mother], links, mother, cycles, slack, workspace):
                fruitless = 0
        if fruitless == _PATIENCE:
            return True
    return False


@kernel(_nrt=False)
def _breed(
    graph: Graph,
    candidates: Candidates,
    tour: Ints,
    population: Ints,
    mother: int,
    cycles: Cycles,
    slack: float,
    workspace: Workspace,
) -> bool:
    """Replace the mother by her child of most merit, if any is lighter."""
    nodes, starts = cycles
    links, changes = population[mother], workspace.changes
    if len(starts) == 1:
        return False
    for place in range(len(tour)):
        workspace.places[tour[place]] = place
    best, chosen, children = 0.0, nodes[:0], 0
    for index in range(len(starts) - 1):
        cycle = nodes[starts[index] : starts[index + 1]]
        changed = make_child(graph, candidates, tour, links, cycle, slack, workspace)
        merit = _merit(graph, population, changes[:changed])
        if merit > best:
            best, chosen = merit, cycle
        children += changed > 0
        if children == _CHILDREN:
            break
    if best == 0:
        return False
    for change in range(make_child(graph, candidates, tour, links, chosen, slack, workspace)):
        relink(links, changes[change, 0], changes[change, 1], changes[change, 2])
    previous, node = links[0, 0], 0
    for place in range(len(tour)):
        tour[place] = node
        previous, node = node, links[node, 0] + links[node, 1] - previous
    return True


@kernel(_nrt=False)
def _merit(graph: Graph, population: Ints, changes: Ints) -> float:
    """A child's gain for each unit of entropy that the population's edges lose; 0 without gain."""
    gain = magnitude = 0.0
    for change in range(len(changes)):
        old = weight(graph, changes[change, 0], changes[change, 1])
        new = weight(graph, changes[change, 0], changes[change, 2])
        gain += old - new
        magnitude += abs(old) + abs(new)
    if gain <= ROUNDING * magnitude:
        return 0.0
    loss = 0.0
    for change in range(len(changes)):
        for column in range(1, 3):
            a, b = changes[change, 0], changes[change, column]
            if a < b:
                users = 0
                for member in range(len(population)):
                    users += linked(population[member], a, b)
                after = users + (1 if column == 2 else -1)
                loss += after * math.log(max(after, 1)) - users * math.log(max(users, 1))
    return gain / max(loss, 1e-9)
