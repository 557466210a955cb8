"""Spreading the window's own work over turns of the event loop, so that it never adds up to a stall."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

SECONDS_PER_TURN = 0.005
"""How long to go on building widgets before the event loop gets a turn."""

_waiting: "list[Chore]" = []


class Chore(QObject):
    """Building that can wait. Each gets a turn to itself, and is dropped if its parent is deleted first."""

    def __init__(self, parent: QObject, work: Callable[[], object]) -> None:
        super().__init__(parent)
        self.work = work

    @property
    def is_waiting(self) -> bool:
        return self in _waiting

    def ask(self) -> None:
        if not self.is_waiting:
            _waiting.append(self)
            if not _timer().isActive():
                _timer().start()


class OnePaintATurn(QObject):
    """Each plot and progress bar that changes would have Qt paint the window there and then, often the same part."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._timer = window, QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.paint)
        window.installEventFilter(self)

    def paint(self) -> None:
        self._window.event(QEvent(QEvent.Type.UpdateRequest))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_request := event.type() == QEvent.Type.UpdateRequest:
            self._timer.start()
        return is_request


def discard(widget: QWidget) -> None:
    """Deleting a form takes as long as a frame or two."""
    widget.hide()
    Chore(widget, widget.deleteLater).ask()


def any_waiting() -> bool:
    return bool(_waiting)


def _take_turn() -> None:
    try:
        if isValid(chore := _waiting.pop(0)):
            chore.work()
    finally:
        _timer().start() if _waiting else _timer().stop()  # from now, so that what it built is painted first


@cache
def _timer() -> QTimer:
    timer = QTimer(singleShot=True, interval=2)
    timer.timeout.connect(_take_turn)
    return timer
