"""A demo's caption, and the way through its stages."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame

from workbench.core.messages import msg, tr
from workbench.ui.lecture.tour import Tour
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import STRETCH, button, column, label, row
from workbench.workspace.demos.listing import worded


class DemoBar(QFrame):
    def __init__(self, tour: Tour) -> None:
        super().__init__()
        self.setObjectName("demo")
        self._tour = tour
        self.title, self.count, self.caption = label(style="strong"), label(style="muted"), label(wrap=True)
        self.back, self.next = button(msg("Back"), partial(tour.move, -1)), button(msg("Next"), partial(tour.move, 1))
        self.next.setObjectName("primary")
        self.leave = button(msg("Leave"), tour.leave)
        self.leave.setToolTip(tr("End the demo, and keep its data and settings"))
        for key, by in (Qt.Key.Key_PageUp, -1), (Qt.Key.Key_PageDown, 1):
            QShortcut(key, self, partial(tour.move, by))
        layout = column(row(self.title, self.count, STRETCH, self.back, self.next, self.leave), self.caption, gap=2)
        layout.setContentsMargins(GAP + SMALL, SMALL + 1, GAP, SMALL + 2)
        self.setLayout(layout)
        tour.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        tour = self._tour
        self.setVisible(tour.demo is not None)
        if tour.demo:
            count = len(tour.demo.stages)
            self.title.setText(worded(tour.demo.title))
            self.count.setText(tr("stage {number} of {count}", number=tour.place + 1, count=count))
            self.caption.setText(worded(tour.stage.caption))
            if (self.next.hasFocus() and tour.place + 1 == count) or (self.back.hasFocus() and not tour.place):
                self.setFocus()  # or it would pass to Leave
            self.back.setEnabled(tour.place > 0)
            self.next.setEnabled(tour.place + 1 < count)
