import itertools
import threading
from contextvars import copy_context

import pytest

from workbench.algorithms import parallel
from workbench.core.cancel import Cancelled, checkpoint, current_cancel
from workbench.core.errors import InputError
from workbench.evaluation.farm import TASKS_AHEAD, in_order

LARGE = 10**6


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(parallel, "THREADS", 2)


def outcomes(*arguments):
    return [outcome for outcome in in_order(*arguments, LARGE) if outcome is not None]


def forever(_, task):
    while True:
        checkpoint(wait=0.005)


def farm_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("farm")]


def test_tasks_run_at_once_and_answer_in_order():
    def first_waits_for_last(has_ended, task):
        return has_ended.wait(10) if task == 0 else has_ended.set() or "last"

    assert outcomes(first_waits_for_last, threading.Event(), [0, 1]) == [True, "last"]


def test_a_failing_task_leaves_the_others_alone():
    first, failure, last = outcomes(divmod, 6, [2, 0, 4])
    assert (first, last) == ((3, 0), (1, 2))
    assert isinstance(failure, InputError) and "ZeroDivisionError" in str(failure)


def test_tasks_are_drawn_only_a_few_ahead_and_closing_ends_them():
    tasks = itertools.count()
    farm = in_order(forever, None, tasks, LARGE)
    assert [next(farm), next(farm)] == [None, None] and len(farm_threads()) == 2
    farm.close()
    assert next(tasks) == 2 * TASKS_AHEAD and not farm_threads()


def test_cancelling_ends_the_tasks():
    def run():
        current_cancel.set(cancel := threading.Event())
        for _ in in_order(forever, None, range(9), LARGE):
            cancel.set()

    with pytest.raises(Cancelled):
        copy_context().run(run)
    assert not farm_threads()
