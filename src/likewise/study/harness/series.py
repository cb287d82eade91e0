"""Long series, thinned to what a plot can show."""

import numpy as np

from likewise.arrays import Ints

_POINTS = 200


def kept_points(length: int) -> Ints:
    """Evenly spaced positions in a series, with both of its ends.

    >>> kept_points(3).tolist(), len(kept_points(5000))
    ([0, 1, 2], 200)
    """
    return np.linspace(0, length - 1, min(length, _POINTS)).round().astype(int)
