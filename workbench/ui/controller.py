"""Turns what the user asks for into background work, and announces what comes of it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from workbench.core.errors import InputError, explained
from workbench.core.messages import Message, msg
from workbench.core.request import Offer, Request
from workbench.data.samples import SAMPLES
from workbench.data.source import Source
from workbench.methods.catalogue import METHODS
from workbench.ui.errands import Loading
from workbench.ui.fits import Fits
from workbench.workspace.project.about import is_project, stamp
from workbench.workspace.session import Project, no_table

if TYPE_CHECKING:
    from workbench.data.table import Table
    from workbench.workspace.runs import Run


class Controller(Fits):
    opened = Signal()
    """Another dataset."""
    table_changed = Signal()
    """Another dataset, or an edit of this one."""
    chosen = Signal()
    """Another method."""
    restored = Signal()
    """A project that was saved with no result on screen."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.before_replacing: Callable[[Callable[[], None], bool], None] = lambda action, can_undo: action()
        """Gives the user the chance to save first."""
        self._announced: Table | None = None

    @property
    def error_text(self) -> str:
        setting = self.session.described.get(self.error.setting or "") if self.error else None
        if not (self.error and setting and self.session.method):
            return str(self.error or "")
        problem = self.error.calling_it(setting.control.label)
        if self.finished and self.finished.request.method != self.session.method:  # another's result is still on show
            problem = msg("{model}: {problem}", model=METHODS[self.session.method].title, problem=problem)
        return str(problem)

    def open_file(self, source: Source | str, options: Mapping[str, Any] = {}) -> None:
        source = Path(source).absolute() if isinstance(source, str) else source
        if isinstance(source, Path) and is_project(source):
            self.open_project(source)
            return

        def read(loading: Loading) -> Table:
            from workbench.data.files import open_table

            try:
                return open_table(source, options, loading.report).profiled()
            except InputError as error:
                self.unopened = source, options, explained(error)
                raise

        name = source.name if isinstance(source, Path) else msg("the pasted table")
        self.open_made(msg("Opening {name}…", name=name), read)

    def open_sample(self, name: str, request: Request | None = None) -> None:
        sample = SAMPLES[name]
        text = msg("Opening {name}…", name=sample.title)
        self.open_made(text, lambda _: sample.open().profiled(), request or sample.first_run, name)

    def open_made(
        self, text: Message, make: Callable[[Loading], Table], request: Request | None = None, sample: str | None = None
    ) -> None:
        then = partial(self.open, request=request, sample=sample)
        self.before_replacing(partial(self._load, Loading(text, False, brings_data=not request), make, then), True)

    def open_project(self, path: Path, recovered: Callable[[], None] | None = None) -> None:
        """Work that is `recovered` has yet to be saved."""
        version = stamp(path)

        def read(_: Loading) -> Project:
            from workbench.workspace.project.file import read_project

            project = read_project(path, path.parent if recovered else None)
            for table in project.state.original, project.state.table:
                table is None or table.profiled()
            return project

        def then(project: Project) -> None:
            self.session.restore(project, None if recovered else path)
            self.session.stamp = version
            self._start_afresh()
            if project.shown:
                self.reopen(project.shown)
            elif self.session.method:
                self.chosen.emit()
                self.restored.emit()
            if recovered:
                recovered()

        self.before_replacing(partial(self.in_background, msg("Opening {name}…", name=path.name), read, then), False)

    def reopen(self, run: Run) -> None:
        """Its pictures and its settings, with no fit."""
        self._drop_fit()
        self.session.choose(run.result.method, run.result.settings)
        self.error, self.finished = None, run.as_job(self.session.request)
        self.chosen.emit()
        self.announce()

    def open_example(self, method: str) -> None:
        entry = METHODS[method]
        if entry.needs_data:
            self.open_sample(entry.sample, Request(method, entry.example))
        else:
            self.choose(method, entry.example)

    def open(self, table: Table, request: Request | None = None, sample: str | None = None) -> None:
        self.session.open(table, sample)
        self._start_afresh()
        if request:
            self.choose(request.method, request.settings)

    def choose(self, method: str, settings: Mapping[str, Any] | None = None) -> None:
        def then(_: object) -> None:
            if self.session.table is None:
                self.session.open(no_table(msg("No data")))  # so that runs can be kept and saved
            self.session.choose(method, settings)
            self.chosen.emit()
            self.run()

        if self.loading and self.loading.brings_data:
            self._waiting = deque([partial(self.choose, method, settings)])
        elif METHODS[method].needs_data and not self.session.has_data:
            self.open_example(method)
        elif METHODS[method].is_loaded:
            then(None)
        else:
            self.in_background(msg("Starting…"), lambda _: METHODS[method].load(), then)

    def accept(self, offer: Offer) -> None:
        result = self.finished.result if self.finished else None
        if result and result.method == offer.method == self.session.method:  # an edit, so that it can be undone
            current = result.settings | (dict(self.session.given) if self.error else {})
            self.session.change({name: new for name, new in offer.settings.items() if new != current[name]})
            self.run()
        else:
            self.choose(offer.method, offer.settings)

    def edit(self, edits: Mapping[str, Any], continues: bool = False) -> None:
        self.session.change(edits, continues)
        self.refit_if_quick()

    def reset(self) -> None:
        self.session.reset()
        self.refit_if_quick()

    def travel(self, undo: bool) -> None:
        """Undo or redo."""
        before = self.session.state
        self.session.undo() if undo else self.session.redo()
        after = self.session.state
        if after.dataset is not before.dataset:
            self._start_afresh()
            if after.method:
                self.chosen.emit()
                self.run()
            return
        if after.method != before.method:
            self.chosen.emit()
        edits = max(before.edits, after.edits, key=len)
        if after.table is before.table or (edits and edits[-1].is_live):
            self.refit_if_quick()
        else:
            self.dismiss_error()

    def announce(self) -> None:
        if self.session.table is not self._announced:
            self._announced = self.session.table
            self.table_changed.emit()
        super().announce()

    def _start_afresh(self) -> None:
        self._drop_fit()
        self.finished = self.error = None
        self.announce()
        self.opened.emit()
