"""Predicting with a run: for one row that the user makes up, or for a file or folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from workbench.core.messages import counted, msg, tr
from workbench.core.numbers import format_number
from workbench.data.column import MEDIA, Column
from workbench.data.source import SUFFIXES, TEXTS
from workbench.data.table import Table
from workbench.figures.distribution import chances, placed
from workbench.figures.view import Content, Headline, Notice, Sheet
from workbench.ui.data.thumbnails import Thumbnails
from workbench.ui.errands import Errands
from workbench.ui.file_dialogs import TABLE_FORMATS, ask_where, ask_which, ask_which_folder, dropped_file
from workbench.ui.notes import Notes
from workbench.ui.pictures.card import Card
from workbench.ui.runs.what_if import Field, WhatIf, field_for
from workbench.ui.summary import HeadlineCard
from workbench.ui.tab_order import Dialog
from workbench.ui.theme import GAP, LARGE
from workbench.ui.widgets import ElidedLabel, button, column, framed, row, scrolling
from workbench.workspace.export import export_table
from workbench.workspace.prediction import files_of, inputs, learned_from_texts, predict_file
from workbench.workspace.runs import Run

WORKING = msg("Working…")


class PredictDialog(Dialog):
    def __init__(self, parent: QWidget, run: Run) -> None:
        super().__init__(parent)
        self._run = run
        self._files, self._rows = Errands(self, "predictions"), Errands(self, "what-if")
        self._files.changed.connect(self._follow_files)
        self._rows.changed.connect(self._follow_rows)
        self.predictions: Table | None = None
        self.what_if: WhatIf | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Predict with {name}", name=run.name))
        self.resize(900, 560)
        self.tabs, self.notes, self._pages = QTabBar(expanding=False, drawBase=False), Notes(), QStackedWidget()
        self.answer, self.picture, self.sheet = HeadlineCard(), Card(self), Card(self)
        self._form = scrolling(QWidget())
        self._form.setFixedWidth(300)
        self.choose = button(msg("Choose a file…"), self._ask_for_file, "primary")
        self.choose_folder = button(msg("Choose a folder…"), self._ask_for_folder)
        self.export, self.status = button(msg("Save the predictions…"), self._ask_where), ElidedLabel(style="muted")
        one_row, tools = (
            column(self.answer, self.picture),
            row(self.choose, self.choose_folder, self.status, self.export),
        )
        a_file = column(tools, self.sheet)
        for layout in one_row, a_file:
            layout.setStretch(1, 1)
        tools.setStretch(2, 1)
        for title, page in (msg("A file"), a_file), (msg("What if"), row(self._form, one_row)):
            self.tabs.addTab(str(title))
            self._pages.addWidget(framed(page))
        for card in self.picture, self.sheet:
            card.show_maximised(False, possible=False)
        for widget in self.choose, self.choose_folder, self.export:
            widget.setAutoDefault(False)
        self.setLayout(column(self.tabs, self.notes, self._pages, gap=GAP, margin=LARGE))
        self.tabs.setTabVisible(1, bool(inputs(run)))
        self.tabs.currentChanged.connect(self._open_tab)
        self.tabs.setVisible(bool(inputs(run)))
        self.setAcceptDrops(True)
        reading = run.original.reading
        self.choose_folder.setVisible(takes_files := bool(files_of(run) or (reading and "files" in reading.used)))
        hint = msg("Choose or drop a file with the columns that the model learned from, in any order.")
        self._show_predictions(None, Notice(msg("Choose or drop one file, or a folder.") if takes_files else hint))

    @property
    def is_busy(self) -> bool:
        return bool(self._files.loading or self._rows.loading)

    def predict_file(self, path: Path) -> None:
        def work(_: object) -> tuple[Table, list[Column], Sheet]:
            table = predict_file(self._run, path)
            n_own = len(table.columns) - (1 if self._run.fingerprint is None else self._run.fingerprint.shape[1])
            columns = list(table)
            columns = sorted(columns[n_own:] + columns[:n_own], key=lambda column: not column.is_media)
            frame = table.frame[[column.name for column in columns]]
            return table, columns, Sheet(frame, verbatim=frame.columns)

        def show(found: tuple[Table, list[Column], Sheet]) -> None:
            self._show_predictions(found[0], found[2])
            if any(column.is_media for column in found[1]):
                Thumbnails(self.sheet.body).show_columns(found[1])
                self.sheet.body.fit_columns()

        self._show_predictions(None, Notice(WORKING))
        self._files.in_background(WORKING, work, show)

    def save(self, path: Path) -> None:
        table, text = self.predictions, msg("Saving {name}…", name=path.name)
        assert table is not None
        self.status.show_text(text)
        saved = partial(self.status.show_text, msg("Saved as {path}", path=path))
        self._files.in_background(text, lambda _: export_table(table, path), lambda _: saved(), must_finish=True)

    def done(self, result: int) -> None:
        self._files.when_free(partial(self._finish, result))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.choose.isEnabled() and dropped_file(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event):
            self.tabs.setCurrentIndex(0)
            self.predict_file(path)

    def _finish(self, result: int) -> None:
        self._files.close()
        self._rows.close()
        super().done(result)

    def _follow_files(self) -> None:
        for widget in self.choose, self.choose_folder:
            widget.setEnabled(not self._files.is_tied_up)
        if (error := self._files.error) and self.predictions is None:
            self._show_predictions(None, Notice(error.message))
        elif error:
            self.status.show_text(error.message)

    def _follow_rows(self) -> None:
        if self._rows.error:
            self.answer.show_headline(Headline(msg("Prediction"), "–"))
            self._show_picture(Notice(self._rows.error.message))

    def _open_tab(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        if index == 0:
            self.notes.show_notes(self.predictions.notes if self.predictions is not None else [])
        elif self.what_if:
            self._predict_row()
        else:
            self._show_picture(Notice(WORKING))
            columns = [self._run.table.columns[name] for name in inputs(self._run)]
            self._rows.in_background(WORKING, lambda _: list(map(field_for, columns)), self._build_form)

    def _build_form(self, fields: list[Field]) -> None:
        self.what_if = WhatIf(fields)
        self.what_if.changed.connect(self._predict_row)
        self._form.setWidget(self.what_if)
        self._predict_row()

    def _predict_row(self) -> None:
        assert self.what_if
        one_row = self.what_if.row()
        self._rows.in_background(WORKING, lambda _: self._answered(one_row), self._show_answer)

    def _answered(self, one_row: pd.DataFrame) -> tuple[Headline, Content, list[str]]:
        predicted, target = self._run.result.predict(one_row), self._run.result.settings.get("target")
        value, notes = predicted.iloc[0, 0], predicted.attrs.get("notes", [])
        shares = predicted.filter(regex="^p_").iloc[0]
        if len(shares):
            picture: Content = chances([name[2:] for name in shares.index], shares.to_numpy(float))
        elif target:
            picture = placed(float(value), self._run.table.columns[target].numbers, target)
        else:
            picture = Sheet(predicted, verbatim=predicted.columns)
        text = format_number(value) if isinstance(value, float) else str(value)
        return Headline(msg("Predicted {target}", target=target) if target else msg("Prediction"), text), picture, notes

    def _show_answer(self, answer: tuple[Headline, Content, list[str]]) -> None:
        self.answer.show_headline(answer[0])
        self._show_picture(answer[1])
        self.notes.show_notes(answer[2])

    def _show_picture(self, content: Content) -> None:
        self.picture.show_content(self._run.name, content)

    def _show_predictions(self, table: Table | None, content: Content) -> None:
        self.predictions = table
        self.export.setEnabled(table is not None)
        self.notes.show_notes([] if table is None else table.notes)
        size = "" if table is None else counted("{n} row of {name}", "{n} rows of {name}", len(table), name=table.title)
        self.status.show_text(size)
        self.sheet.show_content(msg("Predictions"), content)

    def _ask_for_file(self) -> None:
        suffixes: Sequence[str]
        title, kind, suffixes = msg("Open a table"), msg("Tables"), SUFFIXES
        if files := files_of(self._run):
            title, kind, suffixes = msg("Open a file"), msg("Pictures and sounds"), MEDIA[files.kind]
        elif learned_from_texts(self._run):
            title, kind, suffixes = msg("Open a file"), msg("Texts and tables"), [*dict.fromkeys(TEXTS + SUFFIXES)]
        if path := ask_which(self, title, kind, suffixes):
            self.predict_file(path)

    def _ask_for_folder(self) -> None:
        if path := ask_which_folder(self, msg("Open a folder of pictures, sounds or texts")):
            self.predict_file(path)

    def _ask_where(self) -> None:
        ask_where(self, msg("Save the predictions"), tr("predictions"), TABLE_FORMATS, self.save)
