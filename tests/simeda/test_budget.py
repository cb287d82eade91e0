import numba
import pytest

from likewise.simeda.budget import Budget, running_clock


class Dial:
    seconds = 0.0

    def read(self):
        return self.seconds, self.seconds / 2


def test_clock_stands_still_during_compilation():
    readings = []

    def probe():
        pass

    @numba.extending.overload(probe)
    def while_compiling():
        readings.extend([clock.read(), clock.read()])
        return lambda: None

    with running_clock() as clock:
        numba.njit(lambda: probe())()
        assert readings[0] == readings[1]
        assert clock.read() > readings[1]


def test_first_limit_reached_is_the_reason():
    dial = Dial()
    budget = Budget(dial, generations=10, time_limit=8, cpu_limit=3)
    budget.count(1, 100)
    dial.seconds = 3
    assert (budget.stop_reason(), budget.fraction()) == (None, pytest.approx(0.5))
    dial.seconds = 6
    assert budget.stop_reason() == "cpu_limit"


def test_ration_holds_for_the_set_up_only():
    dial = Dial()
    budget = Budget(dial, time_limit=10)
    dial.seconds = 2
    should_stop = budget.ration(0.25)
    dial.seconds = 3.9
    assert not should_stop()
    dial.seconds = 4.1
    assert should_stop()
    budget.count(1, 0)
    assert not should_stop()
