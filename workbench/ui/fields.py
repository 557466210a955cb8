"""Controls for a value. They leave the wheel to scroll the form."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QKeySequence, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
)

from workbench.core.messages import Text

_HISTORY_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo


def finish_typing() -> None:
    """A box reports its text when it loses the focus, which on some systems a button does not take."""
    if typing := QApplication.focusWidget():
        typing.clearFocus()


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
        self.view().setUniformItemSizes(True)  # type: ignore[attr-defined]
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

    def hidePopup(self) -> None:
        """Qt does not tell a box that the mouse left it for its list, so it would stay lit."""
        super().hidePopup()
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, self.rect().contains(self.mapFromGlobal(QCursor.pos())))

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
