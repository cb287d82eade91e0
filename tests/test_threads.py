import threading

import pytest

from likewise.threads import thread_count, thread_map


def test_items_run_side_by_side_and_come_back_in_order():
    together = threading.Barrier(3, timeout=30)
    with thread_map(3) as each:
        assert each(lambda item: (together.wait(), item)[1], range(9)) == list(range(9))
        assert each(abs, []) == []


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_an_error_in_any_thread_reaches_the_caller(n_jobs):
    with pytest.raises(ZeroDivisionError), thread_map(n_jobs) as each:
        each(lambda item: 1 / item, [3, 2, 1, 0, 1])


@pytest.mark.parametrize("failing", [{0, 1}, {1, 2}, {0, 2}])
def test_the_earliest_items_error_is_raised_whichever_thread_meets_it(failing):
    together = threading.Barrier(3, timeout=30)

    def check(item):
        together.wait()
        if item in failing:
            raise ValueError(item)

    for _ in range(20):
        with pytest.raises(ValueError, match=str(min(failing))), thread_map(3) as each:
            each(check, range(3))


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_a_wrong_thread_count_is_named(n_jobs):
    with pytest.raises(ValueError, match=repr(n_jobs)):
        thread_count(n_jobs)


def test_a_map_within_a_map_ends_although_every_thread_is_busy():
    with thread_map(2) as each:
        assert each(lambda row: sum(each(abs, row)), [[-1, 2], [3, -4], [5, 6]]) == [3, 7, 11]
