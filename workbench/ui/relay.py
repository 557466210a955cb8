"""The one bridge from worker threads to the window's thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal


class Relay(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[..., None], *arguments: Any) -> None:
        self._posted.emit(partial(function, *arguments))

    def _call(self, call: Callable[[], None]) -> None:
        call()
