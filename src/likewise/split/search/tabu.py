"""Vasquez and Janaqi's tabu search (section 3 of the paper), for any criterion."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from likewise.arrays import Ints
from likewise.split.search.moves import Pool, draw_moves, flip, is_admissible
from likewise.streams import Stream

TENURE = 8
KER_SIZE = 4
KER_MARGIN = 1.5
DIV_MOVES = 4


class Move(NamedTuple):
    """Units that change sides. The same units, moved again, are the reverse move."""

    units: tuple[int, ...]
    value: float  # The criterion after the move.
    distance: float = 1.0  # d(x_i, P) + d(x_j, P), for a criterion that has a hyperplane P.


class Objective(ABC):
    """A criterion's view of one pool: its value now, and the moves worth making."""

    value: float
    goal = 0.0  # A value at which there is no more to gain.
    patience = 20  # Iterations without progress that end a phase.
    progress = 0.01  # The share of the best value by which it must fall to count as progress.
    restarts = 2  # Phases in a row without progress that the search sits through.

    def __init__(self, pool: Pool, stream: Stream) -> None:
        self.pool, self.stream = pool, stream

    @abstractmethod
    def propose(self, thorough: bool) -> list[Move]:
        """Moves that keep the constraints, best first. `thorough` widens the neighbourhood."""

    @abstractmethod
    def update(self, units: Ints) -> None:
        """Bring `value` up to date for these units, which are about to change sides."""

    def apply(self, units: Ints) -> None:
        self.update(units)
        flip(self.pool, units)

    def go_to(self, side: Ints) -> None:
        self.apply(np.flatnonzero(side != self.pool.side))


class TabuList:
    """The iteration until which each move is forbidden."""

    def __init__(self) -> None:
        self.until: dict[frozenset[int], float] = {}
        self.freq: Counter[frozenset[int]] = Counter()

    def forbid_reversal(self, move: Move, iteration: int) -> None:
        """The tenure is longer for a move that is often made, or made close to the hyperplane."""
        key = frozenset(move.units)
        self.freq[key] += 1
        c = 1 / max(move.distance, 0.1)
        self.until[key] = iteration + TENURE * (c + self.freq[key])

    def admits(self, move: Move, iteration: int, best: float) -> bool:
        """Whether the move is not tabu, or meets the aspiration criterion."""
        aspires = move.value < best * (1 - 1e-9)
        return aspires or self.until.get(frozenset(move.units), 0) <= iteration


class State(NamedTuple):
    value: float
    side: Ints


class Ker:
    """A few partitions whose value is near the best, and which no intensification has used."""

    def __init__(self) -> None:
        self.states: list[State] = []

    def offer(self, value: float, side: Ints, best: float) -> None:
        if value <= KER_MARGIN * best and all(value != state.value for state in self.states):
            near = [state for state in self.states if state.value <= KER_MARGIN * best]
            self.states = sorted([*near, State(value, side.copy())], key=lambda s: s.value)
            del self.states[KER_SIZE:]


def diversify(objective: Objective, moved: Ints) -> None:
    """Make a few random moves within DIV: the units that have moved less than the average."""
    div = moved <= moved.mean()
    made = 0
    for padded in draw_moves(objective.pool, 16 * DIV_MOVES, objective.stream):
        move = padded[padded >= 0]
        if made < DIV_MOVES and div[move].all() and is_admissible(objective.pool, move):
            objective.apply(move)
            div[move] = False
            moved[move] += 1
            made += 1


@dataclass
class Outcome:
    trace: list[float] = field(default_factory=list)
    best_iteration: int = 0
    stop_reason: str = "converged"


def tabu_search(
    objective: Objective, max_iter: float = np.inf, deadline: float = np.inf
) -> Outcome:
    """Minimise the objective, and leave its pool at the best partition found."""
    side = objective.pool.side
    best = State(objective.value, side.copy())
    outcome = Outcome([best.value])
    tabu, ker, moved = TabuList(), Ker(), np.zeros(len(side), np.int64)
    milestone, idle, restarts, thorough = best.value, 0, 0, False

    while best.value > objective.goal:
        iteration = len(outcome.trace)
        if iteration > max_iter or time.monotonic() > deadline:
            outcome.stop_reason = "max_iter" if iteration > max_iter else "time_limit"
            break

        proposals = objective.propose(thorough)
        move = next((move for move in proposals if tabu.admits(move, iteration, best.value)), None)
        idle += 1
        if move is not None:
            units = np.array(move.units)
            objective.apply(units)
            tabu.forbid_reversal(move, iteration)
            moved[units] += 1
            outcome.trace.append(objective.value)
            if objective.value < best.value * (1 - 1e-9):
                best, outcome.best_iteration = State(objective.value, side.copy()), iteration
            if best.value < milestone * (1 - objective.progress):
                milestone, idle, restarts = best.value, 0, 0
            ker.offer(objective.value, side, best.value)

        if move is None or idle >= objective.patience:
            idle, restarts = 0, restarts + 1
            if restarts > objective.restarts:
                outcome.stop_reason = "stagnation"
                break
            thorough = restarts % 2 == 1
            if thorough:  # Intensification: from a partition in KER, visit every neighbour.
                objective.go_to(ker.states.pop(0).side if ker.states else best.side)
            else:
                diversify(objective, moved)

    objective.go_to(best.side)
    return outcome
