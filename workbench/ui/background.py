"""Work on another thread, and the one bridge from there to the window's thread."""

from collections.abc import Callable
from functools import cache, partial
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from workbench.core.cancel import current_cancel
from workbench.core.errors import explained
from workbench.engine.worker import Worker


class Background(QObject):
    """A thread that lasts no longer than its parent. The newest task wins, and a cancelled one is not heard from."""

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        worker, self.post = Worker(name), _bridge().post
        self.submit, self.cancel, self.close = worker.submit, worker.cancel, worker.close
        self.destroyed.connect(lambda: worker.close())

    def ask(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """`then` gets the answer, or else an `InputError`."""

        def task() -> None:
            try:
                outcome = work()
            except Exception as error:
                outcome = explained(error)
            self.post(then, outcome)

        self.submit(task)


def stop_work(owner: QObject) -> None:
    """End the threads of all its parts, ahead of their deletion."""
    for background in owner.findChildren(Background):
        background.close()


class _Bridge(QObject):
    """It is never deleted: a signal from an object that another thread is deleting crashes the process."""

    _posted = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        """From a task, to be called on the window's thread."""
        self._posted.emit(partial(function, *arguments), current_cancel.get())

    def _call(self, call: Callable[[], object], cancel: Event) -> None:
        if not cancel.is_set():
            call()


@cache
def _bridge() -> _Bridge:
    return _Bridge()
