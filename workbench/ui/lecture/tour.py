"""Takes the window through a demo's stages."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.core.messages import msg
from workbench.engine.job import Job
from workbench.ui.controller import Controller
from workbench.ui.data.pen import Pen
from workbench.ui.player import Player
from workbench.ui.result_page import ResultPage

if TYPE_CHECKING:
    from workbench.data.table import Table
    from workbench.workspace.demos.demo import Demo, DemoStage
    from workbench.workspace.session import State


class Tour(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, player: Player, results: ResultPage, pen: Pen) -> None:
        super().__init__(controller)
        self._controller, self._player, self._results, self._pen = controller, player, results, pen
        self.demo: Demo | None = None
        self.place = 0
        self._opened: tuple[DemoStage, Table | None] | None = None
        """The last stage to bring its own table, and that table."""
        self._awaited: Job | None = None
        self._is_opening = False
        controller.opened.connect(self._leave_for_other_data)
        controller.changed.connect(self._set_timeline)

    @property
    def stage(self) -> DemoStage:
        assert self.demo
        return self.demo.stages[self.place]

    def start(self, name: str) -> None:
        def read(_: object) -> tuple[Demo, State]:
            from workbench.workspace.demos.demo import read_demo

            return (demo := read_demo(name)), demo.stages[0].data()

        def begin(found: tuple[Demo, State]) -> None:
            self._controller.session.runs = ()
            self.demo, self.place = found[0], 0
            self._arrive(found[0], found[1])

        self._controller.before_replacing(partial(self._controller.in_background, msg("Starting…"), read, begin), False)

    def move(self, by: int) -> None:
        if not (self.demo and self._opened and 0 <= self.place + by < len(self.demo.stages)):
            return
        self.place, self._awaited = self.place + by, None
        stage, (earlier, table) = self.stage, self._opened
        is_open = stage.has_data_of(earlier) and table is self._controller.session.table
        arrive = partial(self._arrive, self.demo)
        self._controller.in_background(msg("Starting…"), lambda _: None if is_open else stage.data(), arrive)

    def take_over(self, other: Tour) -> None:
        """In a window that has been made anew."""
        self.demo, self.place, self._opened = other.demo, other.place, other._opened
        self.changed.emit()

    def leave(self) -> None:
        self.demo = self._opened = self._awaited = None
        self._player.set_speed(1.0)
        self.changed.emit()

    def _arrive(self, demo: Demo, data: State | None) -> None:
        if demo is not self.demo:
            return
        controller, stage = self._controller, self.stage
        if data:
            self._open(data)
        job = controller.finished
        if job and job.request == stage.request and not (controller.is_stale or controller.running or job.is_kept):
            controller.chosen.emit()
        else:
            controller.choose(stage.method, stage.settings)
        self._results.look_at(stage.tab, stage.panel)
        self._pen.use(stage.tool)
        self._player.set_speed(stage.speed)
        self._awaited = controller.running or job
        self.changed.emit()

    def _open(self, data: State) -> None:
        """Runs that were kept during the demo stay."""
        assert data.original is not None
        session, self._is_opening = self._controller.session, True
        runs = session.runs
        self._controller.open(data.original, sample=data.sample)
        for edit in data.edits:
            assert data.table is not None
            session.edit_table(edit, data.table, continues=True)
        session.runs, self._opened, self._is_opening = runs, (self.stage, session.table), False

    def _leave_for_other_data(self) -> None:
        if self.demo and not self._is_opening:
            self.leave()

    def _set_timeline(self) -> None:
        if self._awaited and self._awaited is self._controller.finished:
            self._awaited, stage = None, self.stage
            self._player.seek(stage.step or (1 if stage.play else self._player.length))
            if stage.play:
                self._player.toggle()
