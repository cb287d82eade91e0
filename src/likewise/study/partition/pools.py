"""A pool holds a data set's rows under fixed column names. Each seed draws its sample from it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.split.search.chance import cut_shuffled
from likewise.study.harness.seeds import derive_seed

# Fewer fresh rows than this would say less about a model than the test part does.
_FEWEST_FRESH_ROWS = 400


def as_pool(table: pd.DataFrame, target: str | None, group: str | None = None) -> pd.DataFrame:
    """Name the columns x0, x1, ..., y and group, and leave out rows that have no target."""
    roles = {name: role for name, role in [(target, "y"), (group, "group")] if name is not None}
    features = [name for name in table.columns if name not in roles]
    pool = table.rename(columns=roles | {name: f"x{index}" for index, name in enumerate(features)})
    if group is not None:
        # As in `partition`, a row with no group is a group of its own.
        codes = pd.factorize(pool["group"])[0]
        pool["group"] = np.where(codes < 0, len(pool) + np.arange(len(pool)), codes)
    return pool if target is None else pool.dropna(subset="y")


def features(pool: pd.DataFrame) -> pd.DataFrame:
    return pool.drop(columns=["y", "group"], errors="ignore")


def units(pool: pd.DataFrame) -> Ints:
    """Number what moves as one: the groups, or else the rows."""
    return pd.factorize(pool["group"])[0] if "group" in pool else np.arange(len(pool))


@dataclass(frozen=True)
class Sampling:
    """How a seed's rows are drawn. All methods split the same draw, which pairs their results."""

    root_seed: int
    sample_rows: int
    fresh_rows: int

    def draw(self, pool: pd.DataFrame, dataset: str, seed: int) -> tuple[Ints, Ints]:
        """The rows to split, and fresh rows that share no group with them."""
        generator = np.random.default_rng(derive_seed(self.root_seed, "draw", dataset, seed))
        unit = units(pool)
        spare = max(0, min(self.fresh_rows, len(pool) - self.sample_rows))
        sizes = np.array([spare, len(pool) - spare])
        is_fresh = cut_shuffled(np.bincount(unit), sizes, generator)[unit] == 0
        if min(spare, is_fresh.sum()) < _FEWEST_FRESH_ROWS:
            is_fresh[:] = False
        sample = generator.permutation(np.flatnonzero(~is_fresh))[: self.sample_rows]
        return np.sort(sample), np.flatnonzero(is_fresh)
