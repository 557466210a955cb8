"""Editors that need the table's own columns and values: formulas, recoding and shares."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLayout, QLineEdit, QTableWidgetItem

from workbench.core.controls import Role
from workbench.core.messages import Text, msg, tr
from workbench.core.typed import to_text
from workbench.ui.fields import ComboBox
from workbench.ui.form.cell_grid import CellGrid
from workbench.ui.form.editors import Context, Editor, names_offered
from workbench.ui.theme import SMALL, theme
from workbench.ui.widgets import column, label, row, tooltip


class FormulaEditor(Editor):
    """It reports every keystroke, so that the preview follows."""

    def build(self) -> QLayout:
        from workbench.data.formula import FUNCTIONS, quoted

        self.box = QLineEdit()
        self.box.setAccessibleName(str(self.control.label))
        self.box.textEdited.connect(self.emit_value)
        self.columns = ComboBox(msg("Insert a column"), lambda name: self._insert(quoted(name), 0))
        self.functions = ComboBox(msg("Insert a function"), lambda name: self._insert(f"{name}()", 1))
        self._show_functions = partial(self.functions.show_options, {name: name for name in sorted(FUNCTIONS)}, None)
        self.columns.setPlaceholderText(tr("Column…"))
        self.functions.setPlaceholderText(tr("Function…"))
        return column(
            label(self.control.label),
            self.box,
            row(self.columns, self.functions, gap=SMALL),
            label(self.control.help, "small", wrap=True),
            gap=SMALL,
        )

    def show_value(self, value: Any, context: Context) -> None:
        if value != self.box.text():
            self.box.setText(value)
        self.columns.show_options({name: name for name in context.table.columns}, None)
        self._show_functions()

    def _insert(self, text: str, back: int) -> None:
        self.box.insert(text)
        self.box.setFocus()
        self.box.cursorBackward(False, back)


class ReplacementsEditor(Editor):
    """Lists a column's values if they are few. Otherwise the user types the old ones too."""

    def build(self) -> QLayout:
        self.grid = _grid(self.control.label, tr("Old value"), tr("New value"))
        self.grid.setFixedHeight(150)
        self.grid.itemChanged.connect(self._collect)
        self._column: object = None
        return column(self.grid, label(self.control.help, "small", wrap=True), gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        source = context.table.column(context.values["column"])
        if source is self._column and value:
            return
        self._column, labels = source, source.labels if source.suits(Role.LABEL) else []
        with QSignalBlocker(self.grid):
            self.grid.setRowCount(len(labels) or 12)
            for line, text in enumerate(labels or [""] * 12):
                old = QTableWidgetItem(text)
                if labels:
                    old.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.grid.setItem(line, 0, old)
                self.grid.setItem(line, 1, QTableWidgetItem(text))

    def _collect(self) -> None:
        pairs = [
            [item.text() if (item := self.grid.item(line, side)) else "" for side in (0, 1)]
            for line in range(self.grid.rowCount())
        ]
        self.emit_value({old: new for old, new in pairs if old and old != new})


class SharesEditor(Editor):
    """A share beside each label."""

    def build(self) -> QLayout:
        self.grid = _grid(self.control.label, tr("Label"), str(self.control.label))
        self.grid.itemChanged.connect(self._collect)
        theme().changed.connect(self._restyle)
        self._restyle()
        self._labels: list[str] = []
        self._cells: list[QTableWidgetItem] = []
        return column(self.grid, label(msg("Any scale will do: 3 and 1, 3/4 or 75%."), "small", wrap=True), gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        with QSignalBlocker(self.grid):
            if (labels := names_offered(self.control, context)) != self._labels:
                self._list(labels)
            for name, cell in zip(labels, self._cells, strict=True):
                cell.setText(to_text(value.get(name)) if value else "1")

    def _restyle(self) -> None:
        """The labels are disabled, but must not look it."""
        ink = theme().colours["text"]
        self.grid.setStyleSheet(f"QTableWidget::item:disabled {{ color: {ink}; }}")

    def _list(self, labels: list[str]) -> None:
        self._labels, self._cells = labels, [QTableWidgetItem() for _ in labels]
        self.grid.setRowCount(len(labels))
        for line, (name, cell) in enumerate(zip(labels, self._cells, strict=True)):
            fixed = QTableWidgetItem(name)
            fixed.setFlags(Qt.ItemFlag.NoItemFlags)  # so that Tab goes from share to share
            fixed.setToolTip(tooltip(name))
            self.grid.setItem(line, 0, fixed)
            self.grid.setItem(line, 1, cell)
        self.grid.fit_height()

    def _collect(self) -> None:
        texts = (cell.text().strip() for cell in self._cells)
        self.emit_value({name: text for name, text in zip(self._labels, texts, strict=True) if text})


def _grid(name: Text, *headings: str) -> CellGrid:
    grid = CellGrid(name)
    grid.setColumnCount(len(headings))
    grid.setHorizontalHeaderLabels(headings)
    grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    grid.verticalHeader().hide()
    return grid
