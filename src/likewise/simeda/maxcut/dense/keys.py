"""The layout of a key, the one integer by which the tabu search ranks a vertex's flip.

    key = (gain + jitter) · 2^index_bits + vertex − (the tabu mark, if the vertex is tabu)

The best allowed flip is then the plain maximum of the keys. Weights are scaled by `gain_room`, so
that a tabu key is below every allowed one, and still does not overflow.
"""

from likewise.kernels import kernel

JITTER = 8
"""Gains are ranked with a random amount below this added, which breaks ties."""


@kernel
def tabu_mark(key_bytes: int) -> int:
    """Half of the largest magnitude that a signed key holds."""
    return 1 << (8 * key_bytes - 2)


def gain_room(key_bytes: int, index_bits: int) -> int:
    """The magnitude that no gain with its jitter may reach: keys stay within half a tabu mark."""
    return tabu_mark(key_bytes) // 2 >> index_bits


@kernel
def new_key(gain: int, vertex: int, index_bits: int) -> int:
    """The key of a vertex that is not tabu. `gain` includes its jitter."""
    return gain << index_bits | vertex


@kernel
def gain_of(key: int, index_bits: int) -> int:
    """The gain in an allowed key, with its jitter."""
    return key >> index_bits


@kernel
def vertex_of(key: int, index_bits: int) -> int:
    """The vertex that a key belongs to."""
    return key & ((1 << index_bits) - 1)
