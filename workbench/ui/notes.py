"""What the user should know about a result or a table."""

from __future__ import annotations

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from workbench.core.messages import Text, msg, sentences, tr
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import button, label, row, without_flags

TOP = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft


class Notes(QFrame):
    """Two lines, and a way to see the rest."""

    def __init__(self, is_open: bool = False) -> None:
        super().__init__()
        self.setObjectName("notes")
        self.text, self._more = label(wrap=True), button(msg("Less") if is_open else msg("More"), self._toggle, "link")
        self.text.setAlignment(TOP)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._is_open = is_open
        layout = row(self.text, self._more)
        layout.setStretch(0, 1)
        layout.setContentsMargins(GAP + 2, SMALL, GAP, SMALL)
        self.setLayout(layout)
        theme().changed.connect(self._fit)
        self.hide()

    def show_notes(self, notes: Sequence[Text]) -> None:
        if (text := unbroken(without_flags(sentences(*notes)))) != self.text.text():
            self.text.setText(text)
            self.setVisible(bool(notes))
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self._more.setText(tr("Less") if self._is_open else tr("More"))
        self._fit()

    def _fit(self) -> None:
        self.text.ensurePolished()
        metrics, width = self.text.fontMetrics(), self.width() - 3 * GAP - self._more.sizeHint().width()
        needed = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, self.text.text()).height()
        sample = "A" + max(self.text.text(), default="")  # a Chinese character makes its line taller
        two_lines = metrics.size(0, f"{sample}\n{sample}").height()
        self._more.setVisible(needed > two_lines)
        self.text.setFixedHeight(needed if self._is_open else min(needed, two_lines))


def unbroken(text: str) -> str:
    """Keeps "p < 0.001" on one line."""
    return re.sub(" ([<=>]) ", "\u00a0\\1\u00a0", text)
