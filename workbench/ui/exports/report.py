"""A report of chosen runs. Qt is imported only once it is known to be able to start."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.core import language
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.ui.system_libraries import lacking, lacking_font, missing

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from workbench.ui.controller import Controller
    from workbench.workspace.runs import Run

KINDS = {"html": msg("Web page"), "pdf": msg("PDF")}


def write_report(runs: Sequence[Run], path: Path, progress: Callable[[float], None] = lambda _: None) -> None:
    """The format is the one that the path ends in. It needs no display."""
    from workbench.workspace.export import spare_source, write_file

    if (suffix := path.suffix.lower()) not in (".html", ".htm", ".pdf"):
        raise InputError(msg("End the name in one of: {endings}.", endings=[f".{kind}" for kind in KINDS]))
    if not runs:
        raise InputError(msg("There is no run to report. Keep one first."))
    for run in runs:
        spare_source(run.table, path)
    _start_qt()
    from workbench.ui.exports.contents import Report
    from workbench.ui.exports.ink import coloured
    from workbench.ui.exports.pages import as_pages
    from workbench.ui.exports.web_page import as_html

    with coloured("light"):
        write_file(path, (as_pages if suffix == ".pdf" else as_html)(Report.of(runs), progress))


def ask_for_report(parent: QWidget, controller: Controller, runs: Sequence[Run]) -> None:
    from workbench.ui.exports.asking import ask_where

    name = runs[0].name if len(runs) == 1 else msg("Report")
    ask_where(parent, controller, msg("Save a report"), name, KINDS, partial(write_report, list(runs)))


def _start_qt() -> None:
    try:
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication
    except ImportError:
        if libraries := missing():
            raise lacking(libraries) from None
        raise
    from workbench.ui.languages import chinese_fonts, choose_fonts

    if QApplication.instance() is None:
        # Elsewhere the usual platform needs no display, and is the one that knows the system's fonts.
        QApplication(["workbench", "-platform", "offscreen"] if sys.platform == "linux" else [])
        if not QFontDatabase.families():
            raise InputError(msg("This computer has no fonts to write a report in. Install one, such as DejaVu Sans."))
        choose_fonts()
    if language.code == "zh_CN" and not chinese_fonts():
        raise lacking_font()
