"""Asking where to save something, and saving it in the background."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QToolTip, QWidget

from workbench.core.messages import Text, msg, tr
from workbench.ui.controller import Controller, Loading
from workbench.ui.widgets import tooltip

Write = Callable[[Path, Callable[[float], None]], object]
"""Writes a file, and reports the share that is done."""


def controller_of(widget: QWidget) -> Controller:
    controller = widget.window().findChild(Controller)
    assert controller
    return controller


def ask_where(
    parent: QWidget, controller: Controller, title: Text, name: Text, kinds: Mapping[str, Text], write: Write
) -> None:
    """`kinds` are the formats' names, by suffix. `name` is the one to suggest."""
    window, suffixes = parent.window(), {f"{kind} (*.{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = QFileDialog(window, str(title), str(QSettings().value("folder", "")), ";;".join(suffixes))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(re.sub(r"[^\w ()-]+", " ", str(name)).strip()[:60])

    def chosen(typed: str) -> None:
        path, completed = Path(typed), Path(f"{typed}.{dialog.defaultSuffix()}")
        if path.suffix[1:].lower() not in kinds and not completed.exists():  # as in "C 0.5"
            path = completed
        QSettings().setValue("folder", str(path.parent))
        save(window, controller, path, write)

    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    dialog.fileSelected.connect(chosen)
    dialog.open()


def save(window: QWidget, controller: Controller, path: Path, write: Write) -> None:
    table = controller.session.table

    def work(loading: Loading) -> None:
        from workbench.workspace.export import spare_source

        spare_source(table, path)
        write(path, loading.report)

    def then(_: object) -> None:
        corner = window.mapToGlobal(QPoint(window.width() // 3, window.height() - 80))
        QToolTip.showText(corner, tooltip(tr("Saved as {path}", path=path.name)), window, msecShowTime=4000)

    controller.in_background(msg("Saving {name}…", name=path.name), work, then, must_finish=True)
