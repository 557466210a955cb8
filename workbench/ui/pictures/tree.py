"""A tree on screen: zooming, panning, selecting and folding."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.figures.diagram import Diagram
from workbench.figures.marks import Extent
from workbench.ui.pictures.focus import ENTER
from workbench.ui.pictures.plot import ZOOM_KEYS
from workbench.ui.pictures.tree_card import CARD_HEIGHT
from workbench.ui.pictures.tree_painting import FULL_LEVEL, Placed, level_positions, paint_tree, place
from workbench.ui.theme import theme
from workbench.ui.widgets import tooltip

MOST_ZOOM = 1e7


class TreeView(QWidget):
    chosen = Signal(str, object)

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self.diagram: Diagram | None = None
        self._font, self._zoom, self._origin = font, 1.0, QPointF()
        self._pressed_at = self._last_at = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_content(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.update()

    def reset_view(self) -> None:
        self._zoom, self._origin = 1.0, QPointF()
        self.update()

    def placed(self) -> Placed:
        assert self.diagram
        return place(self.diagram, self._sheet(), self._area())

    def part_in_view(self) -> Extent:
        """In shares of the whole, counted from the left and the top."""
        sheet, area = self._sheet(), self._area()
        left, top = -sheet.left() / sheet.width(), -sheet.top() / sheet.height()
        return left, left + area.width() / sheet.width(), top + area.height() / sheet.height(), top

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().colour("surface"))
            painter.scale(theme().zoom, theme().zoom)
            painter.setFont(self._font)
            if self.diagram:
                paint_tree(painter, self.diagram, self.placed(), self._area())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.diagram:
            node = self._node_at(QPointF(event.pos()) / theme().zoom)
            QToolTip.showText(event.globalPos(), "" if node is None else tooltip(self.diagram.describe(node)), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.3 ** (event.angleDelta().y() / 120), _position(event))

    def zoom_by(self, factor: float, at: QPointF) -> None:
        """Whatever is at `at` stays there."""
        before, levels = self._sheet(), self._levels()
        self._zoom = min(max(self._zoom * factor, 1), MOST_ZOOM)
        down = float(np.interp(at.y() - before.top(), levels, self._levels()))
        self._origin = QPointF(
            at.x() - (at.x() - before.left()) * self._sheet().width() / before.width(), at.y() - down
        )
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last_at = _position(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._origin, self._last_at = self._sheet().topLeft() + _position(event) - self._last_at, _position(event)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (_position(event) - self._pressed_at).manhattanLength() < 4:
            self.chosen.emit("node", self._node_at(_position(event)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, node = QPointF(-10, -10), self._node_at(_position(event))
        self.reset_view() if node is None else self._fold(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows walk the tree, Enter folds, and + and - zoom."""
        assert self.diagram
        key, diagram = Qt.Key(event.key()), self.diagram
        node, shown, placed = (diagram.path or [0])[-1], diagram.layout.nodes.tolist(), self.placed()
        if key in ZOOM_KEYS:
            self.zoom_by(ZOOM_KEYS[key], QPointF(placed.x[node], placed.y[node]))
        elif key in ENTER:
            self._fold(node)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and node in shown:
            self._walk_to(shown[(shown.index(node) + (1 if key == Qt.Key.Key_Right else -1)) % len(shown)])
        elif key == Qt.Key.Key_Up:
            self._walk_to(int(diagram.parents[node]))
        elif key == Qt.Key.Key_Down:
            self._walk_to(next((other for other in shown[1:] if diagram.parents[other] == node), node))
        elif key == Qt.Key.Key_Backspace:
            self.chosen.emit("node", None)
        else:
            event.ignore()

    def _walk_to(self, node: int) -> None:
        """It is brought into view, and described if it is only a dot."""
        assert self.diagram
        placed, area = self.placed(), self._area()
        if not area.contains(at := QPointF(placed.x[node], placed.y[node])):
            self._origin = self._sheet().topLeft() + area.center() - at
            placed = self.placed()
        self.chosen.emit("node", node)
        at = QPointF(placed.x[node], placed.y[node]) * theme().zoom
        is_dot = not placed.widths[node]
        QToolTip.showText(self.mapToGlobal(at.toPoint()), tooltip(self.diagram.describe(node) if is_dot else ""), self)

    def _fold(self, node: int) -> None:
        if self.diagram and self.diagram.is_split[node]:
            self.chosen.emit("folded", self.diagram.folded ^ {node})

    def _n_levels(self) -> int:
        return int(self.diagram.depths[self.diagram.layout.nodes[-1]]) + 1 if self.diagram else 1

    def _levels(self) -> np.ndarray:
        assert self.diagram
        size = self._sheet().size()
        return np.array([0, *level_positions(self.diagram, size)[0], size.height()])

    def _area(self) -> QRectF:
        """The widget, before it is magnified."""
        return QRectF(QPointF(), self.size().toSizeF() / theme().zoom)

    def _sheet(self) -> QRectF:
        """It grows taller only until every level has room for cards, and always covers the widget."""
        area = self._area()
        width = area.width() * self._zoom
        height = max(area.height(), min(area.height() * self._zoom**0.5, (FULL_LEVEL + 8) * self._n_levels()))
        left, top = (
            min(max(self._origin.x(), area.width() - width), 0),
            min(max(self._origin.y(), area.height() - height), 0),
        )
        return QRectF(left, top, width, height)

    def _node_at(self, position: QPointF) -> int | None:
        x, y, widths, visible = self.placed()
        across, down = np.abs(x[visible] - position.x()), np.abs(y[visible] - position.y())
        is_card = widths[visible] > 0
        near = np.flatnonzero(
            (across < np.where(is_card, widths[visible] / 2, 8)) & (down < np.where(is_card, CARD_HEIGHT / 2, 8))
        )
        return int(visible[near[np.hypot(across, down)[near].argmin()]]) if len(near) else None


def _position(event: QMouseEvent | QWheelEvent) -> QPointF:
    return event.position() / theme().zoom
