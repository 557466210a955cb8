"""The one way to run many independent fits."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from workbench.core import scheduler
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.evaluation.cluster import on_cluster
from workbench.evaluation.crew import on_threads

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Answer = TypeVar("Answer")

HEARTBEAT = 0.05
TASKS_AHEAD = 4
"""For each thread, so that one slow task does not leave the others idle."""


def in_order(
    work: Callable[[Shared, Task], Answer], shared: Shared, tasks: Iterable[Task], cells: int, travels: bool = True
) -> Generator[Answer | InputError | None, None, None]:
    """Run `work(shared, task)` for every task, several at once, and yield the outcomes in the order of the tasks.

    An outcome is the answer, which is never None, or an `InputError` if that task failed; the others go on. While the
    next outcome is not ready, None is yielded every 50 ms: pass it on as `Step(None, progress)`, so that Stop and pause
    work. Tasks are drawn only a few ahead of the outcomes taken, so they may come from a generator, and a paused run
    soon rests. Cancelling, or closing this generator, ends the running tasks at their next `checkpoint`.

    `shared` is the large part that all tasks read, and `cells` the size of the matrix that one fit works on, which
    decides how many run at once; 0 is for fits too quick to be worth a thread. Work that `travels` goes to the user's
    cluster, if there is one. So `work` must be a module-level function that changes nothing, and `shared`, the tasks
    and the answers must be picklable. Keep the last two small: a `Fitted` holds the whole problem. Trouble with the
    cluster itself is raised, not yielded.

    >>> [outcome for outcome in in_order(pow, 2, range(5), cells=1) if outcome is not None]
    [1, 2, 4, 8, 16]
    """
    waiting, started = iter(tasks), deque[Future[Answer | InputError]]()
    if not (first := list(islice(waiting, 1))):
        return
    job, address, waiting = partial(work, shared), travels and scheduler.address, chain(first, waiting)
    with on_cluster(job, address) if address else on_threads(job, cells) as crew:
        while True:
            started.extend(map(crew.submit, islice(waiting, TASKS_AHEAD * crew.size - len(started))))
            if not started:
                return
            checkpoint()
            if wait([started[0]], HEARTBEAT).done:
                yield crew.collect(started.popleft())
            else:
                crew.check()
                yield None
