"""An error bar for a test score that counts units, and credits what was balanced.

A test score strays from the true error for two reasons. The table is a sample, which no split can
help. And the test part is a sample of the table, but only in what the balanced terms leave
unexplained.
"""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints

_PENALTIES = np.geomspace(1e-3, 1e2, 11)
_FEWEST_TO_REGRESS = 10


class Balanced(NamedTuple):
    """The terms that a search evened out, centred on the whole table."""

    units: Ints  # Some units, in rising order,
    vectors: Floats  # and each one's sum of terms.
    gaps: Floats  # By part: the mean of the terms over its rows, which the search left.


def score_interval(
    losses: Floats, units: Ints, share: float, level: float, balanced: Balanced | None, part: int
) -> tuple[float, float]:
    """`losses` and `units` are by row of a part that holds this `share` of the table."""
    from scipy.special import stdtrit

    names, codes = np.unique(units, return_inverse=True)
    count, mean = len(names), losses.mean()
    if count < 2:
        raise ValueError("an interval needs two or more units in the part, and it has only one")
    rows = np.bincount(codes)
    # Scaled so that the score's error is the mean of these. A large unit draws the mean to itself.
    deviations = np.bincount(codes, losses - mean) / rows.mean() / np.sqrt(1 - rows / rows.sum())
    spread = float(np.mean(deviations**2))
    if spread == 0:
        return _when_all_agree(mean, count, level)
    # What the whole table's losses would be like, as far as the terms foretell them.
    foretold, unexplained, centre = deviations, spread, mean
    if balanced and (known := np.isin(names, balanced.units)).sum() >= _FEWEST_TO_REGRESS:
        vectors = balanced.vectors.astype(float) / rows.mean()
        own = vectors[np.searchsorted(balanced.units, names[known])]
        slopes, residuals = _ridge(own, deviations[known])
        # Where only some of the part's units are known, the others may hold wilder losses.
        unknown = max(0.0, spread - float(np.mean(deviations[known] ** 2)))
        unexplained = min(spread, float(np.mean(residuals**2)) + unknown)
        foretold = vectors @ slopes - np.mean(vectors @ slopes)
        centre = mean - float(slopes @ balanced.gaps[part])
        spread = float(np.mean(foretold**2)) + unexplained
    error = np.sqrt((share * spread + (1 - share) * unexplained) / count)

    quantile = stdtrit(count - 1, (1 + level) / 2)
    # A sample that misses the rare large losses has a low mean and a low spread at once. Johnson's
    # correction stretches the interval towards the long tail, by as much as the skew calls for.
    skew = np.mean(deviations**3) / np.mean(deviations**2) ** 1.5
    shift = np.clip(
        skew * (2 * quantile**2 + 1) / (6 * np.sqrt(count)), -quantile / 2, quantile / 2
    )
    low = min(mean, centre + error * (min(shift, shift / 2) - quantile))
    high = max(mean, centre + error * (max(shift, shift / 2) + quantile))
    return float(max(low, 0) if losses.min() >= 0 else low), float(high)


def _when_all_agree(loss: float, count: int, level: float) -> tuple[float, float]:
    """No errors, or nothing but errors, still leave room for some: the exact binomial bound."""
    room = 1 - ((1 - level) / 2) ** (1 / count) if loss in (0, 1) else 0
    return float(loss - room * loss), float(loss + room * (1 - loss))


def _ridge(vectors: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The slopes, and each value's residual had it been left out, at the best of some penalties."""
    left, lengths, right = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    centred, fits = values - values.mean(), []
    for penalty in _PENALTIES * (np.mean(lengths**2) or 1):
        shrinkage = lengths**2 / (lengths**2 + penalty)
        leverages = left**2 @ shrinkage + 1 / len(values)
        residuals = (centred - left @ (shrinkage * (centred @ left))) / (1 - leverages)
        fits.append((lengths / (lengths**2 + penalty) * (centred @ left) @ right, residuals))
    return min(fits, key=lambda fit: fit[1] @ fit[1])
