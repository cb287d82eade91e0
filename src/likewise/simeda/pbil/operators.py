"""The paper's three operators: the migrants' tournament, the model's update and its mutation."""

import math

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.kernels import kernel
from likewise.streams import Stream, below, uniform


@kernel
def tournament(fitness: Floats, incoming: Floats) -> Ints:
    """Each migrant in turn meets the weakest specimen, and replaces it if it is fitter.

    Updates `fitness`, and returns the migrant that now holds each place, or -1.
    """
    places = np.empty(len(fitness), np.int64)
    for place in range(len(fitness)):
        places[place] = -1
    for migrant in range(len(incoming)):
        weakest = 0
        for place in range(len(fitness)):
            if fitness[place] < fitness[weakest]:
                weakest = place
        if incoming[migrant] > fitness[weakest]:
            fitness[weakest] = incoming[migrant]
            places[weakest] = migrant
    return places


@kernel
def learn(model: Floats, best: Bools, worst: Bools, positive: float, negative: float) -> None:
    """Move the model towards `best`: by η+, and by η+ + η− where `worst` differs from it."""
    for i in range(len(model)):
        rate = positive if best[i] == worst[i] else positive + negative
        model[i] = model[i] * (1 - rate) + best[i] * rate


@kernel
def mutate(model: Floats, mutable: Bools, probability: float, shift: float, stream: Stream) -> None:
    """With `probability`, shift each mutable entry towards a random one of 0 and 1."""
    if probability == 0:
        return
    # The gaps between mutations are geometric, which saves a draw for every entry.
    scale = 1 / math.log1p(-probability)
    place = -1.0
    while True:
        place += 1 + np.floor(math.log(1 - uniform(stream)) * scale)
        if place >= len(model):
            return
        i = int(place)
        if mutable[i]:
            model[i] = model[i] * (1 - shift) + below(stream, 2) * shift
