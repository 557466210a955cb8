"""What the process does for itself: loading libraries ahead of need, and collecting garbage."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from threading import Event, Thread
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from workbench.algorithms import kernel_cache
from workbench.core.cancel import Cancelled, checkpoint, current_cancel
from workbench.engine.worker import busy_workers, libraries_loaded, lower_priority
from workbench.methods.catalogue import METHODS
from workbench.ui.chores import SECONDS_PER_TURN

FIRST_NEEDED = [
    "numpy",
    "pandas",
    "workbench.data.files",
    "workbench.engine.renderer",
    "workbench.workspace.edits.columns",
    "workbench.ui.data.grid",
    "workbench.ui.data.inspector",
    "workbench.workspace.edits.drawing",
    "workbench.workspace.edits.generate",
]
QT_MODULES = "QtCore", "QtGui", "QtWidgets", "QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest"
"""Those that pyqtgraph goes through."""
LARGE_LIBRARY = 200
"""In modules. One that is loaded late, such as JAX, would add 50 ms to every full collection."""


class Housekeeping(QObject):
    """A Qt object collected on a worker thread crashes the process, so only this thread's timer collects."""

    def __init__(self, parent: QObject, is_busy: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_busy, self._partial_collections, self._n_modules = is_busy, 0, 0
        self._quitting, self._has_qt_classes = Event(), Event()
        self._loader = Thread(target=self._load, name="loader", daemon=True)

    @property
    def is_loading(self) -> bool:
        return self._loader.is_alive()

    def start(self) -> None:
        libraries_loaded.clear()
        self._loader.start()
        self._make_qt_classes(_qt_classes())
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._collect)
        timer.start()

    def quit(self) -> None:
        self._quitting.set()
        self._loader.join()
        kernel_cache.stop_filling()

    def _make_qt_classes(self, classes: Iterator[object]) -> None:
        """PySide makes a class on first use, and can crash if another thread does that while events are handled."""
        deadline = perf_counter() + SECONDS_PER_TURN
        if any(perf_counter() > deadline for _ in classes):
            QTimer.singleShot(1, self, partial(self._make_qt_classes, classes))
        else:
            self._has_qt_classes.set()

    def _load(self) -> None:
        current_cancel.set(self._quitting)
        lower_priority()
        with suppress(Cancelled):
            try:
                kernel_cache.fill_in_background()
                for name in FIRST_NEEDED:
                    checkpoint()
                    while name.startswith("workbench.ui") and not self._has_qt_classes.wait(0.02):
                        checkpoint()
                    import_module(name)
                gc.freeze()  # the libraries' own objects would make every full collection a stall
            finally:
                libraries_loaded.set()
            for method in METHODS.values():
                self._when_idle(method.load)
            gc.freeze()
            while kernel_cache.is_filling():
                checkpoint(wait=0.2)
            import_module("workbench.algorithms.warm_up").warm_up()
            gc.freeze()

    def _when_idle(self, load: Callable[[], object]) -> None:
        """What the user has asked for goes first, and imports what it needs for itself."""
        while True:
            checkpoint()
            libraries_loaded.clear()
            try:
                if not (busy_workers or self._is_busy()):
                    load()
                    return
            finally:
                libraries_loaded.set()
            checkpoint(wait=0.5)

    def _collect(self) -> None:
        """A full collection can take a frame or three, so it waits for a quiet moment, though not for ever."""
        is_full = not self._is_busy() or self._partial_collections >= 60
        if libraries_loaded.is_set() and (gc.get_count()[0] > 700 or (is_full and self._partial_collections)):
            gc.collect(2 if is_full else 1)
            self._partial_collections = 0 if is_full else self._partial_collections + 1
            if is_full and len(sys.modules) > self._n_modules + LARGE_LIBRARY:
                self._n_modules = len(sys.modules)
                gc.freeze()


def _qt_classes() -> Iterator[object]:
    for name in QT_MODULES:
        with suppress(ImportError):  # pyqtgraph does without those whose system libraries are missing
            module = import_module(f"PySide6.{name}")
            yield from (getattr(module, member, None) for member in dir(module))
