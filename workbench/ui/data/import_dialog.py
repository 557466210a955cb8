"""The import preview: every guess about a file, to see and to change, beside the rows that result."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.core.controls import Choice
from workbench.core.errors import InputError, explained
from workbench.core.messages import msg, tr
from workbench.core.typed import to_text, typed_items
from workbench.data.files import preview_table, raw_lines
from workbench.data.kinds import EVERY_KIND
from workbench.data.readers.options import ReadOptions
from workbench.data.source import Source
from workbench.data.table import Table
from workbench.ui.background import Background, stop_work
from workbench.ui.data.grid import Grid
from workbench.ui.fields import ComboBox, ValueBox, finish_typing
from workbench.ui.form.editors import Context
from workbench.ui.form.form import Form
from workbench.ui.notes import Notes
from workbench.ui.tab_order import Dialog
from workbench.ui.theme import GAP, LARGE, SMALL
from workbench.ui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    clear,
    column,
    framed,
    label,
    row,
    scrolling,
    without_flags,
)

BY_COLUMN = ("kinds", "column_missing")


class ImportDialog(Dialog):
    confirmed = Signal(object, object)
    """The source and the options."""

    def __init__(self, parent: QWidget, source: Source, options: Mapping[str, Any], full: Table | None = None) -> None:
        """`full` is the whole file as already read, whose guesses may be better than those from its first rows."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(
            tr("Import {name}", name=source.name if isinstance(source, Path) else msg("the pasted table"))
        )
        self.resize(parent.size() * 0.88)
        self.source, self.options = source, dict(options)
        self.table: Table | None = None
        self.form: Form | None = None
        self._used: Mapping[str, Any] = full.reading.used if full and full.reading else {}
        self._worker, self._holder = Background(self, "previews"), column()
        self.grid, self.raw, self.notes, self.error = (
            Grid(is_editable=False),
            QPlainTextEdit(readOnly=True),
            Notes(is_open=True),
            label(style="invalid", wrap=True),
        )
        self.raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.raw.setAccessibleName(tr("The file's first lines"))
        self.raw.setMaximumHeight(130)
        self.name, self.kind, self.markers = (
            ElidedLabel(style="strong"),
            ComboBox(msg("Kind"), self._set_kind),
            ValueBox(msg("Missing markers")),
        )
        self.markers.typed.connect(self._set_markers)
        self.grid.column_picked.connect(self._show_column)
        self.open_button = button(msg("Open"), self._confirm, "primary")
        buttons = row(
            label(msg("The preview may show only the first rows."), "small"),
            STRETCH,
            button(msg("Cancel"), self.reject),
            self.open_button,
        )
        fields = row(label(msg("Kind")), self.kind), label(msg("Missing markers in this column")), self.markers
        self._column = framed(column(label(msg("Selected column"), "section"), self.name, *fields, gap=SMALL))
        side = scrolling(
            framed(column(label(msg("File"), "section"), self._holder, self._column, STRETCH, margin=SMALL))
        )
        side.setFixedWidth(290)
        shown = column(self.notes, self.error, framed(column(self.grid, margin=SMALL), "card"), self.raw)
        shown.setStretch(2, 1)
        self.setLayout(column(row(side, shown, gap=LARGE), buttons, gap=GAP, margin=LARGE))
        for push in self.findChildren(type(self.open_button)):
            push.setAutoDefault(False)  # Enter finishes typing a value
        self._column.hide()  # until there are columns
        self._refresh(full)

    def done(self, result: int) -> None:
        stop_work(self)
        super().done(result)

    def _edit(self, name: str, value: Any) -> None:
        # Another sheet or layout has other columns.
        stale = BY_COLUMN if name in ("sheet", "files", "encoding", "delimiter", "header_row") else ()
        self.options = {key: kept for key, kept in self.options.items() if key not in stale} | {name: value}
        self._refresh()

    def _set_kind(self, kind: str) -> None:
        self._edit("kinds", {**(self.options.get("kinds") or {}), self.grid.column.name: kind})

    def _set_markers(self, text: str) -> None:
        self._edit(
            "column_missing", {**(self.options.get("column_missing") or {}), self.grid.column.name: typed_items(text)}
        )

    def _refresh(self, full: Table | None = None) -> None:
        source, options, self.table = self.source, self.options, None

        def work() -> None:
            outcome: Table | InputError
            try:
                outcome = full or preview_table(source, options).profiled()
            except Exception as error:
                outcome = explained(error)
            try:
                lines = raw_lines(source, options)
            except InputError:
                lines = []
            self._worker.post(self._show, outcome, lines)

        self._worker.submit(work)

    def _show(self, outcome: Table | InputError, lines: list[str]) -> None:
        table, error = (outcome, None) if isinstance(outcome, Table) else (None, outcome)
        self.table = table
        self.raw.setPlainText("\n".join(f"{number:>3}  {line[:400].rstrip()}" for number, line in enumerate(lines, 1)))
        self.raw.setVisible(bool(lines))
        self.error.setText(without_flags(str(error or "")))
        for widget, is_shown in (self.error, error), (self.grid, table), (self._column, table):
            widget.setVisible(bool(is_shown))
        self.open_button.setEnabled(table is not None)
        self.notes.show_notes(
            list(dict.fromkeys(map(str, [*table.reading.questions, *table.notes]))) if table and table.reading else []
        )
        if table and table.reading:
            self._used = table.reading.used
            self.grid.show_table(table)
            self._show_column()
        self._show_form(table or Table.of(None))

    def _show_form(self, table: Table) -> None:
        settings = {
            name: one
            for name, one in ReadOptions.described().items()
            if name not in BY_COLUMN and (name in self._used or not self._used)
        }
        if self.raw.toPlainText():
            settings.pop("sheet", None)
            settings.pop("files", None)
        if table.reading and "sheet" in settings:
            control = settings["sheet"].control
            sheets = Choice(control.label, control.help, {sheet: sheet for sheet in table.reading.sheets})
            settings["sheet"] = replace(settings["sheet"], control=sheets)
        if self.form is None or (table.reading and settings != self.form.settings):
            clear(self._holder)
            self.form = Form(settings, has_sections=False)
            self.form.edited.connect(self._edit)
            self.form.reveal(True, None)
            self._holder.addWidget(self.form)
        given = {name: value for name, value in self.options.items() if value not in (None, "auto")}
        self.form.show_values(Context(table, {**self._used, **given}, {}), None)

    def _show_column(self) -> None:
        if self.table and self.table.reading:
            name = self.grid.column.name
            markers = (self.options.get("column_missing") or {}).get(name, self.table.reading.markers.get(name, ()))
            self.name.show_text(name)
            self.kind.show_options(EVERY_KIND, self.table.column(name).kind.value)
            self.markers.show_text(to_text(list(markers)), tr("only blank cells"))

    def _confirm(self) -> None:
        finish_typing()
        self.confirmed.emit(self.source, self.options)
        self.accept()
