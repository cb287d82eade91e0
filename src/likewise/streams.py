"""Random numbers inside kernels: SplitMix64 over a one-word state that the caller owns."""

import numpy as np
from numpy.typing import NDArray

from likewise.kernels import kernel

Stream = NDArray[np.uint64]


def new_stream(generator: np.random.Generator) -> Stream:
    """Draw the state of a new stream."""
    return generator.integers(2**64, size=1, dtype=np.uint64)


@kernel
def random_bits(stream: Stream) -> np.uint64:
    """Advance the stream and return 64 random bits."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return scrambled(stream[0])


@kernel
def scrambled(bits: np.uint64) -> np.uint64:
    """Bits that look unrelated to these, and to those of any other number."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def uniform(stream: Stream) -> float:
    """A float in [0, 1)."""
    return float(np.int64(random_bits(stream) >> np.uint64(11))) * 2.0**-53


@kernel
def below(stream: Stream, bound: int) -> int:
    """An integer in [0, bound)."""
    return int(uniform(stream) * bound)
