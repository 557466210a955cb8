"""A copy of each window's unsaved work, and the offer to recover the copies that a crash left behind."""

from __future__ import annotations

import logging
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from shutil import rmtree
from threading import Thread
from time import thread_time
from uuid import uuid4
from zipfile import BadZipFile

import platformdirs
from PySide6.QtCore import QLockFile, QTimer
from PySide6.QtWidgets import QWidget

from workbench.core.messages import msg
from workbench.ui.background import Background
from workbench.ui.controller import Controller
from workbench.ui.project.keeper import Keeper
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import ElidedLabel, button, clear, column, framed, row
from workbench.workspace.project.about import about
from workbench.workspace.project.unpacked import sweep
from workbench.workspace.session import Project

LEAST_WAIT, WAIT_PER_SECOND_SPENT = 1.0, 10
"""In seconds. A large table is copied less often, unless a run has been kept."""
MOST_OFFERED = 3

logger = logging.getLogger(__name__)


def folder() -> Path:
    return platformdirs.user_state_path("statlearn-workbench", appauthor=False) / "recovery"


class Copy:
    """A folder of one window's own. Its lock outlives that window's process only as a stale file."""

    def __init__(self, place: Path) -> None:
        self.place, self.file, self.lock = place, place / "unsaved.wbp", QLockFile(f"{place}.lock")
        self.lock.setStaleLockTime(0)  # however old, it holds while its process lives

    def discard(self) -> None:
        rmtree(self.place, ignore_errors=True)
        self.lock.unlock()


class Recovery(QWidget):
    def __init__(self, controller: Controller, keeper: Keeper) -> None:
        super().__init__()
        self._controller, self._keeper, self._worker = controller, keeper, Background(self, "copies")
        self.copy = Copy(folder() / uuid4().hex)
        self._copied: Project | None = None
        self.is_copying = False
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._update_copy)
        self.offered: list[Copy] = []
        self._rows = column(gap=SMALL)
        self.setLayout(self._rows)
        controller.changed.connect(self._schedule)
        self._offer()
        _start_sweeping()

    def stop(self) -> None:
        """The user has saved the work, or chosen not to."""
        self._controller.changed.disconnect(self._schedule)
        self.timer.timeout.disconnect(self._update_copy)
        self._worker.close()
        self.copy.discard()
        for copy in self.offered:
            copy.lock.unlock()

    def _schedule(self) -> None:
        has_new_runs = self._controller.session.runs != (self._copied.runs if self._copied else ())
        wait = round(1000 * LEAST_WAIT)
        if not self.is_copying and (not self.timer.isActive() or (has_new_runs and self.timer.remainingTime() > wait)):
            self.timer.start(wait)

    def _update_copy(self) -> None:
        session = self._controller.session
        project = Project(session.state, session.runs) if self._keeper.has_unsaved_work else None
        if project != self._copied:
            self._copied, self.is_copying = project, True
            self._worker.submit(partial(self._write, project))

    def _write(self, project: Project | None) -> None:
        from workbench.workspace.project.file import write_project

        started = thread_time()
        try:
            if project is None:
                self.copy.discard()
            else:
                folder().mkdir(0o700, parents=True, exist_ok=True)
                self.copy.lock.isLocked() or self.copy.lock.tryLock(0)
                self.copy.place.mkdir(exist_ok=True)
                write_project(project, self.copy.file, self.copy.place)
        except Exception as error:
            logger.warning("Unsaved work could not be copied: %s", error)
        self._worker.post(self._written, thread_time() - started)

    def _written(self, seconds: float) -> None:
        self.is_copying = False
        self.timer.start(round(1000 * max(LEAST_WAIT, WAIT_PER_SECOND_SPENT * seconds)))
        self._schedule()

    def _offer(self) -> None:
        """Locking a copy both shows that its window is gone, and keeps other windows from offering it too."""
        for copy in self.offered:
            copy.lock.unlock()
        clear(self._rows)
        self.offered = []
        for copy in (Copy(file.parent) for file in folder().glob("*/unsaved.wbp")):
            with suppress(OSError, BadZipFile, KeyError, ValueError):
                if len(self.offered) < MOST_OFFERED and copy.lock.tryLock(0):
                    self._add_row(copy, about(copy.file)["title"], datetime.fromtimestamp(copy.file.stat().st_mtime))
        self.setVisible(bool(self.offered))

    def _add_row(self, copy: Copy, title: str, time: datetime) -> None:
        text = ElidedLabel(msg("Unsaved work on “{title}” is left from {time:%Y-%m-%d %H:%M}.", title=title, time=time))
        recover = partial(self._controller.open_project, copy.file, partial(self._adopt, copy))
        line = row(
            text, button(msg("Recover"), recover, "offer"), button(msg("Discard"), partial(self._discard, copy), "link")
        )
        line.setContentsMargins(GAP + 2, SMALL, GAP + 2, SMALL)
        line.setStretch(0, 1)
        self._rows.addWidget(framed(line, "notes"))
        self.offered.append(copy)

    def _adopt(self, copy: Copy) -> None:
        """It becomes this window's copy, so that the work is never without one."""
        self._worker.submit(self.copy.discard)
        self.offered.remove(copy)
        self.copy, self.is_copying = copy, False
        self._copied = Project(self._controller.session.state, self._controller.session.runs)
        self._offer()

    def _discard(self, copy: Copy) -> None:
        copy.file.unlink(missing_ok=True)
        self._offer()
        _start_sweeping()


def _start_sweeping() -> None:
    """Delete the pictures and sounds that nothing needs any more. There may be thousands."""

    def work() -> None:
        sweep()
        for copy in map(Copy, folder().glob("*/")):
            if not copy.file.exists() and copy.lock.tryLock(0):
                copy.discard()

    Thread(target=work, name="sweeping", daemon=True).start()
