"""What runs the farm's tasks; by default, threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event
from typing import Any, NamedTuple

from workbench.algorithms import parallel
from workbench.core.cancel import checkpoint, current_cancel
from workbench.core.errors import explained

CELLS_WORTH_THREADS = 20_000
"""Smaller fits are mostly Python, and would only fight over the interpreter lock."""
BYTES_PER_CELL = 64
"""What a fit may hold: several copies of its rows."""

Work = Callable[[Any], Any]


class Crew(NamedTuple):
    size: int
    """How many tasks it runs at once."""
    submit: Callable[[Any], Future[Any]]
    collect: Callable[[Future[Any]], Any] = Future.result
    check: Callable[[], None] = lambda: None
    """Raises if the tasks will never finish."""


class Stop(Event):
    """Also counts as set once `elsewhere` says so."""

    def __init__(self, elsewhere: Callable[[], bool]) -> None:
        super().__init__()
        self._elsewhere = elsewhere

    def is_set(self) -> bool:
        return super().is_set() or self._elsewhere()

    def wait(self, timeout: float | None = None) -> bool:
        return super().wait(timeout) or self._elsewhere()


def attempt(work: Work, task: Any, stop: Stop) -> Any:
    """The answer, or an `InputError`. Its checkpoints heed `stop`."""

    def run() -> Any:
        current_cancel.set(stop)
        checkpoint()
        return work(task)

    try:
        return copy_context().run(run)
    except Exception as error:
        return explained(error)


@contextmanager
def on_threads(work: Work, cells: int) -> Iterator[Crew]:
    size, stop = _n_threads(cells), Stop((current_cancel.get() or Event()).is_set)
    if not cells:
        yield Crew(1, lambda task: _finished(attempt(work, task, stop)))
        return
    pool = ThreadPoolExecutor(size, thread_name_prefix="farm")
    try:
        yield Crew(size, lambda task: pool.submit(attempt, work, task, stop))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _finished(answer: Any) -> Future[Any]:
    (future := Future[Any]()).set_result(answer)
    return future


def _n_threads(cells: int) -> int:
    if cells < CELLS_WORTH_THREADS:
        return 1
    import psutil

    return max(1, min(parallel.THREADS, psutil.virtual_memory().available // (cells * BYTES_PER_CELL)))
