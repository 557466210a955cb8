"""A grid of losses, with a row and a column for each class."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLayout, QTableWidget, QTableWidgetItem

from workbench.core.messages import msg
from workbench.core.typed import to_text
from workbench.ui.form.editors import Context, Editor, names_offered
from workbench.ui.form.table_editors import LINE_HEIGHT, MOST_LINES
from workbench.ui.theme import SMALL
from workbench.ui.widgets import column, label, tooltip

MOST_STRETCHED, CELL_WIDTH, WIDEST_LABEL = 3, 48, 84


class MatrixEditor(Editor):
    def build(self) -> QLayout:
        self.grid = QTableWidget()
        self.grid.setObjectName("card")
        self.grid.setAccessibleName(str(self.control.label))
        self.grid.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.grid.horizontalHeader().setDefaultSectionSize(CELL_WIDTH)
        self.grid.verticalHeader().setDefaultSectionSize(LINE_HEIGHT)
        self.grid.verticalHeader().setMaximumWidth(WIDEST_LABEL)
        for header in self.grid.horizontalHeader(), self.grid.verticalHeader():
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setSectionsClickable(False)
            header.setStyleSheet("QHeaderView::section { padding: 3px 1px; }")
        self.grid.itemChanged.connect(self._collect)
        self._labels: list[str] = []
        self._cells: list[list[QTableWidgetItem]] = []
        hint = label(msg("Rows are the actual class, and columns the decision."), "small", wrap=True)
        return column(label(self.control.label), self.grid, hint, gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        """Until it is set, every mistake costs 1."""
        with QSignalBlocker(self.grid):
            if (labels := names_offered(self.control, context)) != self._labels:
                self._list(labels)
            fits = isinstance(value, list) and [len(numbers) for numbers in value] == [len(labels)] * len(labels)
            for actual, cells in enumerate(self._cells):
                for decided, cell in enumerate(cells):
                    cell.setText(to_text(value[actual][decided] if fits else int(actual != decided)))

    def _list(self, labels: list[str]) -> None:
        self._labels, self._cells = labels, [[QTableWidgetItem() for _ in labels] for _ in labels]
        self.grid.setRowCount(len(labels))
        self.grid.setColumnCount(len(labels))
        for line, (name, cells) in enumerate(zip(labels, self._cells, strict=True)):
            for set_heading in self.grid.setVerticalHeaderItem, self.grid.setHorizontalHeaderItem:
                heading = QTableWidgetItem(name)
                heading.setToolTip(tooltip(name))
                set_heading(line, heading)
            for place, cell in enumerate(cells):
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.grid.setItem(line, place, cell)
        scrolls, across = len(labels) > MOST_STRETCHED, self.grid.horizontalHeader()
        across.setSectionResizeMode(QHeaderView.ResizeMode.Interactive if scrolls else QHeaderView.ResizeMode.Stretch)
        self.grid.ensurePolished()
        frame = across.sizeHint().height() + scrolls * self.grid.horizontalScrollBar().sizeHint().height() + SMALL
        self.grid.setFixedHeight(frame + self.grid.verticalHeader().defaultSectionSize() * min(len(labels), MOST_LINES))

    def _collect(self) -> None:
        self.emit_value([[cell.text().strip() or "0" for cell in cells] for cells in self._cells])
