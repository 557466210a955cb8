"""An axis: its ticks, the room that they take, and painting it, on screen and in exports alike."""

from math import ceil, cos, floor, log10, radians, sin

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from workbench.core.numbers import format_number
from workbench.figures.figure import Axis
from workbench.ui.pictures.painting import pen, restoring

LONGEST_NAME, SHORTEST_CUT = 170, 84
"""In pixels. Names along the bottom slant rather than be cut shorter."""
SLANT = 40
"""In degrees."""
_WHOLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
_CENTRED, _RIGHT = _WHOLE | Qt.AlignmentFlag.AlignHCenter, _WHOLE | Qt.AlignmentFlag.AlignRight


class Ticks:
    """`low` and `high` are the ends of what is in view, and `length` is the pixels between them."""

    def __init__(self, axis: Axis, metrics: QFontMetrics, is_across: bool) -> None:
        self._axis, self._metrics, self._is_across = axis, metrics, is_across
        self._title = " ".join(str(axis.label).splitlines())
        self._names = [" ".join(str(name).splitlines()) for name in axis.ticks]
        self._widest = min(max(map(metrics.horizontalAdvance, self._names), default=0) + 1, LONGEST_NAME)

    def values(self, low: float, high: float, length: float) -> tuple[float, list[float]]:
        """Their spacing, and their positions."""
        if self._names:
            room = self._metrics.height() * (1.15 if self._is_across else 0.85)
            spacing = float(max(1, ceil(room * (high - low) / max(length, 1))))
            low, high = max(low, 0), min(high, len(self._names) - 1)
            return spacing, _multiples(spacing, low, high)
        count = max(length / (72 if self._is_across else 44), 4)
        spacing = _round_spacing((high - low) / count)
        if not self._axis.log:
            return spacing, _multiples(spacing, low, high)
        if high - low > 2 or max(-low, high) > 300:
            return max(spacing, 1), _multiples(max(spacing, 1), low, high)
        if high - low > 0.9:
            ladder = (power + log10(factor) for power in range(floor(low), ceil(high) + 1) for factor in (1, 2, 5))
            return spacing, [place for place in ladder if low <= place <= high]
        numbers = _multiples(_round_spacing((10**high - 10**low) / count * 1.4), 10**low, 10**high)
        return spacing, list(map(log10, numbers))

    def grid(self, low: float, high: float, length: float) -> list[float]:
        return [] if self._names else self.values(low, high, length)[1]

    def texts(self, low: float, high: float, length: float) -> list[str]:
        spacing, values = self.values(low, high, length)
        if self._names:
            room = length / (high - low) - 6 if self._is_across else LONGEST_NAME
            return [self._name(value, room) for value in values]
        if self._axis.log:
            return [format_number(10 ** min(value, 308), max(2, 2 - floor(log10(spacing)))) for value in values]
        if not 1e-5 <= spacing < 1e7:
            return [f"{value:.{2 + max(0, floor(log10(abs(value) / spacing or 1)))}g}" for value in values]
        grouping = "," if spacing >= 1000 else ""
        return [f"{value:{grouping}.{max(0, -floor(log10(spacing)))}f}" for value in values]

    def is_slanted(self, low: float, high: float, length: float) -> bool:
        return self._is_across and bool(self._names) and length / (high - low) - 6 < min(self._widest, SHORTEST_CUT)

    def thickness(self, low: float, high: float, length: float) -> int:
        """Of the ticks and the title together."""
        title = self._metrics.height() + 4 if self._title else 0
        if self._is_across:
            drop = ceil(self._widest * sin(radians(SLANT))) if self.is_slanted(low, high, length) else 0
            return self._metrics.height() + 7 + title + drop
        # A tall plot has finer ticks. Its real height is not used, as that may in turn depend on this width.
        texts = [] if self._names else [text for height in (300, 600) for text in self.texts(low, high, height)]
        widest = max(map(self._metrics.horizontalAdvance, texts), default=self._widest)
        return 8 * ceil(widest / 8) + 10 + title

    def paint(self, painter: QPainter, plot: QRectF, room: QRectF, low: float, high: float) -> None:
        """Along the bottom or the left of the `plot`, with the title at the edge of the `room`."""
        height, length = self._metrics.height(), plot.width() if self._is_across else plot.height()
        title = self._metrics.elidedText(self._title, Qt.TextElideMode.ElideRight, int(length))
        is_slanted, corner = self.is_slanted(low, high, length), plot.bottomLeft()
        painter.setPen(pen("border"))
        if self._names != [""]:  # a picture or a graph has no axis
            painter.drawLine(QLineF(corner, plot.bottomRight() if self._is_across else plot.topLeft()))
        painter.setPen(pen("muted"))
        for value, text in zip(self.values(low, high, length)[1], self.texts(low, high, length), strict=True):
            along, width = (value - low) * length / (high - low), self._metrics.horizontalAdvance(text) + 2
            x, y = corner.x() + along, corner.y() - along
            if is_slanted:
                self._paint_slanted(painter, value, QPointF(x, corner.y()), x - room.left())
            elif self._is_across:
                left = min(x - width / 2, room.right() - width)
                painter.drawText(QRectF(left, corner.y() + 4, width, height), _CENTRED, text)
            else:
                painter.drawText(QRectF(corner.x() - 5 - width, y - height / 2, width, height), _RIGHT, text)
        with restoring(painter):
            if self._is_across:
                painter.translate(corner.x(), room.bottom() - height)
            else:
                painter.translate(room.left(), corner.y())
                painter.rotate(-90)
            painter.drawText(QRectF(0, 0, length, height), _CENTRED, title)

    def _paint_slanted(self, painter: QPainter, value: float, tick: QPointF, margin: float) -> None:
        """There is a `margin` to write in, left of the tick."""
        height, room = self._metrics.height(), min(self._widest, margin / cos(radians(SLANT)))
        with restoring(painter):
            painter.translate(tick + QPointF(2, height / 2 + 1))
            painter.rotate(-SLANT)
            painter.drawText(QRectF(-room, -height / 2, room, height), _RIGHT, self._name(value, room))

    def _name(self, value: float, room: float) -> str:
        return self._metrics.elidedText(self._names[round(value)], Qt.TextElideMode.ElideMiddle, int(room))


def _round_spacing(rough: float) -> float:
    power = 10.0 ** floor(log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.8 * rough)


def _multiples(spacing: float, low: float, high: float) -> list[float]:
    return [step * spacing for step in range(ceil(low / spacing), floor(high / spacing) + 1)]
