"""An axis of numbers or of names."""

import html
from math import ceil, cos, floor, log10, radians, sin
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from workbench.core.numbers import format_number
from workbench.figures.figure import Axis
from workbench.ui.theme import theme

LONGEST_NAME, SHORTEST_CUT = 170, 84
"""In pixels. Names along the bottom slant rather than be cut shorter."""
SLANT = 40
"""In degrees."""


class AxisItem(pg.AxisItem):
    def __init__(self, side: str, view: pg.ViewBox, font: QFont) -> None:
        self._names: list[str] = []
        self._widest = 0
        self._is_log = self._is_slanted = False
        self._shown: Any = None
        super().__init__(side, linkView=view, maxTickLength=0)
        self._is_across, self._metrics = side == "bottom", QFontMetrics(font)
        self.setStyle(tickFont=font, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=False)
        self.label.setFont(font)
        self.enableAutoSIPrefix(False)

    def show_axis(self, axis: Axis) -> None:
        if (shown := (axis.label, axis.ticks, axis.log, theme().colours)) != self._shown:
            self._shown, self._is_log = shown, axis.log
            self._names = [" ".join(str(name).splitlines()) for name in axis.ticks]
            self._widest = min(max(map(self._metrics.horizontalAdvance, self._names), default=0) + 1, LONGEST_NAME)
            self.setPen(theme().colour("border"))
            self.setTextPen(theme().colour("muted"))
            self.setLabel(html.escape(str(axis.label)), color=theme().colours["muted"])
            self.picture = None
            self._fit(axis.low, axis.high)

    def positions(self) -> list[float]:
        """Where the grid lines go."""
        size = self.width() if self._is_across else self.height()
        return [] if self._names else self.tickValues(self.range[0], self.range[1], size)[0][1]

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if self._shown:
            self._fit(low, high)

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self._shown and self._is_across:
            self._fit(*self.range)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self._names:
            room = self._metrics.height() * (1.15 if self._is_across else 0.85)
            spacing = float(max(1, ceil(room * (high - low) / max(size, 1))))
            low, high = max(low, 0), min(high, len(self._names) - 1)
        else:
            rough = (high - low) / max(size / (72 if self._is_across else 44), 4)
            power = 10.0 ** floor(log10(rough))
            spacing = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.8 * rough)
            if self._is_log and high - low > 2:
                spacing = max(spacing, 1)
        return [(spacing, [step * spacing for step in range(ceil(low / spacing), floor(high / spacing) + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._names:
            room = self._slot(*self.range) - 6 if self._is_across else LONGEST_NAME
            return [self._name(value, room) for value in values]
        if self._is_log:
            return [format_number(10 ** min(value, 308), max(2, 1 - floor(log10(spacing)))) for value in values]
        if not 1e-5 <= spacing < 1e7:
            return [f"{value:.{2 + max(0, floor(log10(abs(value) / spacing or 1)))}g}" for value in values]
        grouping = "," if spacing >= 1000 else ""
        return [f"{value:{grouping}.{max(0, -floor(log10(spacing)))}f}" for value in values]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Slanted names are left to `drawPicture`."""
        specs = super().generateDrawSpecs(painter)
        return (*specs[:2], []) if specs and self._is_slanted else specs

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        if not self._is_slanted:
            return
        (low, high), height = self.range, self._metrics.height()
        painter.setClipping(False)
        for value in self.tickValues(low, high, self.width())[0][1]:
            x = (value - low) * self._slot(low, high)
            room = min(self._widest, (self.x() + x) / cos(radians(SLANT)))
            painter.save()
            painter.translate(QPointF(x + 2, height / 2 + 1))
            painter.rotate(-SLANT)
            painter.drawText(
                QRectF(-room, -height / 2, room, height), Qt.AlignmentFlag.AlignRight, self._name(value, room)
            )
            painter.restore()

    def boundingRect(self) -> QRectF:
        return super().boundingRect().adjusted(-self.x() if self._is_slanted else 0, 0, 0, 0)

    def _slot(self, low: float, high: float) -> float:
        """The pixels from one name to the next."""
        return self.width() / (high - low)

    def _name(self, value: float, room: float) -> str:
        return self._metrics.elidedText(self._names[round(value)], Qt.TextElideMode.ElideMiddle, int(room))

    def _fit(self, low: float, high: float) -> None:
        """pyqtgraph measures the labels only as it paints them, which is a frame too late."""
        title = self._metrics.height() + 4 if self.labelText else 0
        if self._is_across:
            self._is_slanted = bool(self._names) and self._slot(low, high) - 6 < min(self._widest, SHORTEST_CUT)
            drop = ceil(self._widest * sin(radians(SLANT))) if self._is_slanted else 0
            if (height := self._metrics.height() + 7 + title + drop) != self.fixedHeight:
                self.setHeight(height)
            return
        # A tall plot has finer ticks. Its real height is not used, as that may in turn depend on this width.
        ticks = [] if self._names else [self.tickValues(low, high, height)[0] for height in (300, 600)]
        texts = [text for spacing, values in ticks for text in self.tickStrings(values, 1, spacing)]
        widest = max(map(self._metrics.horizontalAdvance, texts), default=self._widest)
        if (width := 8 * ceil(widest / 8) + 10 + title) != self.fixedWidth:
            self.setWidth(width)
