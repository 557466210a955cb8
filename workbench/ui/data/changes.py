"""Carries out edits of the table, in order, off the window's thread if the table is large."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.core.errors import InputError, explained
from workbench.core.messages import msg
from workbench.ui.controller import Controller

if TYPE_CHECKING:
    from workbench.data.table import Table
    from workbench.workspace.edits.edit import Edit

CELLS_EDITED_AT_ONCE = 60_000


class Changes(QObject):
    applied = Signal(object)
    exported = Signal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._next: list[Edit] = []
        """The last edit to be queued, until it starts."""
        self._exported: Edit | None = None

    @property
    def has_unexported_work(self) -> bool:
        if not (edits := self._controller.session.state.edits):
            return False
        from workbench.workspace.edits.generate import Generate

        return edits[-1] is not self._exported and not isinstance(edits[-1], Generate)

    def apply(self, edit: Edit, continues: bool = False) -> None:
        if continues and self._next and self._controller.loading:  # of a drag, only the latest position matters
            self._next[0] = edit
            return
        self._next = slot = [edit]
        self._controller.when_free(lambda: self._start(slot.pop(), continues))

    def add_result(self) -> None:
        """The columns that the result on screen offers."""
        from workbench.workspace.edits.results import AddColumns

        if (
            (job := self._controller.finished)
            and (result := job.result)
            and result.additions
            and job.table is self._controller.session.table
        ):
            self._controller.in_background(msg("Starting…"), lambda _: AddColumns.of(result, job.table), self.apply)

    def export(self, path: Path) -> None:
        self._controller.when_free(partial(self._export, path))

    def _export(self, path: Path) -> None:
        from workbench.workspace.export import export_table

        table, edits = self._controller.session.table, self._controller.session.state.edits

        def then(_: object) -> None:
            self._exported = edits[-1] if edits else None
            self.exported.emit(path)

        if table is not None:
            text = msg("Saving {name}…", name=path.name)
            self._controller.in_background(
                text, lambda loading: export_table(table, path, loading.report), then, must_finish=True
            )

    def _start(self, edit: Edit, continues: bool) -> None:
        controller, table = self._controller, self._controller.session.table
        assert table is not None
        finish = partial(self._finish, table, edit, continues)
        if edit.cost(table) > CELLS_EDITED_AT_ONCE:
            controller.in_background(
                msg("{edit}…", edit=edit.describe()), lambda _: edit.apply(table).profiled(), finish, must_finish=True
            )
            return
        try:
            finish(edit.apply(table))
        except InputError as error:
            controller.show_error(explained(error))

    def _finish(self, before: Table, edit: Edit, continues: bool, after: Table) -> None:
        controller = self._controller
        if controller.session.table is not before:  # undone in the meantime
            return
        controller.session.edit_table(edit, after, continues)
        controller.refit_if_quick() if edit.is_live else controller.dismiss_error()
        self.applied.emit(edit)
