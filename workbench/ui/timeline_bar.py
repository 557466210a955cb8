"""Play, pause, step and scrub; and while a fit runs, its progress, Stop and Cancel."""

from functools import partial
from time import perf_counter

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from workbench.algorithms import kernel_cache
from workbench.core.messages import msg, tr
from workbench.core.steps import SPEEDS
from workbench.engine.scene import Frame
from workbench.methods.catalogue import METHODS
from workbench.ui.controller import Controller
from workbench.ui.exports.asking import ask_where
from workbench.ui.fields import ComboBox, Slider
from workbench.ui.player import SECONDS_BEFORE_LIVE, Player
from workbench.ui.theme import GAP, LARGE, SMALL, theme
from workbench.ui.widgets import ElidedLabel, IconButton, button, column, framed, passing_menu, row, verbatim

SPEED_NAMES = {speed: f"{speed:g}×" for speed in SPEEDS}


class TimelineBar(QFrame):
    def __init__(self, controller: Controller, player: Player) -> None:
        super().__init__()
        self.setObjectName("card")
        self._controller, self._player, self._idle_at = controller, player, perf_counter()
        self._frame: Frame | None = None
        self.play = IconButton("play", msg("Play"), player.toggle, "on_accent")
        self.play.setObjectName("play")
        self.back = IconButton("previous", msg("Step back"), lambda: player.step(False))
        self.forward = IconButton("next", msg("Step forward"), lambda: player.step(True))
        self.slider = Slider(msg("Timeline"))
        self.slider.valueChanged.connect(player.seek)
        self.caption, self.count = ElidedLabel(), ElidedLabel(style="muted")
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.count.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.speed = ComboBox(msg("Playback speed"), player.set_speed)
        self.film = IconButton("film", msg("Save as an animation"), self._offer_films)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.setFixedWidth(72)
        self.stop, self.cancel = button(msg("Stop"), controller.stop), button(msg("Cancel"), controller.cancel_fit)
        self.stop.setToolTip(tr("End the fit now and keep the model so far"))
        self.cancel.setToolTip(tr("Discard this fit"))
        self._running = framed(row(self.progress, self.stop, self.cancel))
        words = row(self.caption, self.count, gap=0)
        words.setStretch(0, 1)
        layout = row(
            self.back,
            self.play,
            self.forward,
            column(words, self.slider, gap=0),
            self.speed,
            self.film,
            self._running,
            gap=SMALL,
        )
        layout.insertSpacing(3, GAP)
        layout.insertSpacing(5, GAP)
        layout.setStretch(4, 1)
        layout.setContentsMargins(GAP, SMALL + 2, LARGE - SMALL, SMALL + 2)
        self.setLayout(layout)
        player.ticked.connect(self._refresh)
        controller.changed.connect(self._refresh)
        theme().changed.connect(self._fit_type)
        self._fit_type()
        self._refresh()

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        self._refresh()

    def _offer_films(self) -> None:
        from workbench.ui.exports.animation import films

        frame, job = self._frame, self._player.job
        if not (frame and job and job.analysis is frame.scene.analysis):
            return
        menu = passing_menu(self)
        menu.addAction(tr("Save as an animated GIF")).setEnabled(False)
        for title, film in films(job.timeline, frame, theme().name):
            about = msg("Save as an animation"), METHODS[job.request.method].title, {"gif": "GIF"}, film.write
            menu.addAction(verbatim(title), partial(ask_where, self, self._controller, *about))
        menu.popup(
            self.film.mapToGlobal(QPoint(self.film.width() - menu.sizeHint().width(), -menu.sizeHint().height()))
        )

    def _fit_type(self) -> None:
        self.count.ensurePolished()
        longest = tr("step {number} of {count}", number=8888, count=8888)
        self.count.setFixedWidth(self.count.fontMetrics().horizontalAdvance(longest) + GAP)
        self.speed.setFixedWidth(round(76 * theme().zoom))

    def _refresh(self) -> None:
        player, job = self._player, self._controller.running
        if job is None:
            self._idle_at = perf_counter()
        is_busy = job is not None and (job.is_paused or perf_counter() - self._idle_at > SECONDS_BEFORE_LIVE)
        if job and not is_busy and self._controller.finished:
            return  # a quick refit passes without a flicker
        if is_busy:
            self.show()  # the last result may have had no steps
        self._running.setVisible(is_busy)
        self.speed.setVisible(not is_busy)
        self.speed.show_options(SPEED_NAMES, player.speed)
        self.film.setVisible(not is_busy)
        self.progress.setValue(round(1000 * job.progress) if job else 0)
        self.play.show_as(*(("pause", msg("Pause")) if player.is_playing else ("play", msg("Play"))))
        for widget in self.play, self.back, self.forward, self.slider, self.speed:
            widget.setEnabled(job is not None or player.length > 1)
        number = player.moment.number if player.moment else 0
        with QSignalBlocker(self.slider):
            self.slider.setRange(1, max(player.length, 1))
            self.slider.setValue(number)
        self.count.show_text(msg("step {number} of {count}", number=number, count=player.length) if number else "")
        waiting = msg("Preparing fast code; this happens once.") if kernel_cache.is_filling() else msg("Starting…")
        caption = self._frame.view.caption if self._frame else ""
        self.caption.show_text(caption if number else waiting if job else "")
