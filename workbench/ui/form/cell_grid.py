"""A small grid of cells to type in."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QTableWidget

from workbench.core.messages import Text
from workbench.ui.theme import SMALL

LINE_HEIGHT, MOST_LINES = 24, 8
Move = QTableWidget.CursorAction


class CellGrid(QTableWidget):
    def __init__(self, name: Text) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(str(name))
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.verticalHeader().setDefaultSectionSize(LINE_HEIGHT)

    def fit_height(self, scrolls_across: bool = False) -> None:
        self.ensurePolished()
        frame = self.horizontalHeader().sizeHint().height() + SMALL
        frame += scrolls_across * self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(frame + self.verticalHeader().defaultSectionSize() * min(self.rowCount(), MOST_LINES))

    def moveCursor(self, move: QTableWidget.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab leaves after the last cell. Qt's would go round for ever."""
        old, new = self.currentIndex(), super().moveCursor(move, modifiers)
        has_wrapped = (move == Move.MoveNext and new < old) or (move == Move.MovePrevious and old < new)
        return QModelIndex() if has_wrapped and old.isValid() else new
