"""The Data page's right panel: the selected column, and tools that show what they would do before they do it."""

from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QFrame

from workbench.core.controls import Implied
from workbench.core.errors import InputError, explained
from workbench.core.messages import msg
from workbench.data.kinds import EVERY_KIND, KINDS
from workbench.data.table import Table
from workbench.ui.background import Background
from workbench.ui.data.changes import Changes
from workbench.ui.data.tools import TOOLS, first_settings, tools_for
from workbench.ui.fields import ComboBox, finish_typing
from workbench.ui.form.editors import Context
from workbench.ui.form.form import Form
from workbench.ui.pictures.card import Card
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import STRETCH, ElidedLabel, IconButton, button, clear, column, framed, label, row, scrolling
from workbench.workspace.edits.columns import DeleteColumn, Retype
from workbench.workspace.edits.edit import Edit
from workbench.workspace.edits.rows import Sort
from workbench.workspace.preview import Preview, preview

WIDTH, PICTURE_HEIGHT, FILE_HEIGHT = 292, 184, 280


class Inspector(QFrame):
    def __init__(self, changes: Changes) -> None:
        super().__init__()
        self.setObjectName("card")
        self._changes, self._worker = changes, Background(self, "previews")
        self.table: Table | None = None
        self._name, self._tool, self._settings = "", "filter", dict[str, Any]()
        self._is_touched, self._row = False, 0
        self.form: Form | None = None
        self.shown: Preview | None = None
        self.name, self.kind, self.tool = (
            ElidedLabel(style="strong"),
            ComboBox(msg("Kind"), self._retype),
            ComboBox(msg("Tool"), self.use),
        )
        self.ascending = IconButton("ascending", msg("Sort ascending"), lambda: changes.apply(Sort(column=self._name)))
        self.descending = IconButton(
            "descending", msg("Sort descending"), lambda: changes.apply(Sort(column=self._name, descending=True))
        )
        self.delete = IconButton("bin", msg("Delete column"), lambda: changes.apply(DeleteColumn(column=self._name)))
        self.before, self.after = Card(self), Card(self)
        for card in self.before, self.after:
            card.setFixedHeight(PICTURE_HEIGHT)
            card.show_maximised(False, possible=False)
        self.after.hide()
        self._holder, self.remark, self.error = (
            column(),
            label(style="small", wrap=True),
            label(style="invalid", wrap=True),
        )
        self.apply = button(msg("Apply"), self._apply, "primary")
        heading = row(self.kind, self.ascending, self.descending, self.delete, gap=SMALL)
        heading.setStretch(0, 1)
        parts = self.name, heading, self.before, self.tool, self._holder, self.error, self.after, STRETCH
        body = scrolling(framed(column(*parts, gap=GAP - 2, margin=GAP + 2)))
        self.setLayout(column(body, column(self.remark, self.apply, gap=SMALL, margin=GAP + 2), gap=0))

    def show_column(self, table: Table, name: str, row: int = 0) -> None:
        self.table, self._name, self._row, own = table, name, max(row, 0), table.column(name)
        self.name.show_text(name)
        self.kind.show_options(EVERY_KIND if own.is_media else KINDS, own.kind.value)
        self.kind.setEnabled(not own.is_media)
        self.before.setFixedHeight(FILE_HEIGHT if own.is_media else PICTURE_HEIGHT)
        self.use(self._tool if self._tool in tools_for(own) else "filter", is_touched=False)

    def show_row(self, row: int) -> None:
        """A column of pictures or sounds shows this row's."""
        self._row = max(row, 0)
        if row >= 0 and self.table is not None and self.table.column(self._name).is_media:
            self._refresh()

    def use(self, tool: str, is_touched: bool = True) -> None:
        assert self.table is not None
        if tool != self._tool or self.form is None:
            clear(self._holder)
            described = TOOLS[tool].edit.described()
            self.form = Form(
                {name: one for name, one in described.items() if not isinstance(one.control, Implied)},
                has_sections=False,
            )
            self.form.edited.connect(self._edit)
            self._holder.addWidget(self.form)
        self._tool, self._is_touched = tool, is_touched and tool in ("bin", "scale", "compute")
        self._settings = first_settings(tool, self.table, self.table.column(self._name))
        self.tool.show_options(tools_for(self.table.column(self._name)), tool)
        self._refresh()

    def _edit(self, name: str, value: Any) -> None:
        self._settings, self._is_touched = self._settings | {name: value}, True
        self._refresh()

    def _parsed(self) -> Edit:
        return TOOLS[self._tool].edit.parse(self._settings)

    def _refresh(self) -> None:
        table, name, row = self.table, self._name, self._row
        assert table is not None
        edit, error, self.shown = None, None, None
        try:
            edit = self._parsed() if self._is_touched else None
        except InputError as invalid:
            error = explained(invalid)

        def work() -> None:
            try:
                found = preview(table, name, edit, row)
            except Exception as failure:
                found = preview(table, name, None, row)._replace(error=explained(failure))
            self._worker.post(self._show, found._replace(error=found.error or error))

        self._show_form(None)
        self._worker.submit(work)

    def _show(self, found: Preview) -> None:
        self.shown = found
        self.before.show_content(msg("Before") if found.after else found.title, found.before)
        if found.after:
            self.after.show_content(msg("After"), found.after)
        self.after.setVisible(found.after is not None)
        self.remark.setText(str(found.remark))
        self.remark.setVisible(bool(found.remark))
        self._show_form(found.error)

    def _show_form(self, error: InputError | None) -> None:
        assert self.form and self.table is not None
        self.form.show_values(Context(self.table, self._settings, {}), error)
        self.error.setText(str(error) if error and error.setting not in self.form.settings else "")
        self.error.setVisible(bool(self.error.text()))

    def _apply(self) -> None:
        finish_typing()
        self._is_touched = True
        with suppress(InputError):
            self._changes.apply(self._parsed())

    def _retype(self, kind: str) -> None:
        assert self.table is not None
        self.kind.show_options(KINDS, current := self.table.column(self._name).kind.value)
        if kind in ("ordered", "date"):  # these have a question to answer first
            self.use("kind")
            self._edit("kind", kind)
        elif kind != current:
            self._changes.apply(Retype(column=self._name, kind=kind))
