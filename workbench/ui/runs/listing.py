"""The table of kept runs."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from workbench.core.messages import msg, tr
from workbench.ui.widgets import tooltip
from workbench.workspace.differences import differing, facts
from workbench.workspace.runs import Run

HEADINGS = {msg("Name"): 200, msg("Method"): 176, msg("Result"): 220, msg("Differs in"): 0, msg("Kept"): 140}
"""With their widths; 0 takes the rest."""
MOST_ROWS_IN_VIEW = 5


class Listing(QTableWidget):
    renamed = Signal(object, str)
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__(0, len(HEADINGS))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.runs: Sequence[Run] = ()
        self.setAccessibleName(tr("Kept runs"))
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableWidget.EditTrigger.EditKeyPressed | QTableWidget.EditTrigger.SelectedClicked)
        self.setHorizontalHeaderLabels(list(map(str, HEADINGS)))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for place, width in enumerate(HEADINGS.values()):
            header.resizeSection(place, width) if width else header.setSectionResizeMode(
                place, QHeaderView.ResizeMode.Stretch
            )
        self.itemChanged.connect(lambda item: self.renamed.emit(self.runs[item.row()], item.text()))
        self.itemDoubleClicked.connect(lambda item: self.opened.emit(self.runs[item.row()]))

    @property
    def selected(self) -> list[Run]:
        return [self.runs[row] for row in sorted(index.row() for index in self.selectionModel().selectedRows())]

    def show_runs(self, runs: Sequence[Run]) -> None:
        every = list(map(facts, runs))
        labels = differing(every)
        with QSignalBlocker(self):
            if len(runs) != len(self.runs):
                self.clearSelection()
            self.runs = runs
            self.setRowCount(len(runs))
            for row, (run, own) in enumerate(zip(runs, every, strict=True)):
                headline = run.view.headlines[0] if run.view.headlines else None
                texts = [
                    run.name,
                    str(run.title),
                    f"{headline.value}  {headline.label}" if headline else "",
                    tr("; ").join(
                        tr("{name}: {value}", name=label, value=own[label]) for label in labels if label in own
                    ),
                    f"{datetime.fromisoformat(run.kept_at).astimezone():%Y-%m-%d %H:%M}",
                ]
                for place, text in enumerate(texts):
                    self._show_text(row, place, text)
        n_rows = min(len(runs), MOST_ROWS_IN_VIEW)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + n_rows * self.rowHeight(0) + 2)

    def rename_selected(self) -> None:
        if (runs := self.selected) and (item := self.item(self.runs.index(runs[0]), 0)):
            self.setCurrentItem(item)
            self.editItem(item)

    def _show_text(self, row: int, place: int, text: str) -> None:
        if (item := self.item(row, place)) is None:
            self.setItem(row, place, item := QTableWidgetItem())
        if place:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        item.setText(text)
        item.setToolTip(tooltip(text))
