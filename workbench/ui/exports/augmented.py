"""Asking where to put an augmented set."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.messages import msg
from workbench.ui.controller import Controller
from workbench.ui.exports.asking import save
from workbench.ui.file_dialogs import ask_for_new_folder


def ask_for_augmented(window: QWidget, controller: Controller) -> None:
    job = controller.finished
    if job is None or job.result is None:
        return
    table, settings = job.table, job.result.settings
    if (folder := ask_for_new_folder(window, msg("Name a new folder for the set"), "augmented")) is None:
        return

    def write(path: Path, report: Callable[[float], None]) -> None:
        from workbench.workspace.augmented import export_augmented

        export_augmented(table, settings, path, report)

    save(window, controller, folder, write)
