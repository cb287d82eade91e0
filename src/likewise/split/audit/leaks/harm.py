"""How much related rows flatter the score of one particular split."""

import numpy as np

from likewise.split.audit.parts import Parts
from likewise.split.related.evidence import Relation

LEAST_SHARE = 0.01
"""A leak that touches less of a part cannot move its score."""
_FEWEST_ROWS = 60  # With fewer, the pilots' figure is noise.


def harm(relation: Relation, parts: Parts) -> float | None:
    """The relation's optimism, scaled from a random split to the rows that cross in this one."""
    if relation.optimism is None or len(parts.labels) < _FEWEST_ROWS:
        return None
    mates = np.bincount(relation.units)[relation.units] - 1
    # The pilots held out a quarter of the rows.
    at_random = np.mean(1 - 0.25**mates)
    here = parts.worst_share(parts.crossing(relation.units))
    return float(min(relation.optimism * here / at_random, here, 0.99))
