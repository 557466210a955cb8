"""A table that sorts, and copies into a spreadsheet."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.messages import Message, tr
from workbench.core.numbers import format_number, format_p
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Sheet
from workbench.ui.widgets import tooltip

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
ROWS_MEASURED, WIDEST_COLUMN = 30, 320


class FrameModel(QAbstractTableModel):
    """Reads cells only as they are painted."""

    def __init__(self) -> None:
        super().__init__()
        self.show_frame(pd.DataFrame(), [], is_result=True)

    def show_frame(self, frame: pd.DataFrame, headings: Sequence[str], is_result: bool) -> None:
        self.beginResetModel()
        self.frame, self.headings, self._order = frame, headings, range(len(frame))
        self._is_number = [dtype.kind in "iuf" for dtype in frame.dtypes]
        self._arrays: dict[int, Any] = {}
        self._formats = [_format_for(frame.iloc[:, at]) for at in range(len(headings))] if is_result else []
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self._order[section] + 1) if role == _DISPLAY else None
        if role == _ALIGNMENT:
            return _RIGHT if self._is_number[section] else _LEFT
        return self.headings[section] if role == _DISPLAY else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return _RIGHT if self._is_number[index.column()] else _LEFT
        return (
            tooltip(self.text(index.row(), index.column()))
            if role == _TOOLTIP and not self._is_number[index.column()]
            else None
        )

    def value(self, row: int, column: int) -> Any:
        if column not in self._arrays:
            self._arrays[column] = self.frame.iloc[:, column].array
        return self._arrays[column][self._order[row]]

    def text(self, row: int, column: int) -> str:
        value = self.value(row, column)
        if pd.isna(value):
            return "–"
        if not isinstance(value, float):
            return str(value)
        return self._formats[column](value) if self._formats else f"{value:.10g}"

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._order = range(len(self.frame))
        if 0 <= column < len(self.headings):
            values = self.frame.iloc[:, column].reset_index(drop=True)
            values = values.map(str) if values.dtype == object else values
            self._order = values.sort_values(ascending=order == Qt.SortOrder.AscendingOrder, kind="stable").index
        self.endResetModel()


class SheetView(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self.table = FrameModel()
        self.setAlternatingRowColors(True)
        self.setModel(self.table)
        self.setAccessibleName(tr("Table"))
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    def show_content(self, sheet: Sheet) -> None:
        headings = [str(name if name in sheet.verbatim else HEADINGS.get(name, name)) for name in sheet.frame.columns]
        self.verticalHeader().hide()
        self._show(sheet.frame, headings, is_result=True)

    def show_data(self, frame: pd.DataFrame, headings: Sequence[str]) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._show(frame, headings, is_result=False)

    def copy(self) -> None:
        """The selection, or else the whole table, with headings and every digit."""
        selection, model = self.selectionModel().selection(), self.table
        ranges = [selection.at(place) for place in range(selection.count())]
        rows = sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)}) or range(
            model.rowCount()
        )
        columns = sorted({at for part in ranges for at in range(part.left(), part.right() + 1)}) or range(
            model.columnCount()
        )
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab")
        writer.writerow(_for_spreadsheet(model.headings[column].partition("\n")[0]) for column in columns)
        writer.writerows([_for_spreadsheet(model.value(row, column)) for column in columns] for row in rows)
        QGuiApplication.clipboard().setText(text.getvalue())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.copy() if event.matches(QKeySequence.StandardKey.Copy) else super().keyPressEvent(event)

    def _show(self, frame: pd.DataFrame, headings: Sequence[str], is_result: bool) -> None:
        self.ensurePolished()
        header, metrics = self.horizontalHeader(), self.fontMetrics()
        self.table.show_frame(frame, headings, is_result)
        if header.sortIndicatorSection() >= 0:
            self.table.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        n_rows = min(len(frame), ROWS_MEASURED, 600 // max(len(headings), 1))
        for column, heading in enumerate(headings[:300]):
            texts = [*heading.splitlines(), *(self.table.text(row, column) for row in range(n_rows))]
            widest = max(map(metrics.horizontalAdvance, texts), default=0) + 24
            header.resizeSection(column, widest if column == len(headings) - 1 else min(widest, WIDEST_COLUMN))


def _format_for(column: pd.Series) -> Callable[[float], str]:
    """The same decimals all the way down, unless the sizes differ too much for that."""
    if column.name == "p":
        return format_p
    sizes = np.abs(column.to_numpy()) if column.dtype.kind == "f" else np.empty(0)
    return format_number if ((sizes > 0) & (sizes < 0.001) | (sizes >= 100)).any() else "{:.3f}".format


def _for_spreadsheet(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str | Message):
        return f"'{value}" if str(value).lstrip().startswith(("=", "+", "-", "@")) else str(value)
    return "" if pd.isna(value) else value.item() if isinstance(value, np.generic) else value
