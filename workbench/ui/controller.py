"""Turns what the user asks for into background work, and announces what comes of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.request import Request
from workbench.data.samples import SAMPLES
from workbench.engine.job import Job
from workbench.engine.worker import Worker, explained
from workbench.methods.catalogue import METHODS
from workbench.ui.relay import Relay
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.data.table import Table

QUICK_SECONDS = 2.0
"""A fit that took longer than this is not repeated until the user says so."""


@dataclass
class Loading:
    text: Message
    progress: float = 0.0

    def report(self, progress: float) -> None:
        self.progress = progress


class Controller(QObject):
    opened = Signal(object)
    """A new table; carries its path, if it came from a file."""
    chosen = Signal()
    """A new method."""
    changed = Signal()
    """Anything else: settings, the job, an error."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.session = Session()
        self.loading: Loading | None = None
        self.running: Job | None = None
        self.finished: Job | None = None
        """The last good result, which survives a failure or a cancel."""
        self.error: InputError | None = None
        self.refits = True
        self._worker, self._loader, self._relay = Worker("jobs"), Worker("files"), Relay(self)

    @property
    def is_stale(self) -> bool:
        shown = self.running or self.finished
        return shown is not None and shown.request != self.session.request

    @property
    def error_text(self) -> str:
        setting = self.session.described.get(self.error.setting or "") if self.error else None
        return str(self.error.calling_it(setting.control.label) if self.error and setting else self.error or "")

    def open_file(self, path: str) -> None:
        def read(loading: Loading) -> Table:
            from workbench.data.files import open_table

            return open_table(path, loading.report).profiled()

        self._load(msg("Opening {name}…", name=Path(path).name), read, partial(self._open, Path(path).absolute(), None))

    def open_sample(self, name: str, request: Request | None = None) -> None:
        sample = SAMPLES[name]
        text = msg("Opening {name}…", name=sample.title)
        self._load(text, lambda _: sample.open().profiled(), partial(self._open, None, request or sample.first_run))

    def open_example(self, method: str) -> None:
        self.open_sample(METHODS[method].sample, Request(method, METHODS[method].example))

    def choose(self, method: str, settings: Mapping[str, Any] | None = None) -> None:
        def then(_: object) -> None:
            self.session.choose(method, settings)
            self.chosen.emit()
            self.run()

        if self.session.table is None:
            self.open_example(method)
        else:
            self._load(msg("Starting…"), lambda _: METHODS[method].load(), then)

    def edit(self, edits: Mapping[str, Any], continues: bool = False) -> None:
        self.session.change(edits, continues)
        self._refit_if_quick()

    def reset(self) -> None:
        self.session.reset()
        self._refit_if_quick()

    def travel(self, undo: bool) -> None:
        method = self.session.method
        self.session.undo() if undo else self.session.redo()
        if self.session.method != method:
            self.chosen.emit()
        self._refit_if_quick()

    def run(self) -> None:
        if self.session.table is not None and self.session.method:
            self.error = None
            self.running = Job(self.session.request, self.session.table, partial(self._relay.post, self._job_changed))
            self._worker.submit(self.running.run)
            self.changed.emit()

    def stop(self) -> None:
        if self.running:
            self.running.stop()

    def cancel(self) -> None:
        """The load, if there is one, or else the fit."""
        if self.loading:
            self._loader.cancel()
            self.loading = None
        else:
            self._worker.cancel()
            self.running = None
        self.changed.emit()

    def dismiss_error(self) -> None:
        self.error = None
        self.changed.emit()

    def close(self) -> None:
        self.loading = self.running = None
        self._worker.close()
        self._loader.close()

    def _refit_if_quick(self) -> None:
        last = self.finished
        is_slow = last is not None and last.request.method == self.session.method and last.seconds > QUICK_SECONDS
        if self.refits and (self.running or not is_slow):
            self.run()
        else:
            self.error = None
            self.changed.emit()

    def _job_changed(self, job: Job) -> None:
        if job is not self.running:
            return
        if job.has_ended:
            self.running, self.error, self.finished = None, job.error, self.finished if job.error else job
        self.changed.emit()

    def _load(self, text: Message, work: Callable[[Loading], Any], then: Callable[[Any], None]) -> None:
        def task() -> None:
            try:
                outcome = work(loading)
            except Exception as error:
                outcome = explained(error)
            self._relay.post(finish, outcome)

        def finish(outcome: Any) -> None:
            if loading is self.loading:
                self.loading = None
                if isinstance(outcome, InputError):
                    self.error = outcome
                else:
                    then(outcome)
                self.changed.emit()

        self.loading = loading = Loading(text)
        self.error = None
        self._loader.submit(task)
        self.changed.emit()

    def _open(self, path: Path | None, request: Request | None, table: Table) -> None:
        self.session.open(table)
        self._worker.cancel()
        self.running = self.finished = self.error = None
        self.opened.emit(path)
        if request:
            self.choose(request.method, request.settings)
