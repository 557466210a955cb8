"""A legend that wraps, above its picture, so that it never covers data."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.figures.figure import Key
from workbench.ui.pictures.painting import paint_symbol, pen
from workbench.ui.theme import GAP, theme
from workbench.ui.widgets import tooltip

MOST_LINES, LONGEST_LABEL, SYMBOL_WIDTH = 3, 170, 17


class KeyLines:
    """Keys, arranged in a width."""

    def __init__(self, keys: Sequence[Key], font: QFont, room: float) -> None:
        self._font, metrics = font, QFontMetrics(font)
        self._placed: list[tuple[Key | None, str, QRectF]] = []
        height, left, line = metrics.height() + 2, 0, 0
        for key in keys:
            text = metrics.elidedText(str(key.label), Qt.TextElideMode.ElideRight, LONGEST_LABEL)
            width = SYMBOL_WIDTH + metrics.horizontalAdvance(text) + 2
            if left and left + width > room:
                if line + 1 == MOST_LINES:
                    self._placed[-1] = None, "…", self._placed[-1][2]
                    break
                left, line = 0, line + 1
            self._placed.append((key, text, QRectF(left, line * height, width, height)))
            left += width + GAP
        self.height = (line + 1) * height if keys else 0

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for key, text, area in self._placed:
            area = area.translated(corner)
            if key:
                _paint_key(painter, key, QPointF(area.left() + 6, area.center().y()))
            painter.setPen(pen("text"))
            painter.drawText(
                area.adjusted(SYMBOL_WIDTH, 0, GAP, 0), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text
            )


class Legend(QWidget):
    def __init__(self, font: QFont) -> None:
        super().__init__()
        self.keys: Sequence[Key] = ()
        self._font = font
        theme().changed.connect(self._arrange)
        self._arrange()

    def show_keys(self, keys: Sequence[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self.setToolTip(tooltip(", ".join(str(key.label) for key in keys)))
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(theme().zoom, theme().zoom)
            self._lines.paint(painter, QPointF())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        self._lines = KeyLines(self.keys, self._font, self.width() / theme().zoom)
        self.setFixedHeight(round(self._lines.height * theme().zoom))
        self.update()


def _paint_key(painter: QPainter, key: Key, at: QPointF) -> None:
    if key.symbol in ("line", "dashes"):
        painter.setPen(pen(key.colour, 2 if key.symbol == "line" else 1, key.symbol == "dashes"))
        painter.drawLine(QLineF(-6, 0, 6, 0).translated(at))
    elif key.symbol == "box":
        painter.fillRect(QRectF(-5, -5, 10, 10).translated(at), theme().colour(key.colour, 0.55))
    else:
        paper = theme().colour("surface")
        if key.symbol == "halo":
            paint_symbol(painter, at, "dot", 8, theme().colour("edge"), paper)
        paint_symbol(painter, at, key.symbol, 12 if key.symbol == "halo" else 9, theme().colour(key.colour), paper)
