"""The data as a grid: each column headed by its kind, its outline and its gaps."""

import csv
import io
from typing import Any

from PySide6.QtCore import QEvent, QItemSelectionModel, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.messages import tr
from workbench.data.column import Column
from workbench.data.kinds import EVERY_KIND
from workbench.data.table import Table
from workbench.ui.data.thumbnails import Thumbnails
from workbench.ui.pictures.sheet import FrameModel, Index, SheetView
from workbench.ui.theme import GAP, theme
from workbench.ui.widgets import tooltip
from workbench.workspace.edits.rows import DeleteRows
from workbench.workspace.edits.values import SetCells

HEADER_HEIGHT, OUTLINE_HEIGHT, NARROWEST = 72, 18, 104
MOST_CELLS_TYPED = 100_000


class DataModel(FrameModel):
    edited = Signal(object)

    def __init__(self, is_editable: bool) -> None:
        super().__init__()
        self._flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if is_editable:
            self._flags |= Qt.ItemFlag.ItemIsEditable

    def flags(self, index: Index) -> Qt.ItemFlag:
        return self._flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return (
                str(self.frame.index[section] + 1)
                if role == Qt.ItemDataRole.DisplayRole and section < len(self.frame)
                else None
            )
        return (
            tooltip(self.headings[section])
            if role == Qt.ItemDataRole.ToolTipRole
            else super().headerData(section, orientation, role)
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.EditRole:
            return "" if self.is_missing(index.row(), index.column()) else str(self.value(index.row(), index.column()))
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.data(index, Qt.ItemDataRole.EditRole):
            self.edited.emit(SetCells(rows=[index.row()], texts={self.headings[index.column()]: [value]}))
        return True


class Header(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.columns: list[Column] = []
        self.current = 0
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, HEADER_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section >= len(self.columns):
            return
        column, colour, inner = self.columns[section], theme().colour, rect.adjusted(GAP, 4, -GAP, -5)
        painter.fillRect(rect, colour("accent_soft" if section == self.current else "surface"))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), colour("border"))
        gaps = tr("{count} missing", count=column.n_missing) if column.n_missing else ""
        lines = (
            (column.name, "text", 12, 0),
            (str(EVERY_KIND[column.kind.value]), "muted", 11, 16),
            (gaps, "danger", 11, 29),
        )
        for text, role, pixels, top in lines:
            font = QFont(self.font())
            font.setPixelSize(pixels)
            font.setBold(role == "text")
            painter.setFont(font)
            painter.setPen(colour(role))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
            painter.drawText(inner.adjusted(0, top, 0, 0), Qt.TextFlag.TextSingleLine, shown)
        heights = column.outline
        width = min(inner.width() / max(len(heights), 1), 14)
        for bar, height in enumerate(heights):
            tall = max(OUTLINE_HEIGHT * height / heights.max(), 1) if height else 0
            area = QRectF(inner.left() + bar * width, inner.bottom() + 1 - tall, width - 1, tall)
            painter.fillRect(area, colour("muted" if column.is_category else "accent", 0.7))


class Grid(SheetView):
    column_picked = Signal()

    def __init__(self, is_editable: bool = True) -> None:
        self.cells, self.header, self._is_editable = DataModel(is_editable), Header(), is_editable
        super().__init__(self.cells)
        self.thumbnails = Thumbnails(self)
        self.setHorizontalHeader(self.header)
        self.setSortingEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.header.sectionPressed.disconnect()  # selecting a whole column would visit every row
        self.header.sectionPressed.connect(self._pick_heading)
        self.selectionModel().currentColumnChanged.connect(self._follow_cursor)

    @property
    def column(self) -> Column:
        return self.header.columns[self.header.current]

    def show_table(self, table: Table) -> None:
        """After an edit, the view stays where it was."""
        names, cursor = list(table.columns), self.currentIndex()
        is_same, scrolled = (
            names == list(self.cells.headings),
            (self.horizontalScrollBar().value(), self.verticalScrollBar().value()),
        )
        self.header.columns = list(table.columns.values())
        self.header.current = min(self.header.current, len(names) - 1)
        self.cells.show_frame(table.frame, names, is_result=False, keep_view=is_same)
        self.thumbnails.show_columns(self.header.columns)
        if not is_same:
            self.fit_columns(NARROWEST)
        elif cursor.isValid() and not self.currentIndex().isValid():
            self.setCurrentIndex(self.cells.index(min(cursor.row(), len(table) - 1), cursor.column()))
        self.verticalHeader().setFixedWidth(
            self.fontMetrics().horizontalAdvance(str(table.frame.index.max() + 1 if len(table) else 0)) + 2 * GAP + 2
        )
        self.horizontalScrollBar().setValue(scrolled[0])
        self.verticalScrollBar().setValue(scrolled[1])
        self.header.viewport().update()

    def rewind(self) -> None:
        self.header.current = next((at for at, column in enumerate(self.header.columns) if column.is_media), 0)
        self.thumbnails.kept.clear()  # the files may have changed
        self.selectionModel().clear()
        if place := self.header.current:  # or gaining the focus would pick the first column
            self.selectionModel().setCurrentIndex(
                self.cells.index(0, place), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.scrollTo(self.cells.index(0, 0))

    def pick(self, section: int) -> None:
        self.header.current = section
        self.header.viewport().update()
        self.column_picked.emit()

    def reveal(self, section: int) -> None:
        self.scrollTo(self.cells.index(max(self.rowAt(0), 0), section))
        self.pick(section)

    def delete_rows(self) -> None:
        if rows := self.selected()[0]:
            self.cells.edited.emit(DeleteRows(spans=[(rows[0], rows[-1])]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, columns = self.selected()
        if not (self._is_editable and rows):
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Paste):
            self._type_block(rows[0], columns[0], _cells(QGuiApplication.clipboard().text()))
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and len(rows) * len(columns) <= MOST_CELLS_TYPED:
            self._type_block(rows[0], columns[0], [[""] * len(columns)] * len(rows))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        """With a cell selected, Paste fills cells, rather than opening the clipboard as a new table."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.matches(QKeySequence.StandardKey.Paste) and bool(self.selected()[0]))
            return event.isAccepted()
        return super().event(event)

    def _type_block(self, top: int, left: int, block: list[list[str]]) -> None:
        width = max(map(len, block), default=0)
        texts = {
            name: [(row + [""] * width)[at] for row in block]
            for at, name in enumerate(self.cells.headings[left : left + width])
        }
        if width:
            self.cells.edited.emit(SetCells(rows=list(range(top, top + len(block))), texts=texts, width=width))

    def _pick_heading(self, section: int) -> None:
        self.pick(section)
        self.setCurrentIndex(self.cells.index(max(self.rowAt(0), 0), section))

    def _follow_cursor(self, index: Index) -> None:
        if index.isValid() and index.column() != self.header.current:
            self.pick(index.column())


def _cells(text: str) -> list[list[str]]:
    """Spreadsheets quote a cell that has a line break. A quote that does not close is the user's own."""
    try:
        return list(csv.reader(io.StringIO(text), "excel-tab", strict=True))
    except csv.Error:
        return [line.split("\t") for line in text.splitlines()]
