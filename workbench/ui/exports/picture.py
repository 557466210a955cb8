"""A card's title, legend, picture and caption, painted at any size."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEngine, QPainter

from workbench.core.messages import Text, without_hints
from workbench.engine.renderer import Renderer
from workbench.engine.sampling import Window
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Axis, Figure
from workbench.figures.marks import Extent, Image, Mark
from workbench.figures.view import Content, Notice, Sheet
from workbench.ui.exports.devices import as_image
from workbench.ui.exports.grid import Cells, Grid
from workbench.ui.exports.ink import Ink, font
from workbench.ui.pictures.legend import KeyLines
from workbench.ui.pictures.painting import GridLines, Mapping, paint_marks, restoring
from workbench.ui.pictures.ticks import Ticks
from workbench.ui.pictures.tree_painting import paint_tree, place
from workbench.ui.theme import GAP, SMALL

MOST_CAPTION_LINES, MOST_COLUMNS, SMALLEST_PLOT = 5, 12, 16
FINEST_SCALE = 2
"""In a finer raster, a lone point would be too small to see."""


class Picture(NamedTuple):
    title: Text
    content: Content
    zoom: Extent | None = None
    """The part in view: of a plot in its own units, and of a tree in shares of the whole, counted from the top."""

    def paint(self, painter: QPainter, area: QRectF, scale: float = 1, seconds: float = 4) -> None:
        """The device has `scale` dots to a pixel. A surface may take about `seconds`."""
        content, strong, small = self.content, Ink(13, bold=True), Ink(colour="muted")
        area = area.adjusted(GAP, GAP, -GAP, -SMALL)
        strong.lines(painter, area, title := strong.wrapped(self.title, area.width(), 2))
        area.setTop(area.top() + len(title) * strong.height + SMALL)
        keys = [key._replace(label=without_hints(key.label)) for key in getattr(content, "legend", ())]
        legend = KeyLines(keys, font(), area.width())
        legend.paint(painter, area.topLeft())
        caption = small.wrapped(without_hints(getattr(content, "caption", "")), area.width(), MOST_CAPTION_LINES)
        area.adjust(0, legend.height + GAP, 0, -len(caption) * small.height - SMALL)
        small.lines(painter, area.translated(0, area.height() + SMALL), caption)
        with restoring(painter):
            painter.setFont(font())
            match content:
                case Figure():
                    _paint_figure(painter, area, content, self.zoom, scale, seconds)
                case Diagram():
                    _paint_diagram(painter, area, content, self.zoom or (0, 1, 1, 0))
                case Sheet():
                    _paint_sheet(painter, area, content)
                case Notice():
                    small.lines(
                        painter, area.translated(0, area.height() / 3), small.wrapped(content.text, area.width())
                    )


def _paint_figure(
    painter: QPainter, area: QRectF, figure: Figure, zoom: Extent | None, scale: float, seconds: float
) -> None:
    ink, (left, right, bottom, top) = Ink(colour="muted"), zoom or figure.extent
    across, up = Ticks(figure.x, ink.metrics, True), Ticks(figure.y, ink.metrics, False)
    box = area.adjusted(up.thickness(bottom, top, area.height()), 0, -GAP, 0)
    box.setWidth(max(box.width(), SMALLEST_PLOT))
    box.setHeight(max(box.height() - across.thickness(left, right, box.width()), SMALLEST_PLOT))
    whole = replace(figure, x=Axis("", left, right), y=Axis("", bottom, top))
    left, right, bottom, top = extent = whole.extent_in(box.width(), box.height())
    x_span, y_span, to = (left, right, box.width()), (bottom, top, box.height()), Mapping(extent, box)
    scale /= ceil(scale / FINEST_SCALE)
    window = Window(extent, round(box.width() * scale), round(box.height() * scale))
    marks, grid = Renderer().finished(figure, window, seconds).marks, (across.grid(*x_span), up.grid(*y_span))
    is_vector = painter.paintEngine().type() != QPaintEngine.Type.Raster
    paint_marks(_flattened(marks, to, grid, scale) if is_vector else marks, painter, to, grid)
    up.paint(painter, box, area, bottom, top)
    across.paint(painter, box, area.adjusted(0, 0, GAP, 0), left, right)


def _flattened(marks: Sequence[Mark], to: Mapping, grid: GridLines, scale: float) -> Sequence[Mark]:
    """A raster merged with what lies beneath it, since PDF viewers give dots on a clear ground a grey fringe."""
    images = list(takewhile(lambda mark: isinstance(mark, Image), marks))
    if all(image.smooth for image in images if isinstance(image, Image)):
        return marks
    flat = as_image(lambda on, area: paint_marks(images, on, Mapping(to.extent, area), grid), to.rect.size(), scale)
    pixels = np.asarray(flat.convert("RGBA")).take([2, 1, 0, 3], axis=2)
    return [Image("", pixels, to.extent, smooth=False), *marks[len(images) :]]


def _paint_diagram(painter: QPainter, area: QRectF, diagram: Diagram, part: Extent) -> None:
    left, right, bottom, top = part
    width, height = area.width() / (right - left), area.height() / (bottom - top)
    whole = QRectF(area.left() - left * width, area.top() - top * height, width, height)
    painter.setClipRect(area)
    paint_tree(painter, diagram, place(diagram, whole, area), area)


def _paint_sheet(painter: QPainter, area: QRectF, sheet: Sheet) -> None:
    """As much as there is room for."""
    grid = Grid(Cells.of(sheet, max(int(area.height()) // 12, 1), MOST_COLUMNS), area.width())
    painter.setClipRect(area)
    top = area.top()
    for row in None, *range(len(grid.cells.rows)):
        if top + grid.height(row) > area.bottom():
            break
        grid.paint(painter, QPointF(area.left(), top), row)
        top += grid.height(row)
