"""The Data page."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.messages import msg, tr
from workbench.data.samples import SAMPLES
from workbench.ui.chores import Chore
from workbench.ui.controller import Controller
from workbench.ui.data.changes import Changes
from workbench.ui.file_dialogs import TABLE_FORMATS, ask_where
from workbench.ui.notes import Notes
from workbench.ui.theme import SMALL
from workbench.ui.widgets import ElidedLabel, IconButton, button, column, framed, passing_menu, row

if TYPE_CHECKING:
    from workbench.ui.data.grid import Grid
    from workbench.ui.data.inspector import Inspector
    from workbench.workspace.edits.edit import Edit


class DataPage(QWidget):
    grid: Grid

    def __init__(self, controller: Controller, changes: Changes, reimport: Callable[[], None]) -> None:
        super().__init__()
        self._controller, self._changes = controller, changes
        self._is_built = self._is_current = False
        self._dataset: object = None
        self._building, self._inspecting = Chore(self, lambda: self.inspector), Chore(self, self._inspect)
        self.title, self.status, self.notes = ElidedLabel(style="title"), ElidedLabel(style="muted"), Notes()
        self.find_column = QLineEdit(placeholderText=tr("Find a column"))
        self.find_column.setAccessibleName(tr("Find a column"))
        self.find_column.setFixedWidth(140)
        self.find_column.textEdited.connect(self._find)
        self.undo = IconButton("undo", msg("Undo"), partial(controller.travel, True))
        self.redo = IconButton("redo", msg("Redo"), partial(controller.travel, False))
        self.reimport, self.export = (
            button(msg("Import options…"), reimport),
            button(msg("Export…"), self.ask_where_to_export),
        )
        self.which_test = button(msg("Which test?"), self._ask_which_test)
        self.which_test.setToolTip(tr("Find the test for the selected columns. Ctrl-click headings to select several."))
        self._gathered: list[str] = []
        heading = row(
            column(self.title, self.status, gap=2),
            self.undo,
            self.redo,
            self.find_column,
            self.which_test,
            self.reimport,
            self.export,
        )
        heading.setStretch(0, 1)
        self._body = row()
        layout = column(heading, self.notes, self._body)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        controller.table_changed.connect(self._refresh)
        controller.changed.connect(self._enable)
        changes.applied.connect(self._show_edited)
        changes.exported.connect(lambda path: self.status.show_text(msg("Saved as {path}", path=path)))

    @cached_property
    def inspector(self) -> Inspector:
        """Built after the grid has been painted, since both at once would stall the window."""
        from workbench.ui.data.inspector import Inspector

        inspector = Inspector(self._changes)
        self._side.layout().addWidget(inspector)  # type: ignore[union-attr]
        return inspector

    def ask_where_to_export(self) -> None:
        ask_where(self.window(), msg("Export the table"), "", TABLE_FORMATS, self._changes.export)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_current:
            self._refresh()
        if self._is_built:
            QTimer.singleShot(20, self.grid, self.grid.setFocus)

    def _build(self) -> None:
        from workbench.ui.data.grid import Grid
        from workbench.ui.data.inspector import WIDTH

        self.grid, self._side, self._is_built = Grid(), framed(column()), True
        self._side.setFixedWidth(WIDTH)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._open_menu)
        self.grid.cells.edited.connect(self._changes.apply, Qt.ConnectionType.QueuedConnection)
        self.grid.column_picked.connect(self._inspect)
        self.grid.column_picked.connect(self._gather)
        self.grid.selectionModel().currentRowChanged.connect(lambda index, _: self.inspector.show_row(index.row()))
        self._body.addWidget(framed(column(self.grid, margin=SMALL), "card"), 1)
        self._body.addWidget(self._side)

    def _refresh(self) -> None:
        """Not while hidden, as when the user is drawing."""
        state, self._is_current = self._controller.session.state, self.isVisible()
        if state.table is None or not self._is_current:
            return
        if not self._is_built:
            self._build()
        credit = SAMPLES[state.sample].credit if state.sample else ""
        hint = (
            msg("Data: {credit}", credit=credit)
            if credit
            else msg("Pick a method on the left, or edit the table here.")
        )
        runs = groupby(state.edits[::-1], lambda edit: edit.describe().template if edit.is_live else id(edit))
        latest = [next(run).describe() for _, run in runs]  # a drag is many edits
        self.title.show_text(state.table.title)
        self._usual_status = msg("Changes, latest first: {edits}", edits=latest) if latest else hint
        self._gathered = []
        self.status.show_text(self._usual_status)
        self.notes.show_notes(state.table.notes)
        self.reimport.setVisible(bool(state.table.reading and state.table.reading.source))
        self.grid.show_table(state.table)
        if state.dataset is self._dataset:
            self._inspect()
            return
        self._dataset = state.dataset
        self.grid.rewind()
        self._building.ask()
        self._inspecting.ask()

    def _enable(self) -> None:
        self.undo.setEnabled(self._controller.session.can_undo)
        self.redo.setEnabled(self._controller.session.can_redo)

    def _inspect(self) -> None:
        if (table := self._controller.session.table) is not None and table.columns and self._is_current:
            self.inspector.show_column(table, self.grid.column.name, self.grid.currentIndex().row())

    def _gather(self) -> None:
        """The grid selects one block of cells, but a test's columns may lie apart."""
        name, adds = self.grid.column.name, QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
        names = self._gathered if adds else []
        self._gathered = [one for one in names if one != name] if name in names else [*names, name]
        is_several = len(self._gathered) > 1
        self.status.show_text(msg("Selected: {names}", names=self._gathered) if is_several else self._usual_status)

    def _ask_which_test(self) -> None:
        """With nothing selected, the method picks its own columns."""
        if self._is_built:
            block = [self.grid.cells.headings[at] for at in self.grid.selected()[1]]
            names = self._gathered if len(self._gathered) > 1 else block or self._gathered
            self._controller.choose("which-test", {"columns": names} if names else {})

    def _show_edited(self, edit: Edit) -> None:
        if (
            self._is_current
            and edit.writes in (names := list(self.grid.cells.headings))
            and edit.writes != self.grid.column.name
        ):
            self.grid.reveal(names.index(edit.writes))

    def _find(self, query: str) -> None:
        names, query = [name.casefold() for name in self.grid.cells.headings], query.casefold()
        if found := [place for place, name in enumerate(names) if query in name]:
            self.grid.reveal(names.index(query) if query in names else found[0])

    def _open_menu(self, at: QPoint) -> None:
        menu = passing_menu(self)
        menu.addAction(tr("Copy"), self.grid.copy)
        menu.addAction(tr("Delete these rows"), self.grid.delete_rows)
        menu.popup(self.grid.viewport().mapToGlobal(at))
