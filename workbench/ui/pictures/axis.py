"""An axis of numbers or of names, on screen. pyqtgraph makes it zoom and pan, and `Ticks` paints it."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from workbench.figures.figure import Axis
from workbench.ui.pictures.ticks import Ticks

OVERHANG = 12
"""In pixels: how far the last tick's text may pass the end."""


class AxisItem(pg.AxisItem):
    def __init__(self, side: str, view: pg.ViewBox, font: QFont) -> None:
        self._is_across, self._font, self._metrics = side == "bottom", font, QFontMetrics(font)
        self.ticks = Ticks(Axis("", 0, 1), self._metrics, self._is_across)
        self._shown: Any = None
        super().__init__(side, linkView=view)

    def show_axis(self, axis: Axis) -> None:
        if (shown := (axis.label, axis.ticks, axis.log)) != self._shown:
            self._shown, self.ticks = shown, Ticks(axis, self._metrics, self._is_across)
            self._fit(axis.low, axis.high)
            self.update()

    def positions(self) -> list[float]:
        """Where the grid lines go."""
        return self.ticks.grid(self.range[0], self.range[1], self.width() if self._is_across else self.height())

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if self._shown:
            self._fit(low, high)

    def resizeEvent(self, event: object = None) -> None:
        if self._shown and self._is_across:
            self._fit(*self.range)

    def paint(self, painter: QPainter, *_: Any) -> None:
        box, room = self.rect(), self.boundingRect()
        painter.setFont(self._font)
        plot = box.translated(0, -box.height()) if self._is_across else box.translated(box.width(), 0)
        self.ticks.paint(painter, plot, room, *self.range)

    def boundingRect(self) -> QRectF:
        margins = (-self.x(), 0, OVERHANG, 0) if self._is_across else (0, -OVERHANG, 0, OVERHANG)
        return self.rect().adjusted(*margins)

    def _fit(self, low: float, high: float) -> None:
        thickness = self.ticks.thickness(low, high, self.width())
        if thickness != (self.fixedHeight if self._is_across else self.fixedWidth):
            self.setHeight(thickness) if self._is_across else self.setWidth(thickness)
