"""Layouts, buttons, and labels that keep users' text as text."""

import html
import re
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.core.messages import Text
from workbench.ui.chores import discard
from workbench.ui.theme import GAP, theme

Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None
Part = QWidget | QLayout | None


def label(text: Text = "", style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(style)
    widget.setText(str(text))
    return widget


def tooltip(text: Text) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(str(text))}</p>" if text else ""


def verbatim(text: Text) -> str:
    """For a button or a menu, where "&" would mark a shortcut."""
    return str(text).replace("&", "&&")


def without_flags(text: Text) -> str:
    """Messages about files name the command line's options, which the window has fields for."""
    return re.sub(r" ?[(（]--[a-z][^)）]*[)）]", "", str(text))


def button(text: Text, action: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(verbatim(text))
    widget.setObjectName(style)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: action())
    return widget


def passing_menu(parent: QWidget) -> QMenu:
    """One that is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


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
            widget.blockSignals(True)  # or losing the focus would report what was half typed
            discard(widget)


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
