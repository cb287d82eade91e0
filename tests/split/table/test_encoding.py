import numpy as np
import pandas as pd
import pytest

from likewise.split.table.columns import read_features
from likewise.split.table.encoding import Encoder

generator = np.random.default_rng(0)


@pytest.fixture
def encoder():
    numbers = np.where(generator.random(500) < 0.1, np.nan, generator.normal(size=500))
    levels = {f"of {n}": generator.integers(n, size=500).astype(str) for n in (50, 3, 20)}
    return Encoder(read_features(pd.DataFrame({**levels, "number": numbers})), 500)


@pytest.mark.parametrize("rows", [slice(100, 300), np.array([7, 3, 499])])
def test_projecting_equals_multiplying_the_encoded_rows(encoder, rows):
    matrix = generator.normal(size=(encoder.width, 4))
    np.testing.assert_allclose(encoder.project(rows, matrix), encoder(rows) @ matrix, atol=1e-12)


def test_sums_by_key_equal_those_of_the_encoded_rows(encoder):
    keys = generator.integers(3, size=500)
    expected = (keys == np.arange(4)[:, None]) @ encoder(slice(None))
    found = np.hstack([code.sums(keys, 4) for code in encoder.codes])
    np.testing.assert_allclose(found, expected, atol=1e-9)
