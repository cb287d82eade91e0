"""The paper's simulated instances: mixtures of normal distributions."""

from typing import Any

import numpy as np
import pandas as pd

from likewise.study.harness.seeds import derive_seed
from likewise.study.partition.pools import as_pool

_COMPONENTS = 4
_ROWS = 1500


def simulate(*, spec: dict[str, Any], fresh_rows: int, root_seed: int) -> dict[str, pd.DataFrame]:
    """The data set, and a pool that adds fresh rows from the same mixture."""
    generator = np.random.default_rng(derive_seed(root_seed, "mixture", spec["name"]))
    mixture = Mixture(spec["mixture"], generator)
    table = mixture.sample(_ROWS)
    pool = pd.concat([table, mixture.sample(fresh_rows)], ignore_index=True)
    return {"table": table, "pool": as_pool(pool, target="y")}


class Mixture:
    """Columns x1, x2, ... and y. Each component has its own covariance, so y is not linear in x."""

    def __init__(self, dimension: int, generator: np.random.Generator) -> None:
        self.generator = generator
        self.weights = generator.dirichlet(np.full(_COMPONENTS, 5.0))
        self.centres = generator.normal(scale=1.5, size=(_COMPONENTS, dimension))
        self.factors = generator.normal(size=(_COMPONENTS, dimension, dimension)) / dimension**0.5
        self.factors += 0.5 * np.eye(dimension)
        self.columns = [f"x{index}" for index in range(1, dimension)] + ["y"]

    def sample(self, rows: int) -> pd.DataFrame:
        component = self.generator.choice(_COMPONENTS, rows, p=self.weights)
        noise = self.generator.normal(size=(rows, len(self.columns)))
        points = self.centres[component] + np.einsum("rij,rj->ri", self.factors[component], noise)
        return pd.DataFrame(points, columns=self.columns)
