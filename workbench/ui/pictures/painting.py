"""Painting marks. Everything is drawn in pixels, which keeps lines and text sharp at any zoom."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, singledispatch
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.messages import Text
from workbench.figures.gallery import in_lines
from workbench.figures.marks import Arrows, Band, Boxes, Extent, Image, Labels, Line, Mark, Points, Rule
from workbench.ui.theme import export_colours, theme

NAME_GAP = 6
"""In pixels, between the names in neighbouring boxes."""
_FAR = 1e5  # pixels; Qt overflows on coordinates much further off
_fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

GridLines = tuple[list[float], list[float]]
"""Their places along x, and along y."""


class Mapping(NamedTuple):
    """From data to pixels."""

    extent: Extent
    rect: QRectF

    def x(self, x: Floats | float) -> Any:
        left, right = self.extent[:2]
        return _near(self.rect.left() + (x - left) * (self.rect.width() / (right - left)))

    def y(self, y: Floats | float) -> Any:
        bottom, top = self.extent[2:]
        return _near(self.rect.bottom() - (y - bottom) * (self.rect.height() / (top - bottom)))

    def box(self, extent: Extent) -> QRectF:
        left, right, bottom, top = extent
        return QRectF(QPointF(self.x(left), self.y(top)), QPointF(self.x(right), self.y(bottom)))


def _near(pixels: Any) -> Any:
    """`np.clip`, which takes several times as long over a few numbers."""
    return np.minimum(np.maximum(pixels, -_FAR), _FAR)


def pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    """It is shared, so must not be changed."""
    return _pen(theme().colours.get(colour, colour), width, dashed)


@lru_cache(maxsize=512)
def _pen(colour: str, width: float, dashed: bool) -> QPen:
    made = QPen(QColor(colour), width, j=Qt.PenJoinStyle.BevelJoin)
    if dashed:
        made.setDashPattern([4, 4])
    return made


@contextmanager
def restoring(painter: QPainter) -> Iterator[None]:
    """Even after a cancel, or Qt complains."""
    painter.save()
    try:
        yield
    finally:
        painter.restore()


def paint_symbol(painter: QPainter, at: QPointF, symbol: str, size: float, colour: QColor, paper: QColor) -> None:
    radius = size / 2
    match symbol:
        case "dot":
            painter.setPen(QPen(paper if size > 5 else colour, 0.9))  # a row of small dots would be all outline
            painter.setBrush(colour)
            painter.drawEllipse(at, radius, radius)
        case "ring":
            painter.setPen(QPen(colour, 1.5))
            painter.setBrush(paper)
            painter.drawEllipse(at, radius - 1, radius - 1)
        case "halo":
            painter.setPen(QPen(colour, 2 if size > 14 else 0.9))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, radius - 0.5, radius - 0.5)
        case "cross":
            arm = 0.6 * radius
            strokes = [QLineF(-arm, -arm, arm, arm).translated(at), QLineF(-arm, arm, arm, -arm).translated(at)]
            for ink, width in (theme().colour("text"), 0.36 * size), (colour, 0.2 * size):
                painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.RoundCap))
                painter.drawLines(strokes)


@lru_cache(maxsize=256)
def _sprites(symbol: str, size: float, colours: tuple[str, ...], paper: str, scale: float) -> QPixmap:
    """The symbol in each colour, side by side."""
    side = round((size + 4) * scale)
    sheet = QPixmap(side * len(colours), side)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        for place, colour in enumerate(colours):
            paint_symbol(painter, QPointF(place + 0.5, 0.5) * side / scale, symbol, size, QColor(colour), QColor(paper))
    return sheet


def paint_marks(marks: Sequence[Mark], painter: QPainter, to: Mapping, grid: GridLines) -> None:
    rect = to.rect
    with restoring(painter):
        painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
        if not any(isinstance(mark, Image) and mark.smooth for mark in marks):
            painter.setPen(pen("grid"))
            painter.drawLines([QLineF(x, rect.top(), x, rect.bottom()) for x in to.x(np.array(grid[0])).tolist()])
            painter.drawLines([QLineF(rect.left(), y, rect.right(), y) for y in to.y(np.array(grid[1])).tolist()])
        for mark in marks:
            checkpoint()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint(mark, painter, to)


@singledispatch
def paint(mark: Mark, painter: QPainter, to: Mapping) -> None:
    raise TypeError(f"The engine samples a {type(mark).__name__} before it is painted.")


@paint.register
def _(mark: Points, painter: QPainter, to: Mapping) -> None:
    x, y, rect = to.x(mark.x), to.y(mark.y), to.rect.adjusted(-10, -10, 10, 10)
    seen = (rect.left() < x) & (x < rect.right()) & (rect.top() < y) & (y < rect.bottom())
    x, y = x[seen], y[seen]
    index = np.zeros(len(x), int) if mark.index is None else mark.index[seen]
    colours, paper = tuple(theme().colours.get(name, name) for name in mark.colours), theme().colours["surface"]
    if export_colours.get():  # an export should stay vector, and the sprites belong to the window's thread
        for across, down, which in zip(x, y, index, strict=True):
            checkpoint()
            paint_symbol(painter, QPointF(across, down), mark.symbol, mark.size, QColor(colours[which]), QColor(paper))
    elif len(x):
        scale = painter.deviceTransform().m11()
        sheet = _sprites(mark.symbol, mark.size, colours, paper, scale)
        side = sheet.height()
        _fragments.resize(len(x))
        fragments = _fragments.ndarray()
        fragments[:] = 0, 0, 0, 0, side, side, 1 / scale, 1 / scale, 0, 1
        fragments[:, 0], fragments[:, 1], fragments[:, 2] = x, y, index * side
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*_fragments.drawargs(), sheet)  # type: ignore[call-arg]


@paint.register
def _(mark: Line, painter: QPainter, to: Mapping) -> None:
    if len(mark.x) > 1:
        painter.strokePath(
            pg.arrayToQPath(to.x(mark.x), to.y(mark.y), connect="finite"), pen(mark.colour, mark.width, mark.dashed)
        )


@paint.register
def _(mark: Band, painter: QPainter, to: Mapping) -> None:
    x, y = np.append(mark.x, mark.x[::-1]), np.append(mark.low, mark.high[::-1])
    outline: QPainterPath = pg.arrayToQPath(to.x(x), to.y(y))
    painter.fillPath(outline, theme().colour(mark.colour, mark.opacity))


@paint.register
def _(mark: Boxes, painter: QPainter, to: Mapping) -> None:
    opacities, usual = np.broadcast_to(mark.opacities, len(mark.extents)), painter.font()
    fonts = [(font, QFontMetrics(font)) for font in (usual, _smaller(usual))] if mark.texts else []
    (left, right), (bottom, top) = to.x(mark.extents[:, :2].T), to.y(mark.extents[:, 2:].T)
    painter.setPen(pen("text"))
    for box, colour in enumerate(mark.colours):
        rect = QRectF(QPointF(left[box], top[box]), QPointF(right[box], bottom[box]))
        painter.fillRect(rect, theme().colour(colour, opacities[box]))
        if mark.shortens:
            _write_name(mark.texts[box], painter, rect, fonts)
            continue
        for font, metrics in fonts:
            if rect.height() >= metrics.height() and rect.width() > metrics.horizontalAdvance(str(mark.texts[box])):
                painter.setFont(font)
                painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, str(mark.texts[box]))
                break
    painter.setFont(usual)


def _write_name(name: Text, painter: QPainter, rect: QRectF, fonts: list[tuple[QFont, QFontMetrics]]) -> None:
    """In the first way that shows it whole, or else the last that is low enough, cut short."""
    room, broken = int(rect.width()) - NAME_GAP, in_lines(name)
    ways = [
        (font, lines, [metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines])
        for font, metrics in fonts
        for lines in ([" ".join(str(name).split())], broken)
        if len(lines) * QFontInfo(font).pixelSize() <= rect.height()
    ]
    if ways:
        font, _, lines = next((way for way in ways if way[1] == way[2]), ways[-1])
        painter.setFont(font)
        height = min(rect.height() / len(lines), painter.fontMetrics().height())
        for place, line in enumerate(lines):
            area = QRectF(rect.left(), rect.center().y() + (place - len(lines) / 2) * height, rect.width(), height)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)


def _smaller(font: QFont) -> QFont:
    """For a number that would otherwise go unwritten beside its shorter neighbours."""
    small = QFont(font)
    small.setPixelSize(round(0.8 * QFontInfo(font).pixelSize()))
    return small


@paint.register
def _(mark: Rule, painter: QPainter, to: Mapping) -> None:
    rect = to.rect
    if mark.vertical:
        line = QLineF(to.x(mark.at), rect.top(), to.x(mark.at), rect.bottom())
    else:
        line = QLineF(rect.left(), to.y(mark.at), rect.right(), to.y(mark.at))
    painter.setPen(pen(mark.colour, 1 if mark.dashed else 2, mark.dashed))
    painter.drawLine(line)
    if mark.label:
        width, height = (
            painter.fontMetrics().horizontalAdvance(str(mark.label)) + 12,
            painter.fontMetrics().height() + 4,
        )
        left = line.x1() if line.x1() + width < rect.right() else line.x1() - width
        area = QRectF(left + 3, line.y1() + 1, width - 6, height)
        painter.fillRect(area, theme().colour("surface", 0.85))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(mark.label))


@paint.register
def _(mark: Arrows, painter: QPainter, to: Mapping) -> None:
    def point(at: complex) -> QPointF:
        return QPointF(at.real, at.imag)

    tails, heads = (to.x(mark.ends[:, ::2]) + 1j * to.y(mark.ends[:, 1::2])).T
    colour, parts = theme().colour(mark.colour, mark.opacity), np.broadcast_arrays(tails, heads, mark.widths, mark.gaps)
    for tail, head, width, gap in zip(*(part.tolist() for part in parts), strict=True):
        if tail == head:
            pulls = [head + (gap + 42) * way for way in (-0.6 - 0.8j, 0.6 - 0.8j)]
        else:
            pulls = [tail + (head - tail) * (share + 1j * mark.bend) for share in (1 / 3, 2 / 3)]
        way, size = (head - pulls[1]) / abs(head - pulls[1]), 6 + 1.6 * width
        tip = head - gap * way
        neck, shaft = tip - size * way, QPainterPath(point(tail))
        if tail == head or abs(head - tail) > gap + size:
            shift = 0 if tail == head else (neck - head) / 3
            shaft.cubicTo(point(pulls[0] + shift), point(pulls[1] + 2 * shift), point(neck))
            painter.strokePath(shaft, QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
        barb = QPainterPath()
        barb.addPolygon(QPolygonF([point(tip), *(point(neck + side * size * way) for side in (0.4j, -0.4j))]))
        painter.fillPath(barb, colour)


@paint.register
def _(mark: Labels, painter: QPainter, to: Mapping) -> None:
    metrics, points = painter.fontMetrics(), np.broadcast_arrays(to.x(mark.x), to.y(mark.y), mark.gaps)
    taken = [QRectF(x - 0.7 * gap, y - 0.7 * gap, 1.4 * gap, 1.4 * gap) for x, y, gap in zip(*points, strict=True)]
    painter.setPen(pen("text"))
    for text, x, y, gap in zip(mark.texts, *points, strict=True):
        shown = metrics.elidedText(" ".join(str(text).split()), Qt.TextElideMode.ElideMiddle, 150)
        width, height = metrics.horizontalAdvance(shown) + 4, metrics.height()
        across, down = np.copysign(gap + width / 2, x - to.rect.center().x()), gap + height / 2  # outwards first
        places = (
            QRectF(x + dx - width / 2, y + dy - height / 2, width, height)
            for dx, dy in ((across, 0), (0, down), (0, -down), (-across, 0))
        )
        if area := next((p for p in places if to.rect.contains(p) and not any(map(p.intersects, taken))), None):
            taken.append(area)
            painter.fillRect(area, theme().colour("surface", 0.7))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, shown)


@paint.register
def _(mark: Image, painter: QPainter, to: Mapping) -> None:
    height, width, _ = mark.pixels.shape
    image = QImage(mark.pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    box, scale = to.box(mark.extent), painter.deviceTransform().m11()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
    if (box.size() * scale).toSize() == image.size():
        box.setSize(image.size().toSizeF() / scale)  # pixel for pixel is a plain copy
    painter.drawImage(box, image if painter.paintEngine().type() == QPaintEngine.Type.Raster else image.copy())
