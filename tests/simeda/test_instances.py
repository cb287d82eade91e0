import numpy as np
import pytest

from likewise import similar_instances


def test_each_instance_redraws_five_percent_of_the_one_before():
    family = similar_instances(41, random_state=0)
    assert family.shape == (20, 41, 41)
    assert (family == family.transpose(0, 2, 1)).all()
    assert not family.diagonal(axis1=1, axis2=2).any()
    assert ((family[1:] != family[:-1]).sum(axis=(1, 2)) == 41 * 40 // 20).all()
    assert family.min() >= 0
    assert 99 < family.max() < 100


def test_seed_decides_the_family():
    first, again, other = (similar_instances(8, random_state=seed) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(("change", "differing"), [(0, 0), (0.001, 2), (1, 20)])
def test_any_positive_change_redraws_an_edge(change, differing):
    first, second = similar_instances(5, 2, change=change, random_state=0)
    assert (first != second).sum() == differing


@pytest.mark.parametrize("bad", [{"size": 0}, {"size": 2.5}, {"count": -1}, {"change": 5}])
def test_bad_argument_is_named(bad):
    ((name, value),) = bad.items()
    with pytest.raises(ValueError, match=f"{name} must .* not {value}"):
        similar_instances(**{"size": 5, **bad})
