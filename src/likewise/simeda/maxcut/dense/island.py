"""The memetic island for a dense graph: elite cuts, crossed and improved by tabu search."""

from typing import Any

import numpy as np

from likewise.arrays import Array, Bools, Ints
from likewise.kernels import kernel
from likewise.simeda.family import Setup
from likewise.simeda.maxcut.dense.graph import RoundedGraph
from likewise.simeda.maxcut.dense.tabu import Walk, advance, new_walk, start
from likewise.simeda.maxcut.island import CutIsland, Migrants, persistence
from likewise.streams import Stream, below, random_bits

_ELITES = 14
_EMIGRANTS = 6
_SEARCHES = 8
"""Tabu searches in a generation."""
_FOLLOW_UPS = 2
"""How many of them go on from the most promising migrants."""
_MOVES_A_VERTEX = 5
_MUTATION = 0.1
"""The share of a child's vertices that are flipped at random."""
_KINSHIP = 0.2
"""Cuts that differ in less than this share of the vertices compete for one place in the elite."""
_PATIENCE = 6
"""The island is done after this many generations without a better cut."""
_BYTES_A_CALL = 2**29
"""Weights read between two looks at the clock: some hundredths of a second."""
_VACANT = -(2**62)

Elite = tuple[Array, Ints, Bools]
"""The cuts, their scores, and which are migrants that no full search has started from."""


class DenseIsland(CutIsland):
    """A small, diverse elite. When it is stuck, it is replaced and the tabu tenure changes."""

    def __init__(self, weights: Any, graph: RoundedGraph, setup: Setup) -> None:
        super().__init__(weights, setup)
        self._graph = graph
        self._walk = new_walk(graph)
        self._elites = np.zeros((_ELITES, graph.size), np.int8)
        self._scores = np.full(_ELITES, _VACANT)
        self._unexplored = np.zeros(_ELITES, bool)
        self._best_score = _VACANT
        self._patience = _PATIENCE * persistence(setup, 1e7 / graph.size**2)
        self._idle = self._stuck = self._restarts = 0
        self.step()

    def step(self) -> None:
        if self._stuck >= _PATIENCE * (3 + self._restarts // 3):
            self._scores[:], self._unexplored[:] = _VACANT, False
            self._restarts += 1
        before = self._scores.max()
        self._search()
        leader = self._scores.argmax()
        self._stuck = 0 if self._scores[leader] > before else self._stuck + 1
        self._idle += 1
        if self._scores[leader] > self._best_score:
            self._best_score, self._idle = self._scores[leader], 0
            self._offer(self._elites[leader])
        self.done = self._idle >= self._patience

    def emigrants(self) -> Migrants:
        """The best elites. A neighbour's optimum often lies in one of the lesser valleys."""
        ranking = (-self._scores).argsort(kind="stable")[:_EMIGRANTS]
        return Migrants(self._elites[ranking[self._scores[ranking] != _VACANT]])

    def _search(self) -> None:
        graph, size = self._graph, self._graph.size
        # Random weights do best with a short tenure, and many ties call for a longer one.
        tenure = max(1, min((size // 200 + 2) << self._restarts % 3, size // 6))
        moves = _MOVES_A_VERTEX * size
        elite = (self._elites, self._scores, self._unexplored)
        if self._arrivals:
            arrivals, self._arrivals = np.array(self._arrivals), []
            self.evaluations += _repair(graph, self._walk, elite, arrivals, self._stream)
        at_once = max(1, _BYTES_A_CALL // (_MOVES_A_VERTEX * graph.rows.nbytes))
        for first in range(0, _SEARCHES, at_once):
            if first and self._should_stop():
                break
            turns = (first, min(first + at_once, _SEARCHES))
            _breed(graph, self._walk, elite, turns, moves, tenure, self._stream)
            self.evaluations += moves * (turns[1] - first)


@kernel
def _repair(graph: RoundedGraph, walk: Walk, elite: Elite, arrivals: Array, stream: Stream) -> int:
    """Take each arrival to a nearby peak and let it compete. Return the number of moves."""
    # The shortest tenure makes this little more than a climb.
    moves, tenure = graph.size // 2, 1
    for index in range(len(arrivals)):
        for j in range(graph.size):
            walk.cut[j] = arrivals[index, j]
        start(graph, walk, tenure, stream)
        raw = walk.state[0]["score"]
        advance(graph, walk, moves, stream)
        # A random cut scores about 0. One that is little better comes from an unrelated graph.
        if raw < walk.state[0]["best"] // 2:
            return (index + 1) * moves
        _admit(elite, walk.cut, walk.state[0]["best"], np.bool_(True))
    return len(arrivals) * moves


@kernel
def _breed(
    graph: RoundedGraph,
    walk: Walk,
    elite: Elite,
    turns: tuple[int, int],
    moves: int,
    tenure: int,
    stream: Stream,
) -> None:
    """Search from the best unexplored migrants, one random cut, and children of the elites."""
    cuts, scores, unexplored = elite
    cut = walk.cut
    for turn in range(turns[0], turns[1]):
        lead = -1
        for rival in range(len(cuts)):
            if unexplored[rival] and (lead < 0 or scores[rival] > scores[lead]):
                lead = rival
        if turn < _FOLLOW_UPS and lead >= 0:
            unexplored[lead] = False
            for j in range(len(cut)):
                cut[j] = cuts[lead, j]
        elif turn == _FOLLOW_UPS or scores[_weakest(scores)] == _VACANT:
            for j in range(len(cut)):
                cut[j] = np.int64(random_bits(stream)) & 1
        else:
            mother = below(stream, len(cuts))
            father = (mother + 1 + below(stream, len(cuts) - 1)) % len(cuts)
            _cross(cuts[mother], cuts[father], cut, stream)
        start(graph, walk, tenure, stream)
        advance(graph, walk, moves, stream)
        _admit(elite, cut, walk.state[0]["best"], np.bool_(False))


@kernel
def _cross(mother: Array, father: Array, child: Array, stream: Stream) -> None:
    """Uniform crossover with the father or his complement, whichever is nearer; then mutation."""
    size = len(child)
    mirrored = 2 * _differences(mother, father) > size
    for j in range(size):
        from_mother = np.int64(random_bits(stream)) & 1
        child[j] = (mother[j] & from_mother) | ((father[j] ^ mirrored) & ~from_mother)
    for _ in range(int(_MUTATION * size)):
        child[below(stream, size)] ^= 1


@kernel
def _admit(elite: Elite, cut: Array, score: int, is_migrant: np.bool_) -> None:
    """A tournament with the cut's nearest kin among the elites, or else with the weakest."""
    cuts, scores, unexplored = elite
    size = len(cut)
    rival, nearest = _weakest(scores), int(_KINSHIP * size) + 1
    for place in range(len(cuts)):
        differences = _differences(cut, cuts[place])
        distance = min(differences, size - differences)
        if distance < nearest and scores[place] != _VACANT:
            rival, nearest = place, distance
    if score > scores[rival]:
        scores[rival], unexplored[rival] = score, is_migrant
        for j in range(size):
            cuts[rival, j] = cut[j]


@kernel
def _weakest(scores: Ints) -> int:
    weakest = 0
    for elite in range(len(scores)):
        if scores[elite] < scores[weakest]:
            weakest = elite
    return weakest


@kernel
def _differences(cut: Array, other: Array) -> int:
    count = 0
    for j in range(len(cut)):
        count += cut[j] ^ other[j]
    return count
