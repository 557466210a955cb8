"""Fonts and text for exports. Lengths are in pixels of 1/96 inch, whatever the resolution."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextLayout, QTextOption

from workbench.core.messages import Text
from workbench.ui.pictures.painting import pen
from workbench.ui.theme import export_colours

LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


@contextmanager
def coloured(theme: str) -> Iterator[None]:
    token = export_colours.set(theme)
    try:
        yield
    finally:
        export_colours.reset(token)


def font(pixels: int = 11, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(pixels)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths hold at any scale
    made.setFeature(QFont.Tag("liga"), 0)  # or a search of the PDF for "fit" finds nothing
    return made


class Ink:
    """A way of writing plain text."""

    def __init__(self, pixels: int = 11, colour: str = "text", bold: bool = False) -> None:
        self.font, self.colour = font(pixels, bold), colour
        self.metrics = QFontMetrics(self.font)
        self.height = self.metrics.height()

    def width(self, text: Text) -> int:
        return self.metrics.horizontalAdvance(_one_line(text)) + 2

    def line(self, painter: QPainter, area: QRectF, text: Text, side: Qt.AlignmentFlag = LEFT) -> None:
        """One line, cut short if it must be."""
        shown = self.metrics.elidedText(_one_line(text), Qt.TextElideMode.ElideRight, int(area.width()))
        painter.setFont(self.font)
        painter.setPen(pen(self.colour))
        painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)

    def wrapped(self, text: Text, width: float, most: int | None = None) -> list[str]:
        """Its lines. If there would be more than `most`, the last holds the rest, for `line` to cut short."""
        whole = _one_line(text).encode("utf-16-le", "replace")  # Qt counts in these units
        layout, starts = QTextLayout(whole.decode("utf-16-le"), self.font), list[int]()
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        while whole and len(starts) != most and (line := layout.createLine()).isValid():
            line.setLineWidth(width - 2)
            starts.append(2 * line.textStart())
        layout.endLayout()
        return [whole[start:end].decode("utf-16-le").strip() for start, end in pairwise([*starts, len(whole)])]

    def lines(self, painter: QPainter, area: QRectF, lines: list[str], side: Qt.AlignmentFlag = LEFT) -> None:
        for place, text in enumerate(lines):
            self.line(painter, QRectF(area.x(), area.y() + place * self.height, area.width(), self.height), text, side)


def _one_line(text: Text) -> str:
    return " ".join(str(text).splitlines())
