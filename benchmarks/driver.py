"""The real window, driven from a script."""

import tempfile
from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QWidget

from workbench.core import language
from workbench.ui.launch import open_window


class Driver:
    def __init__(self, width: int = 1440, height: int = 900) -> None:
        self._preferences = tempfile.TemporaryDirectory()
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, self._preferences.name)
        self.window = open_window(language.code)
        self.window.showNormal()
        self.window.resize(width, height)
        self.controller, self.player, self.results = self.window.controller, self.window.player, self.window.results
        self.player.replays = False

    def wait(self, until: Callable[[], object], seconds: float = 300, poll: int = 1) -> None:
        loop, timer, deadline = QEventLoop(), QTimer(interval=poll), perf_counter() + seconds
        timer.timeout.connect(lambda: (until() or perf_counter() > deadline) and loop.quit())
        timer.start()
        loop.exec()
        if perf_counter() > deadline:
            raise TimeoutError(f"Still waiting; the window says: {self.controller.error}")

    def rest(self, seconds: float) -> None:
        end = perf_counter() + seconds
        self.wait(lambda: perf_counter() > end)

    def paint(self, part: QWidget | None = None) -> None:
        (part or self.window).update()
        self.window.painting.paint()

    def shows_result(self) -> bool:
        """Whether the latest request has finished, and the step that the timeline is at has been drawn."""
        frame, controller = self.results.frame, self.controller
        return bool(
            frame and not controller.running and not controller.loading and frame.scene.moment is self.player.moment
        )

    def settle(self) -> None:
        self.wait(lambda: self.shows_result() and self.results.is_settled)

    def open(self, path: object) -> None:
        self.controller.open_file(str(path))
        self.wait(lambda: not self.controller.loading)

    def fit(self, method: str, **settings: object) -> None:
        self.controller.choose(method, settings)
        self.settle()

    def close(self) -> None:
        self.window.close()
        self.window.housekeeping.quit()
