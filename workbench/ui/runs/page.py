"""The Runs page."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.core.messages import counted, msg
from workbench.ui.controller import Controller
from workbench.ui.exports.report import ask_for_report
from workbench.ui.project.keeper import Keeper
from workbench.ui.theme import SMALL
from workbench.ui.widgets import ElidedLabel, button, column, framed, label, row

if TYPE_CHECKING:
    from workbench.ui.runs.listing import Listing
    from workbench.ui.runs.side_by_side import SideBySide
    from workbench.workspace.runs import Run

USUALLY_COMPARED = 3


class RunsPage(QWidget):
    listing: Listing
    comparison: SideBySide

    def __init__(self, controller: Controller, keeper: Keeper, predict: Callable[[Run], None]) -> None:
        super().__init__()
        self._controller, self._keeper, self._session = controller, keeper, controller.session
        self._shown: tuple[Run, ...] | None = None
        self._deleted: list[tuple[int, Run]] = []
        self._content: QWidget | None = None
        self.status = ElidedLabel(style="muted")
        self.undelete = button(msg("Undo deleting"), self._undelete, "link")
        self.reopen = button(msg("Reopen"), lambda: controller.reopen(self.listing.selected[0]))
        self.rename = button(msg("Rename"), lambda: self.listing.rename_selected())
        self.predict = button(msg("Predict…"), lambda: predict(self.listing.selected[0]))
        self.delete = button(msg("Delete"), self._delete)
        self.report = button(msg("Report…"), self.ask_for_report)
        self._empty = label(msg("Press Keep, beside Run, to keep a result here and compare it with others."), "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = self.undelete, self.reopen, self.rename, self.predict, self.delete, self.report
        heading = row(column(label(msg("Runs"), "title"), self.status, gap=2), *buttons)
        heading.setStretch(0, 1)
        self._layout = column(heading, self._empty)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        controller.changed.connect(self._refresh)
        controller.opened.connect(self._deleted.clear)

    def ask_for_report(self) -> None:
        """Of the selected runs, or else of all."""
        selected = self.listing.selected if self._content and self.isVisible() else []
        ask_for_report(self.window(), self._controller, selected or self._session.runs)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = {Qt.Key.Key_Delete: self.delete, Qt.Key.Key_Return: self.reopen}
        keys[Qt.Key(event.key())].click() if event.key() in keys and self.listing.hasFocus() else event.ignore()

    def _build(self) -> QWidget:
        from workbench.ui.runs.listing import Listing
        from workbench.ui.runs.side_by_side import SideBySide

        self.listing, self.comparison = Listing(), SideBySide()
        self.listing.renamed.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        self.listing.opened.connect(self._controller.reopen)
        self.listing.itemSelectionChanged.connect(self._show_selected)
        layout = column(framed(column(self.listing, margin=SMALL), "card"), self.comparison)
        layout.setStretch(1, 1)
        self._layout.addWidget(content := framed(layout), 1)
        return content

    def _refresh(self) -> None:
        if not self.isVisible() or (runs := self._session.runs) == self._shown:
            return
        self._shown, self._content = runs, self._content or self._build()
        self._content.setVisible(bool(runs))
        self._empty.setVisible(not runs)
        self.listing.show_runs(runs)
        if len(runs) == 1:
            self.listing.selectRow(0)
        self._show_selected()

    def _show_selected(self) -> None:
        runs, selected = self.listing.runs, self.listing.selected
        hint = counted(
            "{n} kept run. Double-click it to reopen it.",
            "{n} kept runs. Select several to compare them, or double-click one to reopen it.",
            len(runs),
        )
        self.status.show_text(hint if runs else "")
        self.undelete.setVisible(bool(self._deleted))
        for widget in self.reopen, self.rename:
            widget.setEnabled(len(selected) == 1)
        self.predict.setEnabled(len(selected) == 1 and selected[0].result.predictor is not None)
        self.delete.setEnabled(bool(selected))
        self.report.setEnabled(bool(runs))
        self.comparison.show_runs(selected or runs[-USUALLY_COMPARED:])

    def _rename(self, run: Run, name: str) -> None:
        self._shown = None  # a name that is refused must be put back
        self._keeper.rename(run, name)
        self._refresh()

    def _delete(self) -> None:
        runs, selected = self._session.runs, self.listing.selected
        self._deleted += [(runs.index(run), run) for run in reversed(selected)]
        self._keeper.set_runs(*(run for run in runs if run not in selected))

    def _undelete(self) -> None:
        from workbench.workspace.runs import renamed

        runs = list(self._session.runs)
        while self._deleted:
            place, run = self._deleted.pop()
            runs.insert(place, renamed(run, run.name, runs))
        self._keeper.set_runs(*runs)
