"""A background thread on which the newest task wins."""

import os
import sys
from collections.abc import Callable
from queue import SimpleQueue
from threading import Event, Thread

from workbench.core.cancel import Cancelled, checkpoint, current_cancel
from workbench.core.errors import explained

libraries_loaded = Event()
"""Clear while the libraries load at launch. Two threads importing one package can each see it half done."""
libraries_loaded.set()
busy_workers: "set[Worker]" = set()


class Worker:
    def __init__(self, name: str) -> None:
        self._tasks: SimpleQueue[tuple[Callable[[], None], Event] | None] = SimpleQueue()
        self._cancel = Event()
        self._thread = Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    def submit(self, task: Callable[[], None]) -> None:
        """Cancel whatever is running or waiting, and run this."""
        self.cancel()
        self._cancel = Event()
        self._tasks.put((task, self._cancel))

    def cancel(self) -> None:
        self._cancel.set()

    def close(self) -> None:
        self.cancel()
        self._tasks.put(None)
        self._thread.join()

    def _serve(self) -> None:
        lower_priority()
        while self._run_next():
            pass

    def _run_next(self) -> bool:
        if (entry := self._tasks.get()) is None:
            return False
        task, cancel = entry
        current_cancel.set(cancel)
        busy_workers.add(self)  # before waiting, so that the loader either sees this or holds it up
        try:
            while not libraries_loaded.wait(0.02):
                checkpoint()
            checkpoint()
            task()
        except Cancelled:
            pass
        except Exception as error:  # the thread must live on for the next task
            explained(error)
        busy_workers.discard(self)
        return True


def lower_priority() -> None:
    """Let the window's thread go first when every core is busy. Threads started from this one inherit that."""
    if sys.platform == "linux":  # elsewhere this would apply to the whole process
        os.nice(5)
