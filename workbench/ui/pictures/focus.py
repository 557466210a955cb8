"""Showing that a picture or a table has the keyboard, and what its keys are."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.core.messages import Text
from workbench.ui.pictures.painting import pen
from workbench.ui.theme import GAP
from workbench.ui.widgets import STRETCH, column, label

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason


class FocusRing(QWidget):
    """Lies over a card once Tab has reached its body, so that nothing moves. The keys show until one is pressed."""

    def __init__(self, card: QWidget, body: QWidget, keys: Text) -> None:
        super().__init__(card)
        self._card, self.keys = card, label(keys, "badge", wrap=True)
        self.keys.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(STRETCH, self.keys, margin=GAP // 2))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        body.setAccessibleDescription(str(keys))
        body.installEventFilter(self)
        body.destroyed.connect(self.deleteLater)

    def eventFilter(self, body: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self.setVisible(event.gotFocus() and event.reason() in _BY_TAB)
            self.keys.show()
            self.raise_()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() != Qt.Key.Key_Shift:
            self.keys.hide()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyRelease:
            return event.key() in ENTER  # or a presentation would take the focus back
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.Resize):
            self.resize(self._card.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen("accent", 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)
