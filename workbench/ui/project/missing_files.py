"""Asking what to do about the pictures or sounds that a save cannot find."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.core.messages import Message, msg, sentences, tr
from workbench.ui.file_dialogs import ask_which_folder

Button = QMessageBox.StandardButton


def ask_about_missing_files(
    window: QWidget,
    problem: Message,
    searched: Path | None,
    search: Callable[[Path], object],
    give_up: Callable[[], object],
) -> QMessageBox:
    text = sentences(problem, msg("They are not in “{folder}”.", folder=searched) if searched else "")
    buttons = Button.Open | Button.Ignore | Button.Cancel
    box = QMessageBox(QMessageBox.Icon.Warning, tr("Missing files"), str(text), buttons, window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(
        tr(
            "If their folder has moved, show where it is now, and nothing is lost. Without them, the project keeps "
            "its table and its results, but cannot learn from those files again."
        )
    )
    labels = {Button.Open: tr("Find the folder…"), Button.Ignore: tr("Save without them"), Button.Cancel: tr("Cancel")}
    for one, label in labels.items():
        box.button(one).setText(label)
    box.setDefaultButton(Button.Open)

    def answered(answer: int) -> None:
        if answer == Button.Ignore:
            give_up()
        elif answer == Button.Open and (folder := ask_which_folder(window, msg("Where is the folder now?"))):
            search(folder)

    box.finished.connect(answered)
    box.open()
    return box
