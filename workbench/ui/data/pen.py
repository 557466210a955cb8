"""Turns the pointer's moves over a picture into edits of the table."""

from __future__ import annotations

import random
from math import hypot
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from workbench.ui.controller import Controller
from workbench.ui.data.changes import Changes

if TYPE_CHECKING:
    from workbench.figures.figure import Figure
    from workbench.figures.marks import Extent

BRUSH, STRIDE, GRIP = 15, 7, 12
"""In pixels: the brush's and the eraser's radius, how far the brush moves per point, and how near a grab must be."""
BLANK_EXTENT = 0.0, 10.0, 0.0, 10.0


class Pen(QObject):
    changed = Signal()
    """The tool, or whether the pen is down."""

    def __init__(self, controller: Controller, changes: Changes) -> None:
        super().__init__(controller)
        self._controller, self._changes = controller, changes
        self.tool: str | None = None
        self.label: Any = None
        self.is_down = False
        self._extent: Extent | None = None
        self._last, self._held, self._has_edited = (0.0, 0.0), -1, False
        changes.applied.connect(self._let_view_follow)

    def use(self, tool: str | None) -> None:
        self.tool, self._extent = tool, self._extent if tool else None
        self.changed.emit()

    def extent_for(self, figure: Figure) -> Extent | None:
        """The view holds still while the user draws; None if this picture cannot be drawn on."""
        table = self._controller.session.table
        if not self.tool or table is None or figure.space != tuple(table.columns)[:2]:
            return None
        self._extent = self._extent or (figure.extent if len(table) else BLANK_EXTENT)
        return self._extent

    def press(self, x: float, y: float, pixel: tuple[float, float]) -> None:
        self.is_down, self._has_edited, self._last = True, False, (x, y)
        near = self._near(x, y, pixel, GRIP)
        self._held = near[0] if near else -1
        if self.tool in ("add", "brush"):
            self._draw(added=[(x, y)], label=self.label)
        elif self.tool == "erase":
            self.drag(x, y, pixel)

    def drag(self, x: float, y: float, pixel: tuple[float, float]) -> None:
        (x0, y0), (across, up) = self._last, pixel
        if self.tool == "brush" and (n := int(hypot((x - x0) / across, (y - y0) / up) / STRIDE)):
            along = [(x0 + (x - x0) * step / n, y0 + (y - y0) * step / n) for step in range(1, n + 1)]
            self._draw(
                added=[(random.gauss(a, BRUSH * across), random.gauss(b, BRUSH * up)) for a, b in along],
                label=self.label,
            )
            self._last = x, y
        elif self.tool == "move" and self._held >= 0:
            self._draw(moved=(self._held, x, y))
        elif self.tool == "erase" and (near := self._near(x, y, pixel, BRUSH)):
            self._draw(erased=near)

    def release(self) -> None:
        self.is_down = False
        self.changed.emit()

    def clear(self) -> None:
        self._has_edited = False
        self._draw(erased=list(range(len(self._controller.session.table or ()))))

    def _let_view_follow(self) -> None:
        """An edit that is not a stroke may put points anywhere."""
        if not self.is_down and self._controller.session.table:
            self._extent = None

    def _near(self, x: float, y: float, pixel: tuple[float, float], reach: float) -> list[int]:
        """Nearest first."""
        assert self._controller.session.table is not None
        first, second, *_ = self._controller.session.table
        squares = ((first.numbers - x) / pixel[0]) ** 2 + ((second.numbers - y) / pixel[1]) ** 2
        return sorted((squares < reach**2).nonzero()[0].tolist(), key=squares.item)

    def _draw(self, **parts: Any) -> None:
        from workbench.workspace.edits.drawing import Draw

        self._changes.apply(Draw(**parts), continues=self._has_edited)
        self._has_edited = True
