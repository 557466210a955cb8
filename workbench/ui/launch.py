"""Opening the window: paint first, then load the heavy libraries behind it."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from workbench.ui.system_libraries import require_display

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def launch(
    path: str | None = None, options: Mapping[str, Any] = {}, language: str | None = None, demo: str | None = None
) -> int:
    window = open_window(language)
    if demo:
        window.tour.start(demo)
    elif path:
        window.controller.open_file(path, options)
    from PySide6.QtWidgets import QApplication

    status = QApplication.exec()
    window.housekeeping.quit()
    return status


def open_window(language: str | None = None) -> MainWindow:
    """In that language, or else the one that the user has chosen."""
    require_display()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for drawing too; see `parallel.serial_blas`
    gc.disable()  # see `housekeeping`
    sys.setswitchinterval(0.0005)  # so that a worker running Python code cannot hold up a frame

    from PySide6.QtWidgets import QApplication

    from workbench.ui.languages import saved_choice, speak
    from workbench.ui.window import MainWindow

    application = QApplication.instance() or QApplication(sys.argv[:1])
    application.setOrganizationName("StatLearn")
    application.setApplicationName("StatLearn Workbench")
    problem = speak(language or saved_choice())
    window = MainWindow()
    if problem:
        window.controller.show_error(problem)
    window.show()
    application.processEvents()
    window.housekeeping.start()
    return window
