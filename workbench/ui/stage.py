"""Asks the view thread for frames, one at a time, always for the newest scene."""

from __future__ import annotations

from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.core.caching import cached_property
from workbench.core.errors import explained
from workbench.engine.scene import Frame, Scene
from workbench.ui.background import Background

if TYPE_CHECKING:
    from workbench.engine.renderer import Renderer

PATIENCE = 0.1
"""How long a frame of an older job or tab may hold up a newer one."""


class Stage(QObject):
    drawn = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.seconds_to_draw = 0.0
        self._worker = Background(self, "views")
        self._asked: Scene | None = None
        self._next: Scene | None = None
        self._asked_at = 0.0
        self.is_waiting = False

    def request(self, scene: Scene) -> None:
        """A first frame is left to finish, since cancelling each in turn would show nothing during a drag."""
        asked = self._asked
        if self.is_waiting and asked:
            is_same = asked.analysis is scene.analysis and asked.tab == scene.tab
            if is_same or perf_counter() - self._asked_at < PATIENCE:
                self._next = scene
                return
        self._asked, self._next, self._asked_at, self.is_waiting = scene, None, perf_counter(), True
        self._worker.submit(partial(self._draw, scene))

    def cancel(self) -> None:
        self._asked, self._next, self.is_waiting = None, None, False
        self._worker.cancel()

    @cached_property
    def _renderer(self) -> Renderer:
        from workbench.engine.renderer import Renderer

        return Renderer()

    def _draw(self, scene: Scene) -> None:
        try:
            for frame in self._renderer.frames(scene):
                self._worker.post(self._receive, frame)
        except Exception as error:
            self._worker.post(self._receive, explained(error))

    def _receive(self, outcome: Frame | Exception) -> None:
        if self.is_waiting:
            self.seconds_to_draw, self.is_waiting = perf_counter() - self._asked_at, False
        if self._next:
            self.request(self._next)
        (self.drawn if isinstance(outcome, Frame) else self.failed).emit(outcome)
