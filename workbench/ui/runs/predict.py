"""Predicting with a run: for one row that the user makes up, or for a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QStackedWidget, QTabBar, QWidget

from workbench.core.errors import InputError, explained
from workbench.core.messages import Text, counted, msg, tr
from workbench.core.numbers import format_number
from workbench.data.source import SUFFIXES
from workbench.data.table import Table
from workbench.engine.worker import Worker
from workbench.figures.distribution import chances, placed
from workbench.figures.view import Content, Headline, Notice, Sheet
from workbench.ui.file_dialogs import TABLE_FORMATS, ask_where, ask_which
from workbench.ui.pictures.card import Card
from workbench.ui.relay import Relay
from workbench.ui.runs.what_if import Field, WhatIf, field_for
from workbench.ui.summary import HeadlineCard, Notes
from workbench.ui.theme import GAP, LARGE
from workbench.ui.widgets import ElidedLabel, button, column, framed, row, scrolling
from workbench.workspace.export import export_table
from workbench.workspace.prediction import inputs, predict_file
from workbench.workspace.runs import Run

WORKING = Notice(msg("Working…"))


class PredictDialog(QDialog):
    def __init__(self, parent: QWidget, run: Run) -> None:
        super().__init__(parent)
        self._run, self._worker, self._relay = run, Worker("predictions"), Relay(self)
        self._task: object = None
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
        self.export, self.status = button(msg("Save the predictions…"), self._ask_where), ElidedLabel(style="muted")
        one_row, tools = column(self.answer, self.picture), row(self.choose, self.status, self.export)
        a_file = column(tools, self.sheet)
        for layout in one_row, tools, a_file:
            layout.setStretch(1, 1)
        for title, page in (msg("A file"), a_file), (msg("What if"), row(self._form, one_row)):
            self.tabs.addTab(str(title))
            self._pages.addWidget(framed(page))
        for card in self.picture, self.sheet:
            card.show_maximised(False, possible=False)
        for widget in self.choose, self.export:
            widget.setAutoDefault(False)
        self.setLayout(column(self.tabs, self.notes, self._pages, gap=GAP, margin=LARGE))
        self.tabs.setTabVisible(1, bool(inputs(run)))
        self.tabs.currentChanged.connect(self._open_tab)
        hint = msg("Choose a file with the columns that the model learned from, in any order.")
        self._show_predictions(None, Notice(hint))

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def predict_file(self, path: Path) -> None:
        def show(table: Table) -> None:
            n_own = len(table.columns) - (1 if self._run.fingerprint is None else self._run.fingerprint.shape[1])
            frame = table.frame.iloc[:, [*range(n_own, len(table.columns)), *range(n_own)]]
            self._show_predictions(table, Sheet(frame, verbatim=frame.columns))

        self._show_predictions(None, WORKING)
        self._start(partial(predict_file, self._run, path), show, partial(self._show_predictions, None))

    def save(self, path: Path) -> None:
        def finish(text: Text) -> None:
            self.tabs.setEnabled(True)
            self.choose.setEnabled(True)
            self.status.show_text(text)

        assert self.predictions is not None
        self.tabs.setEnabled(False)
        self.choose.setEnabled(False)
        self.status.show_text(msg("Saving {name}…", name=path.name))
        saved = msg("Saved as {path}", path=path)
        self._start(
            partial(export_table, self.predictions, path), lambda _: finish(saved), lambda notice: finish(notice.text)
        )

    def done(self, result: int) -> None:
        if not self.choose.isEnabled():  # it is saving
            QTimer.singleShot(50, self, partial(self.done, result))
            return
        self._task = None
        self._worker.close()
        super().done(result)

    def _start(self, work: Callable[[], Any], then: Callable[[Any], None], failed: Callable[[Notice], None]) -> None:
        def task() -> None:
            try:
                outcome = work()
            except Exception as error:
                outcome = explained(error)
            self._relay.post(finish, outcome)

        def finish(outcome: Any) -> None:
            if self._task is task:
                self._task = None
                failed(Notice(outcome.message)) if isinstance(outcome, InputError) else then(outcome)

        self._task = task
        self._worker.submit(task)

    def _open_tab(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        if index == 0:
            self.notes.show_notes(self.predictions.notes if self.predictions is not None else [])
        elif self.what_if:
            self._predict_row()
        else:
            self._show_picture(WORKING)
            columns = [self._run.table.columns[name] for name in inputs(self._run)]
            self._start(lambda: list(map(field_for, columns)), self._build_form, self._show_picture)

    def _build_form(self, fields: list[Field]) -> None:
        self.what_if = WhatIf(fields)
        self.what_if.changed.connect(self._predict_row)
        self._form.setWidget(self.what_if)
        self._predict_row()

    def _predict_row(self) -> None:
        assert self.what_if
        self._start(partial(self._answered, self.what_if.row()), self._show_answer, self._show_picture)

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
        if path := ask_which(self, msg("Open a table"), msg("Tables"), SUFFIXES):
            self.predict_file(path)

    def _ask_where(self) -> None:
        ask_where(self, msg("Save the predictions"), tr("predictions"), TABLE_FORMATS, self.save)
