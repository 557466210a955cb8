"""One run on a background thread, which the window can pause, step and stop."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Any

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, explained
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.core.result import Result
from workbench.engine.timeline import Timeline

if TYPE_CHECKING:
    from workbench.data.table import Table
    from workbench.methods.analysis import Analysis

STOPPED = msg("Stopped at step {number}; this is the result so far.")


class Job:
    """`notify` is called on the job's thread when the columns are chosen and when it ends; steps are polled.

    Cancelling the worker abandons the job, with no further notice.
    """

    def __init__(
        self,
        request: Request,
        table: Table,
        notify: Callable[[Job], None],
        is_drawing: bool = False,
        earlier: Job | None = None,
    ) -> None:
        """A drawing that the method cannot fit yet is shown as it is, rather than as an error. The `earlier` job's
        fit is kept if it will do."""
        self._is_drawing, self._earlier = is_drawing, earlier
        self.request, self.table, self._notify = request, table, notify
        self.timeline = Timeline()
        self.analysis: Analysis | None = None
        self.result: Result | None = None
        self.error: InputError | None = None
        self.progress = 0.0
        self.seconds = 0.0
        """How long it ran, pauses and compiling apart."""
        self.stopped_at: int | None = None
        self._pause_at: int | None = None
        self._is_stopping = False

    @property
    def has_ended(self) -> bool:
        return self.result is not None or self.error is not None

    @property
    def is_kept(self) -> bool:
        return self.analysis is not None and self.analysis.is_kept

    @property
    def is_paused(self) -> bool:
        return self._pause_at is not None and not self._is_stopping

    def adjusted(self, request: Request, table: Table) -> tuple[Analysis, Callable[[Any], Any]] | None:
        """How this job's result can serve another request without a new fit, if it can."""
        old, new = self.request.settings, request.settings
        if not (self.result and self.analysis and table is self.table and request.method == self.request.method):
            return None
        with suppress(InputError):  # a new fit will report it
            return self.analysis.adjusted(
                {name: new.get(name) for name in {*old, *new} if old.get(name) != new.get(name)}
            )
        return None

    def pause(self, after: int = 0) -> None:
        """Hold the fit once it has taken this many more steps."""
        self._pause_at = len(self.timeline) + after

    def resume(self) -> None:
        self._pause_at = None

    def stop(self) -> None:
        """End now, with the model so far as the result."""
        self._is_stopping = True

    def run(self) -> None:
        from workbench.algorithms.kernels import Kernel
        from workbench.algorithms.parallel import serial_blas

        self._started, compiling = perf_counter(), Kernel.seconds_compiling
        try:
            earlier, self._earlier = self._earlier, None
            with serial_blas():
                result = (earlier and self._adjust(earlier)) or self._fit()
            self.seconds += max(perf_counter() - self._started - (Kernel.seconds_compiling - compiling), 1e-3)
            stopped = replace(STOPPED, arguments={"number": self.stopped_at})
            self.result = replace(result, messages=[stopped, *result.messages]) if self.stopped_at else result
        except Exception as error:
            self.error = explained(error)
        self._notify(self)

    def _adjust(self, earlier: Job) -> Result | None:
        if not (found := earlier.adjusted(self.request, self.table)):
            return None
        analysis, timeline = found[0], earlier.timeline.mapped(found[1])
        result = analysis.result(timeline.at(len(timeline)).state)
        self.analysis, self.timeline, self.stopped_at = analysis, timeline, earlier.stopped_at
        self.seconds, self._started = earlier.seconds, perf_counter()  # what a new fit would take
        return result

    def _fit(self) -> Result:
        from workbench.methods.analysis import start
        from workbench.methods.sketch import Sketch

        try:
            return self._follow(start(self.request, self.table))
        except InputError as error:
            if not self._is_drawing:
                raise
            return self._follow(Sketch(self.request.method, self.table, error.message))

    def _follow(self, analysis: Analysis) -> Result:
        self.analysis, self.timeline = analysis, Timeline()
        self._notify(self)
        state = None
        for step in analysis.steps():
            checkpoint()
            self.progress = max(self.progress, step.progress)
            if step.state is not None:
                state = step.state
                self.timeline.add(step)
            self._wait_while_paused()
            if self._is_stopping and state is not None:
                self.stopped_at = len(self.timeline)
                break
        return analysis.result(state)

    def _wait_while_paused(self) -> None:
        while self.is_paused and len(self.timeline) >= (self._pause_at or 0):
            began = perf_counter()
            checkpoint(wait=0.02)
            self._started += perf_counter() - began
