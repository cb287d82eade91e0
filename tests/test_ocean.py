import unittest

import dimod
import dimod.testing
import pytest

from likewise.ocean import LikewiseSampler


@dimod.testing.load_sampler_bqm_tests(LikewiseSampler)
class TestAsDimodAsks(unittest.TestCase):
    def test_interface(self):
        dimod.testing.assert_sampler_api(LikewiseSampler())


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
def test_every_read_is_the_exact_solvers_best(vartype):
    model = dimod.generators.gnp_random_bqm(list("abcdefghijkl"), 0.5, vartype, random_state=0)
    model.add_linear_from((name, -0.7) for name in "abcdef")
    samples = LikewiseSampler().sample(model, num_reads=3, seed=0)
    dimod.testing.assert_sampleset_energies(samples, model)
    assert samples.record.energy == pytest.approx(
        [dimod.ExactSolver().sample(model).first.energy] * 3
    )


def test_initial_states_are_kept_and_other_samplers_parameters_only_warn():
    model = dimod.generators.ran_r(1, 80, seed=0)
    first = LikewiseSampler().sample(model, seed=0)
    with pytest.warns(dimod.exceptions.SamplerUnknownArgWarning):
        again = LikewiseSampler().sample(model, initial_states=first, time_limit=1e-9, num_sweeps=9)
    assert again.first.energy == first.first.energy
