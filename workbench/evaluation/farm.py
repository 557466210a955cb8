"""The one way to run many independent fits."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, NamedTuple, TypeVar

from workbench.algorithms import parallel
from workbench.core.cancel import checkpoint, current_cancel
from workbench.core.errors import InputError, explained

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Answer = TypeVar("Answer")

HEARTBEAT = 0.05
TASKS_AHEAD = 4
"""For each thread, so that one slow task does not leave the others idle."""
CELLS_WORTH_THREADS = 20_000
"""Smaller fits are mostly Python, and would only fight over the interpreter lock."""
BYTES_PER_CELL = 64
"""What a fit may hold: several copies of its rows."""


class Crew(NamedTuple):
    submit: Callable[[Any], Future[Any]]
    size: int


def in_order(
    work: Callable[[Shared, Task], Answer], shared: Shared, tasks: Iterable[Task], cells: int
) -> Generator[Answer | InputError | None, None, None]:
    """Run `work(shared, task)` for every task, several at once, and yield the outcomes in the order of the tasks.

    An outcome is the answer, which is never None, or an `InputError` if that task failed; the others go on. While the
    next outcome is not ready, None is yielded every 50 ms: pass it on as `Step(None, progress)`, so that Stop and pause
    work. Tasks are drawn only a few ahead of the outcomes taken, so they may come from a generator, and a paused run
    soon rests. Cancelling, or closing this generator, ends the running tasks at their next `checkpoint`.

    `shared` is the large part that all tasks read, and `cells` the size of the matrix that one fit works on, which
    decides how many run at once. Since the work may be sent to other machines, `work` must be a module-level function
    that changes nothing, and `shared`, the tasks and the answers must be picklable. Keep the last two small: a
    `Fitted` holds the whole problem.

    >>> [outcome for outcome in in_order(pow, 2, range(5), cells=1) if outcome is not None]
    [1, 2, 4, 8, 16]
    """
    waiting, started = iter(tasks), deque[Future[Answer | InputError]]()
    with _threads(work, shared, cells) as crew:
        while True:
            started.extend(map(crew.submit, islice(waiting, TASKS_AHEAD * crew.size - len(started))))
            if not started:
                return
            checkpoint()
            yield started.popleft().result() if wait([started[0]], HEARTBEAT).done else None


def attempt(work: Callable[[Shared, Task], Answer], shared: Shared, stop: Event, task: Task) -> Answer | InputError:
    """One task, to be run in a context of its own."""
    current_cancel.set(stop)
    try:
        checkpoint()
        return work(shared, task)
    except Exception as error:
        return explained(error)


class _Stop(Event):
    """Set by the farm, or by whoever cancels the farm's caller."""

    def __init__(self) -> None:
        super().__init__()
        self._callers = current_cancel.get() or Event()

    def is_set(self) -> bool:
        return super().is_set() or self._callers.is_set()


@contextmanager
def _threads(work: Callable[[Shared, Task], Answer], shared: Shared, cells: int) -> Iterator[Crew]:
    size, stop = _n_threads(cells), _Stop()
    pool, run = ThreadPoolExecutor(size, thread_name_prefix="farm"), partial(attempt, work, shared, stop)
    try:
        yield Crew(lambda task: pool.submit(copy_context().run, run, task), size)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _n_threads(cells: int) -> int:
    if cells < CELLS_WORTH_THREADS:
        return 1
    import psutil

    return max(1, min(parallel.THREADS, psutil.virtual_memory().available // (cells * BYTES_PER_CELL)))
