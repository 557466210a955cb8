"""A figure on screen: pyqtgraph's axes, zooming and panning around the painted marks."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFont,
    QHelpEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QToolTip

from workbench.engine.scene import Viewport
from workbench.figures.figure import Figure
from workbench.figures.marks import Extent, Points
from workbench.figures.palette import INK
from workbench.ui.data.pen import Pen
from workbench.ui.pictures.axis import AxisItem
from workbench.ui.pictures.focus import ENTER
from workbench.ui.pictures.painting import Mapping, paint_marks
from workbench.ui.pictures.pointer import Place, next_place
from workbench.ui.pictures.probing import NOTHING, Drag, Hit, handle, probe
from workbench.ui.theme import theme
from workbench.ui.widgets import tooltip

MOST_ZOOM = 1e6
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
ZOOM_KEYS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}


class MarksBox(pg.ViewBox):
    def __init__(self, font: QFont) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.figure: Figure | None = None
        self.pointer: Place | None = None
        """The keyboard's."""
        self.text_font = font
        self.axes = AxisItem("bottom", self, font), AxisItem("left", self, font)

    @property
    def extent(self) -> Extent:
        (left, right), (bottom, top) = self.state["viewRange"]
        return left, right, bottom, top

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.figure:
            painter.setFont(self.text_font)
            grid = self.axes[0].positions(), self.axes[1].positions()
            paint_marks([*self.figure.marks, *self._ring()], painter, Mapping(self.extent, self.rect()), grid)

    def _ring(self) -> list[Points]:
        x, y = np.reshape(self.pointer or (), (2, -1))
        return [Points("pointer", x, y, [INK], symbol="halo", size=16)] if self.pointer else []


class Plot(pg.GraphicsLayoutWidget):
    chosen = Signal(str, object)
    edited = Signal(object, bool)
    moved = Signal()

    def __init__(self, font: QFont, pen: Pen | None) -> None:
        super().__init__()
        self._pen = pen
        self.box = MarksBox(font)
        self.ci.setContentsMargins(2, 6, 12, 2)
        self.ci.setSpacing(0)
        for item, place in (self.box.axes[1], (0, 0)), (self.box, (0, 1)), (self.box.axes[0], (1, 1)):
            self.ci.addItem(item, *place)
        self.setAcceptDrops(False)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # filling is quicker than copying
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._is_zoomed = self._has_dragged = self._holds_pen = False
        self._pressed_at = QPointF()
        self._dragging: Drag | None = None
        self.box.sigRangeChangedManually.connect(self._zoom)
        self.box.sigResized.connect(self._keep_shape)
        self.box.sigResized.connect(self.moved)
        theme().changed.connect(self._restyle)
        self._restyle()

    def show_content(self, figure: Figure) -> None:
        earlier, self.box.figure = self.box.figure, figure
        self._is_zoomed = self._is_zoomed and earlier is not None and earlier.space == figure.space
        for item, axis in zip(self.box.axes, (figure.x, figure.y), strict=True):
            item.show_axis(axis)
        if not self._is_zoomed and self._home() != self.box.extent:
            self._fit()
        self.box.update()

    def viewport_state(self) -> Viewport:
        scale = self.devicePixelRatioF() * theme().zoom
        size = max(round(scale * self.box.width()), 16), max(round(scale * self.box.height()), 16)
        return (
            Viewport(*size, self.box.extent, self.box.figure.space)
            if (self._is_zoomed or self._drawn_extent()) and self.box.figure
            else Viewport(*size)
        )

    def reset_view(self) -> None:
        self._is_zoomed = False
        self._fit()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """A magnified picture is a smaller scene, stretched over the widget."""
        if not self.closed:
            self.setRange(QRectF(QPointF(), self.size().toSizeF() / theme().zoom), padding=0, disableAutoPixel=False)
            self.setTransform(QTransform.fromScale(theme().zoom, theme().zoom))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self._tell_of(self._data_at(QPointF(event.pos())), event.globalPos())
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pen and self._can_draw_at(event.position()) and event.button() == Qt.MouseButton.LeftButton:
            self._holds_pen = True
            self._pen.press(*self._data_at(event.position()), self._pixel())
            return
        self._pressed_at, self._dragging, self._has_dragged = event.position(), self._handle_at(event.position()), False
        if self._dragging is None:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pen and self._holds_pen:
            if self._can_draw_at(event.position()):
                self._pen.drag(*self._data_at(event.position()), self._pixel())
            return
        if self._dragging:
            (x, y), (left, right, bottom, top) = self._data_at(event.position()), self.box.extent
            self.edited.emit(self._dragging(min(max(x, left), right), min(max(y, bottom), top)), self._has_dragged)
            self._has_dragged = True
            return
        shape = Qt.CursorShape.CrossCursor if self._can_draw_at(event.position()) else Qt.CursorShape.ArrowCursor
        self.setCursor(Qt.CursorShape.OpenHandCursor if self._handle_at(event.position()) else shape)
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._holds_pen:
            self._release_pen()
            return
        was_dragging, self._dragging = self._dragging, None
        if was_dragging:
            return
        super().mouseReleaseEvent(event)
        is_click = (
            event.button() == Qt.MouseButton.LeftButton and (event.position() - self._pressed_at).manhattanLength() < 4
        )
        if is_click and self._is_inside(event.position()):
            self._click(self._data_at(event.position()))

    def hideEvent(self, event: QHideEvent) -> None:
        """A picture that goes in the middle of a stroke never hears of the button's release."""
        self._release_pen()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event) if self._can_draw_at(event.position()) else self.reset_view()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, (left, right, bottom, top), pointer = Qt.Key(event.key()), self.box.extent, self.box.pointer
        if key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._move_pointer(ARROWS[key])
        elif key in ARROWS:
            self.box.translateBy((ARROWS[key][0] * (right - left) / 10, ARROWS[key][1] * (top - bottom) / 10))
            self._zoom()
        elif key in ZOOM_KEYS:
            self.box.scaleBy((1 / ZOOM_KEYS[key], 1 / ZOOM_KEYS[key]), pointer)
            self._zoom()
        elif key in ENTER:
            self._click(pointer) if pointer else self._move_pointer((0, 0))
        elif key == Qt.Key.Key_Backspace:
            self._drop_pointer()
            self.chosen.emit(*NOTHING)
        else:
            event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._drop_pointer()
        super().focusOutEvent(event)

    def _move_pointer(self, way: tuple[int, int]) -> None:
        box = self.box
        if box.figure and (at := next_place(box.figure, box.pointer, way, box.extent, self._pixel())):
            box.pointer = at
            box.update()
            self._tell_of(at, self.mapToGlobal((box.mapViewToScene(QPointF(*at)) * theme().zoom).toPoint()))

    def _drop_pointer(self) -> None:
        if self.box.pointer:
            self.box.pointer = None
            self.box.update()
            QToolTip.hideText()

    def _tell_of(self, at: Place, on_screen: QPoint) -> None:
        hit = self._hit(at)
        QToolTip.showText(on_screen, tooltip("\n".join(map(str, hit.lines))) if hit else "", self)

    def _click(self, at: Place) -> None:
        if (figure := self.box.figure) and figure.on_click:
            self.edited.emit(figure.on_click(*at), False)
        else:
            hit = self._hit(at)
            self.chosen.emit(*hit.choice if hit else NOTHING)

    def _release_pen(self) -> None:
        if self._pen and self._holds_pen:
            self._holds_pen = False
            self._pen.release()

    def _drawn_extent(self) -> Extent | None:
        return self._pen.extent_for(self.box.figure) if self._pen and self.box.figure else None

    def _home(self) -> Extent:
        assert self.box.figure
        return self._drawn_extent() or self.box.figure.extent_in(self.box.width(), self.box.height())

    def _zoom(self, *_: object) -> None:
        self._is_zoomed = True
        self.moved.emit()

    def _keep_shape(self, *_: object) -> None:
        if self.box.figure and self.box.figure.keeps_shape:
            self._is_zoomed = False
            self._fit()

    def _fit(self) -> None:
        if self.box.figure:
            left, right, bottom, top = self._home()
            least = [max((high - low) / MOST_ZOOM, abs(high) * 1e-11) for low, high in ((left, right), (bottom, top))]
            self.box.state["limits"] |= {
                "xRange": [least[0], (right - left) * 1e3],
                "yRange": [least[1], (top - bottom) * 1e3],
            }
            self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def _restyle(self) -> None:
        self.setBackground(theme().colour("surface"))
        self.resizeEvent(None)

    def _data_at(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(position / theme().zoom)
        return point.x(), point.y()

    def _pixel(self) -> tuple[float, float]:
        left, right, bottom, top = self.box.extent
        return (right - left) / max(self.box.width(), 1), (top - bottom) / max(self.box.height(), 1)

    def _can_draw_at(self, position: QPointF) -> bool:
        return self._drawn_extent() is not None and self._is_inside(position)

    def _is_inside(self, position: QPointF) -> bool:
        return bool(self.box.sceneBoundingRect().contains(position / theme().zoom))

    def _hit(self, at: Place) -> Hit | None:
        return probe(self.box.figure, *at, self._pixel()) if self.box.figure else None

    def _handle_at(self, position: QPointF) -> Drag | None:
        return handle(self.box.figure, *self._data_at(position), self._pixel()) if self.box.figure else None
