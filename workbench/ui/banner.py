"""A strip above the page for what is being loaded, or what went wrong."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.core.messages import msg, tr
from workbench.data.source import Source
from workbench.ui.controller import Controller
from workbench.ui.player import SECONDS_BEFORE_LIVE
from workbench.ui.theme import GAP
from workbench.ui.widgets import IconButton, button, column, framed, label, row, verbatim, without_flags


class Banner(QWidget):
    def __init__(self, controller: Controller, preview: Callable[[Source, Mapping[str, Any]], None]) -> None:
        super().__init__()
        self._controller, self._idle_at = controller, perf_counter()
        self.error, self.activity = label(wrap=True), label(wrap=True)
        self.error.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.example = button(msg("Open its example"), lambda: controller.open_example(controller.session.method or ""))
        self.options = button(
            msg("Import options…"), lambda: preview(*controller.unopened[:2]) if controller.unopened else None
        )
        self.offer = button("", self._accept)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName(tr("Progress"))
        self._progress.setFixedWidth(160)
        failure = row(
            self.error,
            self.offer,
            self.options,
            self.example,
            IconButton("close", msg("Dismiss"), controller.dismiss_error),
            margin=GAP,
        )
        loading = row(self.activity, self._progress, button(msg("Cancel"), controller.cancel), margin=GAP)
        for layout in failure, loading:
            layout.setStretch(0, 1)
        self._failure, self._loading = framed(failure, "error"), framed(loading, "card")
        self.setLayout(column(self._failure, self._loading))
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._refresh)
        controller.changed.connect(self._refresh)
        self.hide()

    def _accept(self) -> None:
        if (error := self._controller.error) and error.offer:
            self._controller.accept(error.offer)

    def _refresh(self) -> None:
        error, loading, session = self._controller.error, self._controller.loading, self._controller.session
        if not (loading and self._timer.isActive()):
            self._idle_at = perf_counter()
        self._timer.start() if loading else self._timer.stop()
        is_loading = loading is not None and perf_counter() - self._idle_at > SECONDS_BEFORE_LIVE
        if loading:
            self.activity.setText(str(loading.text))
            self._progress.setMaximum(100 if loading.progress else 0)
            self._progress.setValue(round(100 * loading.progress))
        if error:
            self.error.setText(without_flags(self._controller.error_text))
            unopened = self._controller.unopened
            self.options.setVisible(bool(unopened and unopened[2].setting and unopened[2].message == error.message))
            self.offer.setVisible(error.offer is not None)
            self.offer.setText(verbatim(error.offer.label) if error.offer else "")
            self.example.setVisible(error.setting in session.described and not session.given)
        self._failure.setVisible(error is not None)
        self._loading.setVisible(is_loading)
        self.setVisible(error is not None or is_loading)
