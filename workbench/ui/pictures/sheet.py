"""A table that sorts, and copies into a spreadsheet."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QCursor, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QToolTip

from workbench.core.messages import tr
from workbench.figures.cells import cell_text, format_for
from workbench.figures.view import Sheet
from workbench.ui.pictures.focus import ENTER
from workbench.ui.theme import theme
from workbench.ui.widgets import tooltip
from workbench.workspace.export import spreadsheet_text

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _TOOLTIP, _ALIGNMENT = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.TextAlignmentRole,
)
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
ROWS_MEASURED, COLUMNS_MEASURED, WIDEST_COLUMN = 30, 100, 300
PADDING, LEAST_PADDING, SHORTEST_NAME = 24, 16, 110
MOST_CELLS_COPIED = 200_000


class FrameModel(QAbstractTableModel):
    """Reads cells only as they are painted."""

    frame: pd.DataFrame

    def __init__(self) -> None:
        super().__init__()
        self.show_frame(pd.DataFrame(), [], is_result=True)

    def show_frame(
        self, frame: pd.DataFrame, headings: Sequence[str], is_result: bool, keep_view: bool = False
    ) -> None:
        is_reset = not (keep_view and frame.shape == self.frame.shape)
        if is_reset:
            self.beginResetModel()
        self.frame, self.headings, self._order = frame, headings, range(len(frame))
        self._is_number = [dtype.kind in "iuf" for dtype in frame.dtypes]
        self._arrays: dict[int, Any] = {}
        self._formats = [format_for(frame.iloc[:, at]) for at in range(len(headings))] if is_result else []
        if is_reset:
            self.endResetModel()
        elif frame.size:
            self.dataChanged.emit(self.index(0, 0), self.index(len(frame) - 1, len(headings) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, 0)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self._order[section] + 1) if role == _DISPLAY else None
        if role == _ALIGNMENT:
            return self.alignment(section)
        return self.headings[section] if role == _DISPLAY else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        return (
            tooltip(self.text(index.row(), index.column()))
            if role == _TOOLTIP and not self._is_number[index.column()]
            else None
        )

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return _RIGHT if self._is_number[column] else _LEFT

    def value(self, row: int, column: int) -> Any:
        if column not in self._arrays:
            self._arrays[column] = self.frame.iloc[:, column].array
        return self._arrays[column][self._order[row]]

    def is_missing(self, row: int, column: int) -> bool:
        return pd.isna(self.value(row, column)) is True

    def part(self, rows: range, columns: range) -> pd.DataFrame:
        part = self.frame.iloc[list(self._order[rows.start : rows.stop]), list(columns)]
        return part.set_axis(self.headings[columns.start : columns.stop], axis=1)

    def text(self, row: int, column: int) -> str:
        return cell_text(self.value(row, column), self._formats[column] if self._formats else "{:.10g}".format)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._order = range(len(self.frame))
        if 0 <= column < len(self.headings):
            values = self.frame.iloc[:, column].reset_index(drop=True)
            values = values.map(str) if values.dtype == object else values
            self._order = values.sort_values(ascending=order == Qt.SortOrder.AscendingOrder, kind="stable").index
        self.endResetModel()


class Cells(QStyledItemDelegate):
    """Qt's own would ask the model seven questions about each cell, which is a third of the time to paint it."""

    def __init__(self, parent: QTableView, model: FrameModel) -> None:
        super().__init__(parent)
        self._model = model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        option.text = self._model.text(index.row(), column := index.column()).replace("\n", "\N{LINE SEPARATOR}")
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDisplay
        option.displayAlignment = self._model.alignment(column)


class SheetView(QTableView):
    def __init__(self, model: FrameModel | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self.table, self._is_result, self._text_widths = model or FrameModel(), model is None, list[int]()
        self.fixed_widths: dict[int, int] = {}
        """By column, where the cells are not shown as text."""
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setAlternatingRowColors(True)
        self.setModel(self.table)
        self.setItemDelegate(Cells(self, self.table))
        self.setAccessibleName(tr("Table"))
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._fit_rows()
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        if self._is_result:
            theme().changed.connect(self._fit_type)

    def show_content(self, sheet: Sheet) -> None:
        self.verticalHeader().hide()
        self.table.show_frame(sheet.cells(), sheet.column_titles(), is_result=True)
        if (header := self.horizontalHeader()).sortIndicatorSection() >= 0:
            self.table.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit_type()

    def selected(self) -> tuple[range, range]:
        """The rows and the columns of the selection."""
        if (selection := self.selectionModel().selection()).isEmpty():
            return range(0), range(0)
        part = selection.at(0)
        return range(part.top(), part.bottom() + 1), range(part.left(), part.right() + 1)

    def copy(self) -> None:
        """The selection, or else the whole table with its headings, with every digit."""
        model, (rows, columns) = self.table, self.selected()
        has_headings = len(rows) in (0, model.rowCount())
        rows, columns = rows or range(model.rowCount()), columns or range(model.columnCount())
        if len(rows) * len(columns) > MOST_CELLS_COPIED:
            QToolTip.showText(
                QCursor.pos(), tr("That is over {limit} cells. Export the table instead.", limit=MOST_CELLS_COPIED)
            )
            return
        part = model.part(rows, columns)
        QGuiApplication.clipboard().setText(spreadsheet_text(part, "\t", header=has_headings))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in ENTER and self._is_result:
            self._sort_by(max(self.currentIndex().column(), 0))
        else:
            super().keyPressEvent(event)

    def fit_columns(self, narrowest: int = 0) -> None:
        self.ensurePolished()
        header, metrics, headings = self.horizontalHeader(), self.fontMetrics(), self.table.headings
        header.setDefaultSectionSize(max(narrowest, 90))
        n_rows = min(self.table.rowCount(), ROWS_MEASURED, max(300 // max(len(headings), 1), 4))
        self._text_widths = [
            max(
                metrics.horizontalAdvance(heading),
                narrowest - PADDING,
                *(metrics.horizontalAdvance(self.table.text(row, column)) for row in range(n_rows)),
            )
            for column, heading in enumerate(headings[:COLUMNS_MEASURED])
        ]
        for column in self.fixed_widths.keys() & range(COLUMNS_MEASURED):
            self._text_widths[column] = self.fixed_widths[column] - PADDING
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_result and event.size().width() != event.oldSize().width():
            self._share_width()

    def _sort_by(self, column: int) -> None:
        """As clicks on its heading do: up, down, and then not at all."""
        header, up, down = self.horizontalHeader(), Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
        if header.sortIndicatorSection() != column:
            header.setSortIndicator(column, up)
        else:
            header.setSortIndicator(*(column, down) if header.sortIndicatorOrder() == up else (-1, up))
        self.setCurrentIndex(self.table.index(0, column))

    def _fit_type(self) -> None:
        self.fit_columns()
        self._fit_rows()

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)

    def _share_width(self) -> None:
        """A result that nearly fits gives up its padding, and then the ends of its long names, to show every number."""
        widths = [
            min(width, round(WIDEST_COLUMN * theme().zoom)) for width in self._text_widths[:-1]
        ] + self._text_widths[-1:]
        padding, spare = PADDING, self.viewport().width() - sum(widths)
        if self._is_result and widths:
            padding = min(max(spare // len(widths), LEAST_PADDING), PADDING)
            longest = max(range(len(widths)), key=widths.__getitem__)
            if 0 < (lack := padding * len(widths) - spare) < widths[longest] - SHORTEST_NAME:
                widths[longest] -= lack
        for column, width in enumerate(widths):
            self.horizontalHeader().resizeSection(column, width + padding)
