"""Small widgets that keep users' text as text, and the wheel for scrolling."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.core.messages import Text
from workbench.ui.theme import GAP, theme

Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None
_HISTORY_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
SECONDS_PER_TURN = 0.005
"""How long to go on building widgets before the event loop gets a turn."""
Part = QWidget | QLayout | None


def label(text: Text = "", style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(style)
    widget.setText(str(text))
    return widget


def tooltip(text: Text) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(str(text))}</p>" if text else ""


def without_flags(text: Text) -> str:
    """Messages about files name the command line's options, which the window has fields for."""
    return re.sub(r" ?[(（]--[a-z][^)）]*[)）]", "", str(text))


def button(text: Text, action: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(str(text).replace("&", "&&"))
    widget.setObjectName(style)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: action())
    return widget


def row(*parts: Part, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if layout := content.layout():  # or what is added would be squashed until the area caught up
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(layout: Box, parts: tuple[Part, ...], gap: int, margin: int) -> Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


class ElidedLabel(QLabel):
    """One line that ends in "…" where it does not fit, and never asks for a new layout when its text changes."""

    def __init__(self, text: Text = "", style: str = "") -> None:
        super().__init__(" ", textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.full_text = ""
        self.show_text(text)

    def show_text(self, text: Text) -> None:
        if (shown := str(text)) != self.full_text:
            self.full_text = shown
            self.setAccessibleName(shown)
            self.setToolTip(tooltip(shown))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(self.full_text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class IconButton(QToolButton):
    def __init__(self, icon: str, name: Text, action: Callable[[], object] | None = None, role: str = "muted") -> None:
        super().__init__()
        self._role = role
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # a click then finishes whatever is being typed
        self.setIconSize(QSize(16, 16))
        self.show_as(icon, name)
        theme().changed.connect(self._tint)
        if action:
            self.clicked.connect(lambda: action())

    def show_as(self, icon: str, name: Text) -> None:
        if str(name) != self.accessibleName():
            self._icon = icon
            self.setAccessibleName(str(name))
            self.setToolTip(str(name))
            self._tint()

    def _tint(self) -> None:
        self.setIcon(theme().icon(self._icon, self._role))


class ComboBox(QComboBox):
    def __init__(self, name: Text, picked: Callable[[Any], object]) -> None:
        super().__init__()
        self._options: Mapping[Any, Text] = {}
        self._has_opened = False
        self.setAccessibleName(str(name))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setMaxVisibleItems(16)
        self.activated.connect(lambda index: picked(list(self._options)[index]))

    def show_options(self, options: Mapping[Any, Text], value: Any) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([str(text) for text in options.values()])
        self.setCurrentIndex(list(options).index(value) if value in options else -1)

    def showPopup(self) -> None:
        if not self._has_opened:  # the usual delegate ignores the style sheet
            self._has_opened = True
            self.view().setItemDelegate(QStyledItemDelegate(self.view()))
        self.view().ensurePolished()
        longest = max(map(str, self._options.values()), key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 44, 480))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option, painter = QStyleOptionComboBox(), QStylePainter(self)
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText() or self.placeholderText(), Qt.TextElideMode.ElideRight, self.width() - 32
        )
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ValueBox(QLineEdit):
    """Reports what was typed once it is finished. Until typing starts, Undo belongs to the window."""

    typed = Signal(str)

    def __init__(self, name: Text) -> None:
        super().__init__()
        self.setAccessibleName(str(name))
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str, placeholder: str) -> None:
        self.setPlaceholderText(placeholder)
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        is_shortcut = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and not self.isModified() and any(map(event.matches, _HISTORY_KEYS)):  # type: ignore[attr-defined]
            return False
        return super().event(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.typed.emit(self.text())


class Slider(QSlider):
    """Jumps to where it is clicked."""

    def __init__(self, name: Text) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(str(name))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(
                QStyle.sliderValueFromPosition(
                    self.minimum(), self.maximum(), round(event.position().x()) - 8, self.width() - 16
                )
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
