"""Asking where to save something, and saving it in the background."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QToolTip, QWidget
from shiboken6 import isValid

from workbench.core.messages import Text, msg, tr
from workbench.ui import file_dialogs
from workbench.ui.controller import Controller
from workbench.ui.errands import Loading
from workbench.ui.widgets import tooltip

Write = Callable[[Path, Callable[[float], None]], object]
"""Writes a file, and reports the share that is done."""


def controller_of(widget: QWidget) -> Controller:
    """The main window's, from a dialog too."""
    while parent := widget.parentWidget():
        widget = parent
    controller = widget.findChild(Controller)
    assert controller
    return controller


def ask_where(
    parent: QWidget, controller: Controller, title: Text, name: Text, kinds: Mapping[str, Text], write: Write
) -> None:
    """`kinds` are the formats' names, by suffix. `name` is the one to suggest."""
    window, usual = parent.window(), re.sub(r"[^\w ()-]+", " ", str(name)).strip()[:60]
    file_dialogs.ask_where(window, title, usual, kinds, lambda path: save(window, controller, path, write))


def save(window: QWidget, controller: Controller, path: Path, write: Write) -> None:
    table = controller.session.table

    def work(loading: Loading) -> None:
        from workbench.workspace.export import spare_source

        spare_source(table, path)
        write(path, loading.report)

    def then(_: object) -> None:
        if not isValid(window):  # a dialog that was closed meanwhile
            return
        corner = window.mapToGlobal(QPoint(window.width() // 3, window.height() - 80))
        QToolTip.showText(corner, tooltip(tr("Saved as {path}", path=path.name)), window, msecShowTime=4000)

    controller.in_background(msg("Saving {name}…", name=path.name), work, then, must_finish=True)
