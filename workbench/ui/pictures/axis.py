"""An axis of numbers or of names."""

import html
from math import ceil, floor, log10
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics

from workbench.core.numbers import format_number
from workbench.figures.figure import Axis
from workbench.ui.theme import theme

LONGEST_NAME = 130
"""In pixels."""


class AxisItem(pg.AxisItem):
    def __init__(self, side: str, view: pg.ViewBox, font: QFont) -> None:
        self._names: list[str] = []
        self._is_log = False
        self._shown: Any = None
        super().__init__(side, linkView=view, maxTickLength=0)
        self._is_across, self._metrics = side == "bottom", QFontMetrics(font)
        self.setStyle(tickFont=font, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=False)
        self.label.setFont(font)
        self.enableAutoSIPrefix(False)

    def show_axis(self, axis: Axis) -> None:
        if (shown := (axis.label, axis.ticks, axis.log, theme().colours)) != self._shown:
            self._shown, self._is_log = shown, axis.log
            self._names = [
                self._metrics.elidedText(str(name), Qt.TextElideMode.ElideRight, LONGEST_NAME) for name in axis.ticks
            ]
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

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self._names:
            room = (
                max(map(self._metrics.horizontalAdvance, self._names)) + 6
                if self._is_across
                else self._metrics.height()
            )
            spacing = float(max(1, ceil(room * (high - low) / max(size, 1))))
            low, high = max(low, 0), min(high, len(self._names) - 1)
        else:
            rough = (high - low) / max(size / (72 if self._is_across else 44), 3)
            power = 10.0 ** floor(log10(rough))
            spacing = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.8 * rough)
            if self._is_log and high - low > 2:
                spacing = max(spacing, 1)
        return [(spacing, [step * spacing for step in range(ceil(low / spacing), floor(high / spacing) + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._names:
            return [self._names[round(value)] for value in values]
        if self._is_log:
            return [format_number(10 ** min(value, 308), max(2, 1 - floor(log10(spacing)))) for value in values]
        if not 1e-5 <= spacing < 1e7:
            return [f"{value:.{2 + max(0, floor(log10(abs(value) / spacing or 1)))}g}" for value in values]
        grouping = "," if spacing >= 1000 else ""
        return [f"{value:{grouping}.{max(0, -floor(log10(spacing)))}f}" for value in values]

    def _fit(self, low: float, high: float) -> None:
        """pyqtgraph measures the labels only as it paints them, which is a frame too late."""
        title = self._metrics.height() + 4 if self.labelText else 0
        if self._is_across:
            self.setHeight(self._metrics.height() + 7 + title)
            return
        ((spacing, values),) = self.tickValues(low, high, 400)
        widest = max(
            map(self._metrics.horizontalAdvance, self._names or self.tickStrings(values, 1, spacing)), default=0
        )
        if (width := 8 * ceil(widest / 8) + 10 + title) != self.fixedWidth:
            self.setWidth(width)
