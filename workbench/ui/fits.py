"""The fit that is under way, the last that finished, and when to start another."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, QTimer

from workbench.engine.job import Job
from workbench.methods.catalogue import METHODS
from workbench.ui.background import Background
from workbench.ui.errands import Errands
from workbench.workspace.session import Session, no_table

QUICK_SECONDS = 2.0
"""A fit that took longer than this is not repeated until the user says so."""
GRACE_MILLISECONDS = 150
"""How long a fit may go on after a newer request. Cancelling each at once would show nothing during a drag."""


class Fits(Errands):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.session = Session()
        self.running: Job | None = None
        self.finished: Job | None = None
        """The last good result, which survives a failure or a cancel."""
        self.refits = True
        self._worker = Background(self, "jobs")
        self._overdue = QTimer(self, singleShot=True, interval=GRACE_MILLISECONDS)
        self._overdue.timeout.connect(self.run)

    @property
    def is_stale(self) -> bool:
        shown, session = self.running or self.finished, self.session
        if shown is None or self._overdue.isActive():
            return False
        return shown.request != session.request or (session.needs_data and shown.table is not session.table)

    def run(self) -> None:
        session = self.session
        self._overdue.stop()
        if session.table is not None and session.method:
            notify = partial(self._worker.post, self._job_changed)
            table, is_drawing = (session.table, session.is_drawing) if session.needs_data else (no_table(), False)
            self.running, self.error = Job(session.request, table, notify, is_drawing, self.finished), None
            self._worker.submit(self.running.run)
        self.announce()

    def refit_if_quick(self) -> None:
        last = self.finished
        seconds = last.seconds if last and last.request.method == self.session.method else None
        if last and self.session.table is not None and last.adjusted(self.session.request, self.session.table):
            seconds = 0.001
        is_slow = last and seconds and seconds > QUICK_SECONDS and not METHODS[last.request.method].always_refits
        if not self.refits or (is_slow and not self.running):
            self.dismiss_error()
        elif self.running and seconds and 1000 * seconds < GRACE_MILLISECONDS:
            if not self._overdue.isActive():
                self._overdue.start()
            self.announce()
        else:
            self.run()

    def stop(self) -> None:
        if self.running:
            self.running.stop()

    def cancel(self) -> None:
        """The load, if there is one, or else the fit."""
        if self.loading:
            self._drop_errands()
            self.announce()
        else:
            self.cancel_fit()

    def cancel_fit(self) -> None:
        self._drop_fit()
        self.announce()

    def close(self) -> None:
        self._drop_fit()
        self._worker.close()
        super().close()

    def _drop_fit(self) -> None:
        self._worker.cancel()
        self._overdue.stop()
        self.running = None

    def _job_changed(self, job: Job) -> None:
        if job is not self.running:
            return
        if job.has_ended:
            self.running, self.error, self.finished = None, job.error, self.finished if job.error else job
        self.announce()
        if job.has_ended and self._overdue.isActive():
            self.run()
