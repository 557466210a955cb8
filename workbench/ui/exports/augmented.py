"""Asking where to put an augmented set."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.messages import msg
from workbench.ui.controller import Controller
from workbench.ui.exports.asking import save
from workbench.ui.file_dialogs import ask_which_folder


def ask_for_augmented(window: QWidget, controller: Controller) -> None:
    """The set gets a new folder of its own, inside the one that is chosen."""
    job = controller.finished
    if job is None or job.result is None:
        return
    table, settings = job.table, job.result.settings
    if (parent := ask_which_folder(window, msg("Where shall the new folder go?"))) is None:
        return
    names = ("augmented" + f" {number}" * (number > 1) for number in count(1))
    folder = next(parent / name for name in names if not (parent / name).exists())

    def write(path: Path, report: Callable[[float], None]) -> None:
        from workbench.workspace.augmented import export_augmented

        export_augmented(table, settings, path, report)

    save(window, controller, folder, write)
