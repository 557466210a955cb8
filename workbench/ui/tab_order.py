"""Tab goes through a window as it is laid out. Qt would go by when each widget was made, and many are made late."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class Dialog(QDialog):
    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forward)


def order_tabs(window: QWidget) -> None:
    for before, after in pairwise(_stops(window)):
        window.setTabOrder(before, after)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    children = widget.findChildren(QWidget, options=_DIRECT)
    for child in dict.fromkeys([*_laid_out(widget.layout(), children), *children]):
        if child.isVisible() and not child.isWindow():
            yield from _stops(child)


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`: PySide keeps an item's wrapper after Qt deletes it, and takes a later object for that item."""
    if layout is None:
        return
    parts: list[QWidget | QLayout] = [*widgets, *layout.findChildren(QLayout, options=_DIRECT)]
    for part in sorted((part for part in parts if layout.indexOf(part) >= 0), key=layout.indexOf):
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
