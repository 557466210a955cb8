"""Grids of numbers with labelled rows and columns: losses, and probabilities."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLayout, QTableWidgetItem

from workbench.core.controls import Probabilities
from workbench.core.messages import msg, tr
from workbench.core.typed import to_text
from workbench.ui.form.cell_grid import CellGrid
from workbench.ui.form.editors import MOST_LISTED, Context, Editor, names_offered
from workbench.ui.theme import SMALL
from workbench.ui.widgets import STRETCH, button, column, label, row, tooltip

MOST_STRETCHED, CELL_WIDTH, WIDEST_LABEL = 3, 48, 84
MOST_CELLS = 1000


class GridEditor(Editor):
    def build_grid(self) -> CellGrid:
        self.grid = CellGrid(self.control.label)
        self.grid.horizontalHeader().setDefaultSectionSize(CELL_WIDTH)
        self.grid.verticalHeader().setMaximumWidth(WIDEST_LABEL)
        for header in self.grid.horizontalHeader(), self.grid.verticalHeader():
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setSectionsClickable(False)
            header.setStyleSheet("QHeaderView::section { padding: 3px 1px; }")
        self.grid.itemChanged.connect(self._collect)
        self._labels: tuple[list[str], list[str]] = [], []
        self._cells: list[list[QTableWidgetItem]] = []
        return self.grid

    def show_cells(self, rows: list[str], columns: list[str], text: Callable[[int, int], str]) -> None:
        with QSignalBlocker(self.grid):
            if (rows, columns) != self._labels:
                self._list(rows, columns)
            for line, cells in enumerate(self._cells):
                for place, cell in enumerate(cells):
                    cell.setText(text(line, place))

    def emit_cells(self, texts: list[list[str]]) -> None:
        self.emit_value(texts)

    def _list(self, rows: list[str], columns: list[str]) -> None:
        self._labels, self._cells = (rows, columns), [[QTableWidgetItem() for _ in columns] for _ in rows]
        self.grid.setRowCount(len(rows))
        self.grid.setColumnCount(len(columns))
        for names, set_heading in (rows, self.grid.setVerticalHeaderItem), (columns, self.grid.setHorizontalHeaderItem):
            for line, name in enumerate(names):
                heading = QTableWidgetItem(name)
                heading.setToolTip(tooltip(name))
                set_heading(line, heading)
        for line, cells in enumerate(self._cells):
            for place, cell in enumerate(cells):
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.grid.setItem(line, place, cell)
        scrolls, across = len(columns) > MOST_STRETCHED, self.grid.horizontalHeader()
        across.setSectionResizeMode(QHeaderView.ResizeMode.Interactive if scrolls else QHeaderView.ResizeMode.Stretch)
        self.grid.fit_height(scrolls)

    def _collect(self) -> None:
        self.emit_cells([[cell.text().strip() or "0" for cell in cells] for cells in self._cells])


class MatrixEditor(GridEditor):
    def build(self) -> QLayout:
        hint = label(msg("Rows are the actual class, and columns the decision."), "small", wrap=True)
        return column(label(self.control.label), self.build_grid(), hint, gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        """Until it is set, every mistake costs 1."""
        labels = names_offered(self.control, context)
        fits = isinstance(value, list) and [len(numbers) for numbers in value] == [len(labels)] * len(labels)
        self.show_cells(labels, labels, lambda i, j: to_text(value[i][j] if fits else int(i != j)))


class ProbabilitiesEditor(GridEditor):
    control: Probabilities

    def build(self) -> QLayout:
        self.clear = button(msg("Clear"), lambda: self.emit_value(None), "link")
        self.hint = label(style="small")
        return column(row(label(self.control.label), STRETCH, self.hint, self.clear), self.build_grid(), gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        """Until it is set, all are alike. When states or symbols are added, their cells are 0."""
        n_states = str(context.values.get("n_states") or len(value or ()) or context.found.get("n_states", 2))
        states = [str(state + 1) for state in range(min(int(n_states) if n_states.isdecimal() else 2, MOST_CELLS))]
        rows = states if self.control.by_state else [""]
        columns = self._symbols(context) if self.control.of else states
        fits = 0 < len(rows) * len(columns) <= MOST_CELLS
        given = value if value is None or self.control.by_state else [value]

        def text(line: int, place: int) -> str:
            if given is None:
                return f"1/{len(columns)}"
            return to_text(given[line][place]) if line < len(given) and place < len(given[line]) else "0"

        self.show_cells(*((rows, columns) if fits else ([], [])), text)
        self.grid.setVisible(fits)
        self.grid.setProperty("unset", value is None)
        self.grid.style().polish(self.grid)
        self.clear.setVisible(value is not None)
        self.hint.setVisible(value is None)
        self.hint.setText(tr("not set") if fits else tr("too many to type"))

    def emit_cells(self, texts: list[list[str]]) -> None:
        self.emit_value(texts if self.control.by_state else texts[0])

    def _symbols(self, context: Context) -> list[str]:
        source = context.table.columns.get(context.values.get(self.control.of or "") or "")
        return context.values.get("symbols") or (source.labels if source and source.variety <= MOST_LISTED else [])
