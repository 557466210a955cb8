"""The result area: a summary, tabs of pictures, and the timeline."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar, QWidget

from workbench.core.messages import tr
from workbench.engine.scene import Frame, Scene
from workbench.methods.catalogue import METHODS
from workbench.ui.controller import Controller
from workbench.ui.data.pen import Pen
from workbench.ui.exports.code_tab import CodeTabs
from workbench.ui.panel_grid import PanelGrid
from workbench.ui.player import Player
from workbench.ui.stage import Stage
from workbench.ui.summary import Summary
from workbench.ui.timeline_bar import TimelineBar
from workbench.ui.widgets import column

SELECTIONS = ("row", "node", "cell")


class ResultPage(QWidget):
    def __init__(self, controller: Controller, player: Player, pen: Pen) -> None:
        super().__init__()
        self._controller, self._player, self._pen = controller, player, pen
        self.frame: Frame | None = None
        self._kept: Frame | None = None
        """The last result's pictures, so that going back to it after a cancel takes no work."""
        self._is_returning, self._code = False, CodeTabs(controller.session)
        self.stage, self.summary, self.grid = Stage(self), Summary(), PanelGrid(pen)
        self.tabs, self.timeline = QTabBar(expanding=False, drawBase=False), TimelineBar(controller, player)
        self.tabs.setAccessibleName(tr("Result tabs"))
        self._tab, self._tab_keys, self._choices = "", list[str](), dict[str, Any]()
        self._opened_tabs: set[str] = set()
        self._panel_to_show: list[str | None] = []
        """Waits here for the pictures that it is among."""
        self._layout = column(self.summary, self.tabs, self.grid, self.timeline)
        self._layout.setStretch(2, 1)
        self.setLayout(self._layout)
        self.tabs.currentChanged.connect(self._open_tab)
        self.grid.chosen.connect(self._choose)
        self.grid.edited.connect(self._edit)
        self.grid.moved.connect(self._request)
        self.summary.buttons.accepted.connect(controller.accept)
        self.stage.drawn.connect(self._show)
        self.stage.failed.connect(controller.show_error)
        pen.changed.connect(self._request)
        player.moved.connect(self._request)
        controller.opened.connect(self._forget_choices)
        controller.chosen.connect(self._start_afresh)
        controller.changed.connect(self._follow_controller)

    @property
    def is_settled(self) -> bool:
        """Whether the pictures on show are at their finest, with no others on the way."""
        is_busy = self.stage.is_waiting or self.grid.building.is_waiting
        return self.frame is not None and self.frame.is_final and not is_busy

    @property
    def looked_at(self) -> tuple[dict[str, Any], set[str]]:
        """What the user has chosen in the pictures, and the tabs that they have opened."""
        return self._choices, self._opened_tabs | {self._tab}

    def put_on_top(self, bar: QWidget) -> None:
        self._layout.insertWidget(0, bar)

    def look_at(self, tab: str, panel: str | None) -> None:
        """With nothing zoomed or selected, and that panel maximised."""
        self._tab, self._panel_to_show, self._choices = tab, [panel], {}
        self._request()

    def _follow_controller(self) -> None:
        controller = self._controller
        job, last = controller.running or controller.finished, controller.finished
        if job is not self._player.job:
            self._choices = {key: value for key, value in self._choices.items() if key not in (*SELECTIONS, "folded")}
            self._is_returning, self._opened_tabs = controller.running is None, set()
            if self._is_returning:
                self.stage.cancel()
        is_first = (
            job is not None
            and job is controller.running
            and (last is None or last.request.method != job.request.method)
        )
        self._player.show(job, is_first and not self._pen.tool)
        self.summary.stale.setVisible(controller.is_stale and controller.loading is None)
        self.summary.buttons.add.setEnabled(job is not None and job is last and job.table is controller.session.table)
        for offer in *self.summary.buttons.offers, self.summary.buttons.export:  # they carry the result's settings
            offer.setEnabled(job is last and (controller.error is not None or not controller.is_stale))
        if job is None or self.frame is None:
            self._clear()
        if job is None and not (controller.error or controller.loading):
            self.summary.sentence.setText(tr("Nothing has been fitted. Press Run."))

    def _forget_choices(self) -> None:
        self._choices, self._kept = {}, None

    def _start_afresh(self) -> None:
        self._tab, self._panel_to_show = "", []

    def _clear(self) -> None:
        method = self._controller.session.method
        self.frame = None
        self.summary.title.setText(str(METHODS[method].title) if method else "")
        self.summary.still.hide()
        self.summary.show_view(None)
        self.summary.notes.show_notes([])
        self.summary.buttons.show_result(None)
        self._show_tabs([], [])
        self.grid.clear()

    def _request(self) -> None:
        job, moment = self._player.job, self._player.moment
        if not (job and job.analysis and moment):
            return
        scene, kept = (
            Scene(job.analysis, moment, self._tab, self._choices, self.grid.viewports(), [self._code.of(job)]),
            self._kept,
        )
        is_returning, self._is_returning = self._is_returning, False
        if (
            is_returning
            and kept
            and kept.scene.analysis is job.analysis
            and kept.scene.moment.number == moment.number
            and (kept.scene.tab, kept.scene.choices) == (scene.tab, scene.choices)
        ):
            self._show(kept._replace(scene=kept.scene._replace(moment=moment)))
        else:
            self.stage.request(scene)

    def _show(self, frame: Frame) -> None:
        analysis, job = frame.scene.analysis, self._player.job
        if self.frame is None or self.frame.scene.analysis.method != analysis.method:
            self._clear()
        self.frame, self._player.seconds_to_draw = frame, self.stage.seconds_to_draw
        if frame.is_final and job and job is self._controller.finished and job.analysis is analysis:
            self._kept = frame
        if self._pen.is_down:  # nothing may move the picture from under the pen
            self.summary.show_in_place(frame.view)
            self.grid.show_frame(frame)
            return
        self.summary.title.setText(str(METHODS[analysis.method].title))
        self.summary.still.setVisible(bool(job and job.is_kept))
        self.summary.show_view(frame.view)
        if job and job.analysis is analysis:
            notes = job.result.messages if job.result else analysis.notes
            self.summary.notes.show_notes(sorted(notes, key=lambda note: note in analysis.notes))
            self.summary.buttons.show_result(job.result)
        self.timeline.show_frame(frame)
        self.timeline.setVisible(self._player.length > 1 or self._controller.running is not None)
        self._show_tabs([tab.key for tab in frame.view.tabs], [str(tab.title) for tab in frame.view.tabs])
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(self._tab_keys.index(self._tab if self._tab in self._tab_keys else frame.tab.key))
        self.grid.show_frame(frame)
        if self._panel_to_show and job and job.analysis is analysis:
            self.grid.reset_views(self._panel_to_show.pop())

    def _show_tabs(self, keys: list[str], titles: list[str]) -> None:
        if keys != self._tab_keys:
            self._tab_keys = keys
            with QSignalBlocker(self.tabs):
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in titles:
                    self.tabs.addTab(title)

    def _open_tab(self, index: int) -> None:
        self._tab = self._tab_keys[index]
        self._opened_tabs.add(self._tab)
        self._request()

    def _choose(self, key: str, value: Any) -> None:
        others = {name: kept for name, kept in self._choices.items() if not (key in SELECTIONS and name in SELECTIONS)}
        self._choices = others | {key: value}
        self._request()

    def _edit(self, edits: dict[str, Any], continues: bool) -> None:
        """The picture may be left over from another method, whose settings are not the ones on show."""
        if self.frame and self.frame.scene.analysis.method == self._controller.session.method:
            self._controller.edit(edits, continues)
