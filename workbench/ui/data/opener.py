"""The ways in for data: the file dialog, the clipboard, the import preview and a blank page."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.data.source import SUFFIXES, Pasted, Source
from workbench.ui.controller import Controller
from workbench.ui.file_dialogs import ask_which, ask_which_folder
from workbench.workspace.project.about import SUFFIX, is_project

if TYPE_CHECKING:
    from workbench.data.table import Table


class Opener(QObject):
    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self.dialog: Any = None
        self._reviewed: object = None
        controller.opened.connect(self._ask_if_in_doubt)

    def browse(self, with_options: bool = False) -> None:
        kind, suffixes = (
            (msg("Tables"), SUFFIXES) if with_options else (msg("Tables and projects"), [*SUFFIXES, SUFFIX])
        )
        if path := ask_which(self._window, msg("Open a table"), kind, suffixes):
            self.preview(path, {}) if with_options and not is_project(path) else self._controller.open_file(path)

    def browse_folders(self) -> None:
        if path := ask_which_folder(self._window, msg("Open a folder of pictures, sounds or texts")):
            self._controller.open_file(path)

    def paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._controller.open_file(Pasted(text))
        else:
            self._controller.show_error(InputError(msg("The clipboard is empty. Copy cells from a spreadsheet first.")))

    def draw(self, with_classes: bool) -> None:
        def blank(_: object) -> Table:
            return import_module("workbench.workspace.edits.drawing").blank(with_classes)

        # A hold-out would be dealt anew with every point, and make the picture jump.
        settings = {"target": "class", "C": 10} if with_classes else {"target": "y", "task": "regression", "gamma": 3}
        request = Request("svm", settings | {"validation": "none"})
        self._controller.open_made(msg("Starting…"), blank, request)

    def reimport(self) -> None:
        state = self._controller.session.state
        if state.table is not None and (reading := state.table.reading) and reading.source:
            self.preview(reading.source, reading.given, None if state.edits else state.table)

    def preview(self, source: Source, options: Mapping[str, Any], full: Table | None = None) -> None:
        def show(module: Any) -> None:
            self.dialog = module.ImportDialog(self._window, source, options, full)
            self.dialog.confirmed.connect(self._open_reviewed)
            self.dialog.open()

        self._controller.in_background(
            msg("Starting…"), lambda _: import_module("workbench.ui.data.import_dialog"), show
        )

    def _open_reviewed(self, source: Source, options: Mapping[str, Any]) -> None:
        self._reviewed = source
        self._controller.open_file(source, options)

    def _ask_if_in_doubt(self) -> None:
        table, reviewed, self._reviewed = self._controller.session.table, self._reviewed, None
        is_new = not self._controller.session.can_redo  # rather than returned to by undo
        if is_new and table and table.reading and table.reading.questions and table.reading.source != reviewed:
            self.reimport()
