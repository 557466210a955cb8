"""A few runs beside each other: one picture of each, or their settings and numbers."""

from collections.abc import Sequence

import pandas as pd
from PySide6.QtWidgets import QTabBar, QWidget

from workbench.core.messages import Text, msg, tr
from workbench.figures.view import Content, Notice, Panel, Sheet
from workbench.ui.fields import ComboBox
from workbench.ui.pictures.card import Card
from workbench.ui.widgets import STRETCH, column, row
from workbench.workspace.differences import differing, facts
from workbench.workspace.runs import Run

MOST_PICTURES = 4


class SideBySide(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._runs: Sequence[Run] = ()
        self._picture = ""
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName(tr("Comparison"))
        for title in tr("Pictures"), tr("Differences"), tr("All settings"):
            self.tabs.addTab(title)
        self.picker = ComboBox(msg("Picture"), self._pick)
        self.picker.setFixedWidth(260)
        self.cards = [Card(self) for _ in range(MOST_PICTURES)]
        for card in self.cards:
            card.show_maximised(False, possible=False)
        self._heading = row(self.tabs, STRETCH, self.picker)
        layout = column(self._heading, row(*self.cards))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(lambda _: self.show_runs(self._runs))

    def show_runs(self, runs: Sequence[Run]) -> None:
        self._runs, tab = runs, self.tabs.currentIndex()
        shown = self._pictures(runs[:MOST_PICTURES]) if tab == 0 else [(self.tabs.tabText(tab), _sheet(runs, tab == 2))]
        self.picker.setVisible(tab == 0)
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(shown))
            if place < len(shown):
                card.show_content(*shown[place])
                card.title.show_text(shown[place][0])

    def _pick(self, key: str) -> None:
        self._picture = key
        self.show_runs(self._runs)

    def _pictures(self, runs: Sequence[Run]) -> list[tuple[Text, Content]]:
        panels: list[dict[str, Panel]] = [
            {panel.key: panel for tab in run.view.tabs for panel in tab.panels} for run in runs
        ]
        titles = {key: panel.title for own in panels for key, panel in own.items()}
        commonest = max(titles, key=lambda key: sum(key in own for own in panels), default="")
        key = self._picture if self._picture in titles else commonest
        self.picker.show_options(titles, key)
        absent = Notice(msg("This run has no such picture."))
        return [
            (run.name, own[key].draw({}) if key in own else absent)  # type: ignore[misc]
            for run, own in zip(runs, panels, strict=True)
        ]


def _sheet(runs: Sequence[Run], is_whole: bool) -> Sheet:
    """A column for each run: its headline numbers, then its settings."""
    numbers = [{str(one.label): f"{one.value} {one.remark}".strip() for one in run.view.headlines} for run in runs]
    settings = list(map(facts, runs))
    wanted = None if is_whole else set(differing(settings))
    columns = [
        {
            tr("Method"): str(run.title),
            **own,
            **{key: text for key, text in chosen.items() if wanted is None or key in wanted},
        }
        for run, own, chosen in zip(runs, numbers, settings, strict=True)
    ]
    frame = pd.DataFrame(columns, [run.name for run in runs]).T.reset_index(names=" ")
    is_same = len(runs) > 1 and wanted == set()
    return Sheet(
        frame, msg("The settings that these runs share are the same.") if is_same else "", verbatim=frame.columns
    )
