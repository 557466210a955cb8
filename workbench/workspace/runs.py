"""Kept runs: results that no longer need their model to be shown."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.algorithms.parallel import serial_blas
from workbench.core.messages import Message
from workbench.core.request import Request
from workbench.core.result import Result
from workbench.core.settings import Settings
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.engine.stills import still
from workbench.figures.view import Choices, View
from workbench.methods.analysis import Analysis
from workbench.methods.catalogue import METHODS

if TYPE_CHECKING:
    from workbench.workspace.edits.edit import Edit
    from workbench.workspace.session import State

FINGERPRINT_ROWS = 200


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    table: Table
    """The data as it was when fitted."""
    original: Table
    edits: Sequence[Edit]
    """What made that table from the original."""
    result: Result
    view: View
    """A still: each panel's `draw` gives a finished picture."""
    kept_at: str
    seconds: float
    stopped_at: int | None
    """The step at which the user stopped the fit."""
    fingerprint: pd.DataFrame | None
    """If it predicts, its predictions for the table's `witnesses`."""

    @property
    def request(self) -> Request:
        return Request(self.result.method, self.result.settings)

    @property
    def title(self) -> Message:
        return METHODS[self.result.method].title

    def as_job(self, request: Request) -> Job:
        """A job that has finished with this run's result."""
        job = Job(request, self.table, lambda _: None)
        job.analysis, job.result, job.seconds = Replay(self), self.result, self.seconds
        job.timeline.add(Step(self, 1.0))
        return job


class Replay(Analysis[Settings]):
    """Stands in for the method of a kept run."""

    is_kept = True

    def __init__(self, run: Run) -> None:
        self.run, self.method, self.table, self.notes = run, run.result.method, run.table, []
        self.settings = METHODS[self.method].load().Settings.model_construct(**run.result.settings)

    def steps(self) -> Iterator[Step]:
        yield Step(self.run, 1.0)

    def result(self, state: Any) -> Result:
        return self.run.result

    def view(self, moment: Moment) -> View:
        return self.run.view


def kept(
    job: Job, name: str, made: State | None = None, choices: Choices | None = None, opened: Collection[str] = ()
) -> Run:
    """Of a job that has a result. `made` is how its table came about; the rest is what the user has been looking at."""
    assert job.analysis and job.result
    if isinstance(job.analysis, Replay):
        return replace(job.analysis.run, name=name)
    with serial_blas():
        view = still(job.analysis, job.timeline.at(len(job.timeline)), choices or {}, opened)
        result = replace(job.result, make_tables=job.result.tables.copy)
        fingerprint = result.predict(witnesses(job.table)) if result.predictor else None
    kept_at = datetime.now().astimezone().isoformat(timespec="seconds")
    original, edits = (made.original, made.edits) if made and made.original is not None else (job.table, ())
    return Run(name, job.table, original, edits, result, view, kept_at, job.seconds, job.stopped_at, fingerprint)


def witnesses(table: Table) -> pd.DataFrame:
    return table.frame.iloc[:: len(table) // FINGERPRINT_ROWS + 1]


def free_name(wanted: str, runs: Sequence[Run]) -> str:
    taken = {run.name for run in runs}
    return next(name for n in count(1) if (name := f"{wanted} {n}" if n > 1 else wanted) not in taken)


def renamed(run: Run, name: str, others: Sequence[Run], **changes: Any) -> Run:
    return replace(run, name=free_name(name, others), **changes)
