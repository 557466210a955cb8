"""The Code tab of a result."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from workbench.core.messages import msg
from workbench.engine.job import Job
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.figures.view import Content, Tab


class CodeTabs:
    """A script is made once for a job, since that may mean reading its file again to see that it has not changed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: tuple[Job, bool, Tab] | None = None

    def of(self, job: Job) -> Tab:
        if not (self._last and self._last[:2] == (job, job.has_ended)):
            self._last = job, job.has_ended, self._made_for(job)
        return self._last[2]

    def _made_for(self, job: Job) -> Tab:
        from workbench.figures.view import Notice, Panel, Tab

        edits = self._session.state.edits if job.table is self._session.table else ()

        @cache
        def content() -> Content:
            from workbench.workspace.script import script

            if not (job.result and job.result.values):
                return Notice(msg("The script appears when there is a result."))
            return script(job.table, edits, job.result)

        return Tab(
            "code", msg("Code"), [Panel("code", msg("A Python script that repeats this run"), lambda _: content())]
        )
