"""An axis of numbers or of names, on screen."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from workbench.figures.figure import Axis
from workbench.ui.pictures.ticks import Ticks
from workbench.ui.theme import theme


class AxisItem(pg.AxisItem):
    def __init__(self, side: str, view: pg.ViewBox, font: QFont) -> None:
        self._is_across, self._metrics = side == "bottom", QFontMetrics(font)
        self._ticks, self._is_slanted = Ticks(Axis("", 0, 1), self._metrics, self._is_across), False
        self._shown: Any = None
        super().__init__(side, linkView=view, maxTickLength=0)
        self.setStyle(tickFont=font, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=False)
        self.label.setFont(font)
        self.enableAutoSIPrefix(False)

    def show_axis(self, axis: Axis) -> None:
        if (shown := (axis.label, axis.ticks, axis.log, theme().colours)) != self._shown:
            self._shown, self._ticks = shown, Ticks(axis, self._metrics, self._is_across)
            self.setPen(theme().colour("border"))
            self.setTextPen(theme().colour("muted"))
            self.setLabel(html.escape(str(axis.label)), color=theme().colours["muted"])
            self.picture = None
            self._fit(axis.low, axis.high)

    def positions(self) -> list[float]:
        """Where the grid lines go."""
        return self._ticks.grid(*self._span())

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if self._shown:
            self._fit(low, high)

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self._shown and self._is_across:
            self._fit(*self.range)

    def tickValues(self, *_: object) -> list[tuple[float, list[float]]]:
        return [self._ticks.values(*self._span())]

    def tickStrings(self, *_: object) -> list[str]:
        return self._ticks.texts(*self._span())

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Slanted names are left to `drawPicture`."""
        specs = super().generateDrawSpecs(painter)
        return (*specs[:2], []) if specs and self._is_slanted else specs

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        if self._is_slanted:
            painter.setClipping(False)
            self._ticks.paint_slanted(painter, *self._span(), self.x())

    def boundingRect(self) -> QRectF:
        return super().boundingRect().adjusted(-self.x() if self._is_slanted else 0, 0, 0, 0)

    def _span(self) -> tuple[float, float, float]:
        return self.range[0], self.range[1], self.width() if self._is_across else self.height()

    def _fit(self, low: float, high: float) -> None:
        """pyqtgraph measures the labels only as it paints them, which is a frame too late."""
        self._is_slanted = self._ticks.is_slanted(low, high, self.width())
        thickness = self._ticks.thickness(low, high, self.width())
        if thickness != (self.fixedHeight if self._is_across else self.fixedWidth):
            self.setHeight(thickness) if self._is_across else self.setWidth(thickness)
