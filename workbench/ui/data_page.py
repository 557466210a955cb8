"""The open table, as it was read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.core.messages import msg
from workbench.ui.controller import Controller
from workbench.ui.summary import Notes
from workbench.ui.theme import SMALL
from workbench.ui.widgets import ElidedLabel, column, framed, label

if TYPE_CHECKING:
    from workbench.ui.pictures.sheet import SheetView

KINDS = {
    "number": msg("number"),
    "category": msg("category"),
    "ordered": msg("ordered"),
    "text": msg("text"),
    "date": msg("date"),
    "id": msg("id"),
}


class DataPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.title, self.notes, self._holder = ElidedLabel(style="title"), Notes(), column(margin=SMALL)
        self.sheet: SheetView | None = None
        heading = column(self.title, label(msg("Pick a method on the left to analyse this table."), "muted"), gap=2)
        layout = column(heading, self.notes, framed(self._holder, "card"))
        layout.setStretch(2, 1)
        self.setLayout(layout)
        controller.opened.connect(self._show_table)

    def _show_table(self) -> None:
        from workbench.ui.pictures.sheet import SheetView

        table = self._controller.session.table
        assert table is not None
        if self.sheet is None:
            self.sheet = SheetView()
            self._holder.addWidget(self.sheet)
        self.title.show_text(table.title)
        self.notes.show_notes(table.notes)
        self.sheet.show_data(table.frame, [f"{column.name}\n{KINDS[column.kind.value]}" for column in table])
