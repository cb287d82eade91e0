"""Migration strategies: which island each island takes migrants from."""

from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.simeda.similarity import Kinship

Strategy = Callable[[Kinship, np.random.Generator], Iterator[Ints]]
"""From the instances' similarity, yields every island's source, one generation after another."""


def nearest(kinship: Kinship, generator: np.random.Generator) -> Iterator[Ints]:
    """The most similar instance."""
    return cycle([_ranked(kinship.similarity, generator)[:, -1]])


def rank(kinship: Kinship, generator: np.random.Generator) -> Iterator[Ints]:
    """A roulette wheel weighted by rank: 1 for the least similar instance, 2 for the next."""
    ranked = _ranked(kinship.similarity, generator)
    count = len(ranked)
    wheel = np.arange(1, count).cumsum()
    while True:
        spins = generator.integers(wheel[-1], size=count)
        yield ranked[np.arange(count), wheel.searchsorted(spins, side="right")]


def uniform(kinship: Kinship, generator: np.random.Generator) -> Iterator[Ints]:
    """Any other instance, with equal probability."""
    count = len(kinship.similarity)
    while True:
        yield (np.arange(count) + generator.integers(1, count, size=count)) % count


def tree(kinship: Kinship, generator: np.random.Generator) -> Iterator[Ints]:
    """Each neighbour in the spanning tree in turn. Unlike `nearest`, it joins the whole family."""
    turns = [cycle(neighbours) for neighbours in kinship.tree]
    return map(np.array, zip(*turns, strict=True))


STRATEGIES: dict[str, Strategy | None] = {
    "none": None,
    "nearest": nearest,
    "rank": rank,
    "uniform": uniform,
    "tree": tree,
    # The islands send their models instead of specimens.
    "model": nearest,
}


def _ranked(similarity: Floats, generator: np.random.Generator) -> Ints:
    """For each island the others, least similar first. Chance breaks ties."""
    others = ~np.eye(len(similarity), dtype=bool)
    return np.lexsort((generator.random(similarity.shape), similarity, others))[:, 1:]
