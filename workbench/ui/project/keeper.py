"""Keeps runs and saves projects, and asks before unsaved work is replaced."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from workbench.core.errors import InputError
from workbench.core.messages import msg, tr
from workbench.engine.job import Job
from workbench.methods.catalogue import METHODS
from workbench.ui.controller import Controller
from workbench.ui.data.changes import Changes
from workbench.ui.file_dialogs import ask_where
from workbench.ui.project.missing_files import ask_about_missing_files
from workbench.ui.result_page import ResultPage
from workbench.workspace.project.about import SUFFIX, stamp
from workbench.workspace.session import Project

if TYPE_CHECKING:
    from workbench.workspace.project.missing import MissingFiles
    from workbench.workspace.runs import Run

Button = QMessageBox.StandardButton


class Keeper(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, controller: Controller, changes: Changes, results: ResultPage) -> None:
        super().__init__(window)
        self._window, self._controller, self._changes, self._results = window, controller, changes, results
        self._session = controller.session
        self.dialog: QMessageBox | QFileDialog | None = None
        self._given_up: set[str] = set()
        """The pictures and sounds that the user has agreed to save without."""
        self._refused: tuple[MissingFiles, Path, Callable[[], object], Path | None] | None = None
        """A save that missing files stopped, and where they were sought, until the user is asked."""
        controller.before_replacing = self.after_asking
        controller.opened.connect(lambda: self._given_up.clear())
        controller.changed.connect(self._ask_if_refused)

    @property
    def has_unsaved_work(self) -> bool:
        session, saved = self._session, self._session.saved
        if saved:
            return session.table is not saved.state.table or session.runs != saved.runs
        return bool(session.runs) or self._changes.has_unexported_work

    @property
    def job(self) -> Job | None:
        """The one whose result is on screen."""
        job = self._controller.finished
        return job if job and job.result and job.result.values else None

    @property
    def kept_run(self) -> Run | None:
        """The result on screen, if it has been kept."""
        result = self.job and self.job.result
        return next((run for run in self._session.runs if result and run.result.values is result.values), None)

    def with_run(self, then: Callable[[Run], None]) -> None:
        """Make a run of the result on screen, without keeping it."""
        if run := self.kept_run:
            then(run)
        elif self.job:
            make = self._run_maker(self.job)
            self._controller.in_background(msg("Drawing the pictures…"), lambda _: make(), then, must_finish=True)

    def keep(self) -> None:
        self.with_run(lambda run: None if self.kept_run else self.set_runs(*self._session.runs, run))

    def rename(self, run: Run, name: str) -> None:
        from workbench.workspace.runs import renamed

        others = [one for one in self._session.runs if one is not run]
        if (name := " ".join(name.split())) and name != run.name:
            self.set_runs(*(renamed(run, name, others) if one is run else one for one in self._session.runs))

    def set_runs(self, *runs: Run) -> None:
        self._session.runs = runs
        self._controller.announce()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        path = self._own_path
        if self._controller.is_tied_up:  # perhaps with a save, which changes the file
            self._controller.when_free(partial(self.save, then))
        elif path is None:
            self.save_as(then)
        elif stamp(path) in (self._session.stamp, None):
            self.save_to(path, then)
        else:
            problem = msg("“{name}” has been changed elsewhere. Save under another name to keep both.", name=path.name)
            self._controller.show_error(InputError(problem))
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if self._session.table is None:
            return
        usual = self._own_path or Path(str(self._session.table.title)).stem + SUFFIX
        kinds = {SUFFIX[1:]: msg("Projects")}
        self.dialog = ask_where(self._window, msg("Save the project"), usual, kinds, partial(self.save_to, then=then))

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        self._controller.when_free(partial(self._save, path, then))

    def after_asking(self, action: Callable[[], object], can_undo: bool = False) -> None:
        """`can_undo` if undo would bring the table and its edits back, though not the runs."""
        session = self._session
        if self._controller.is_tied_up:
            self._controller.when_free(partial(self.after_asking, action, can_undo))
            return
        if not self.has_unsaved_work or (can_undo and not (session.runs or session.path)):
            action()
            return
        text = tr("Your kept runs and changes to the table are not saved. Save them as a project?")
        buttons = Button.Save | Button.Discard | Button.Cancel
        self.dialog = box = QMessageBox(QMessageBox.Icon.Question, tr("Save?"), text, buttons, self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for one, label in (Button.Save, tr("Save")), (Button.Discard, tr("Discard")), (Button.Cancel, tr("Cancel")):
            box.button(one).setText(label)
        box.accepted.connect(partial(self.save, action))
        box.button(Button.Discard).clicked.connect(lambda: action())
        box.open()

    @property
    def _own_path(self) -> Path | None:
        """None once undo has led back to another dataset, which must not take the saved one's place."""
        session = self._session
        return None if session.saved and session.saved.state.original is not session.state.original else session.path

    def _run_maker(self, job: Job) -> Callable[[], Run]:
        from workbench.workspace.runs import free_name, kept

        name = free_name(str(METHODS[job.request.method].title), self._session.runs)
        return partial(kept, job, name, self._session.state_of(job.table), *self._results.looked_at)

    def _save(self, path: Path, then: Callable[[], object], sought: tuple[MissingFiles, Path] | None = None) -> None:
        """Files that are `sought` are first looked for in that folder."""
        session, job, shown = self._session, None if self._controller.is_stale else self.job, self.kept_run
        project, make = Project(session.state, session.runs), job and self._run_maker(job)

        def write(_: object) -> InputError | None:
            from workbench.workspace.project.file import write_project
            from workbench.workspace.project.missing import MissingFiles

            if sought:
                sought[0].find_in(sought[1])
            whole = project._replace(shown=(shown or make()) if make else None)
            try:
                write_project(whole, path, excused=self._given_up.__contains__)
            except MissingFiles as missing:
                self._refused = missing.with_traceback(None), path, then, sought[1] if sought else None
                return missing
            return None

        def finish(_: object) -> None:
            if session.state.dataset is project.state.dataset:
                session.path, session.saved, session.stamp = path, project, stamp(path)
            self.saved.emit()
            self._controller.announce()
            then()

        self._controller.in_background(msg("Saving {name}…", name=path.name), write, finish, must_finish=True)

    def _ask_if_refused(self) -> None:
        if not self._refused or self._controller.error is not self._refused[0]:
            return
        (missing, path, then, searched), self._refused = self._refused, None

        def search(folder: Path) -> None:
            self._controller.when_free(partial(self._save, path, then, (missing, folder)))

        def give_up() -> None:
            self._given_up.update(missing.names)
            self.save_to(path, then)

        self.dialog = ask_about_missing_files(self._window, missing.message, searched, search, give_up)
