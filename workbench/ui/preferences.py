"""Choices that belong to this user's computer, and to no project."""

from contextlib import suppress

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core import scheduler
from workbench.core.errors import InputError
from workbench.core.messages import msg, tr
from workbench.ui.tab_order import Dialog
from workbench.ui.theme import GAP, LARGE
from workbench.ui.widgets import STRETCH, button, column, label, row


def use_saved_scheduler() -> None:
    """One that was given on the command line comes first."""
    if scheduler.address is None:
        with suppress(InputError):
            scheduler.use_scheduler(str(QSettings().value("scheduler", "")))


class Preferences(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Preferences"))
        self.address = QLineEdit(scheduler.address or "", clearButtonEnabled=True)
        self.address.setPlaceholderText(tr("None: use this computer"))
        self.address.setAccessibleName(tr("Dask scheduler"))
        self.error, self.save = label(style="invalid", wrap=True), button(msg("Save"), self._save, "primary")
        self.save.setDefault(True)
        advice = msg(
            "With an address such as tcp://server:8786, folds and search candidates run on that cluster. "
            "Your data is sent there, and it can run code on this computer, so use only a cluster that you trust."
        )
        field = row(label(msg("Dask scheduler")), self.address)
        buttons = row(STRETCH, button(msg("Cancel"), self.reject), self.save)
        parts = label(msg("Dask"), "section"), field, label(advice, "muted", wrap=True), self.error, STRETCH, buttons
        self.setLayout(column(*parts, gap=GAP, margin=LARGE))
        self.resize(500, 230)

    def _save(self) -> None:
        try:
            scheduler.use_scheduler(self.address.text())
        except InputError as error:
            self.error.setText(str(error))
            return
        QSettings().setValue("scheduler", scheduler.address or "")
        self.accept()
