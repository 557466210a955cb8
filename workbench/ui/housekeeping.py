"""What the process does for itself: loading libraries ahead of need, and collecting garbage."""

import gc
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Event, Thread

from PySide6.QtCore import QObject, QTimer

from workbench.algorithms import kernel_cache
from workbench.core.cancel import Cancelled, checkpoint, current_cancel
from workbench.engine.worker import busy_workers, libraries_loaded, lower_priority
from workbench.methods.catalogue import METHODS

FIRST_NEEDED = [
    "numpy",
    "pandas",
    "workbench.data.files",
    "workbench.engine.renderer",
    "workbench.ui.data.grid",
    "workbench.ui.data.inspector",
    "workbench.workspace.edits.drawing",
    "workbench.workspace.edits.generate",
]


class Housekeeping(QObject):
    """A Qt object collected on a worker thread crashes the process, so only this thread's timer collects."""

    def __init__(self, parent: QObject, is_busy: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_busy, self._partial_collections = is_busy, 0
        self._quitting = Event()
        self._loader = Thread(target=self._load, name="loader", daemon=True)

    @property
    def is_loading(self) -> bool:
        return self._loader.is_alive()

    def start(self) -> None:
        libraries_loaded.clear()
        self._loader.start()
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._collect)
        timer.start()

    def quit(self) -> None:
        self._quitting.set()
        self._loader.join()
        kernel_cache.stop_filling()

    def _load(self) -> None:
        current_cancel.set(self._quitting)
        lower_priority()
        with suppress(Cancelled):
            try:
                kernel_cache.fill_in_background()
                for name in FIRST_NEEDED:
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
