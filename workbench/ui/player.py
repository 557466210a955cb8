"""Which step of which job is on show, and how that moves with time."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.core.steps import Moment
from workbench.engine.job import Job

SECONDS_BEFORE_LIVE = 0.15
"""A fit that ends sooner shows only its result, so that dragging a slider does not flicker."""
SECONDS_TO_PLAY, SECONDS_TO_REPLAY, FEWEST_STEPS_A_SECOND = 8.0, 2.5, 1.5
LIVE_SHARE = 0.06
"""The most of a running fit's time that goes on drawing it."""


class Player(QObject):
    moved = Signal()
    ticked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self.moment: Moment | None = None
        self.speed = 1.0
        self.replays = True
        """Whether a method's first fit is played back if it was too quick to watch."""
        self.seconds_to_draw = 0.0
        self._mode = "still"  # or "live", "playing", "replaying"
        self._position = self._ticked_at = self._show_live_at = 0.0
        self._is_first = self._is_running = False
        self._timer = QTimer(self, interval=8, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def is_playing(self) -> bool:
        return self._mode != "still" and not (self._is_running and self.job is not None and self.job.is_paused)

    @property
    def length(self) -> int:
        return len(self.job.timeline) if self.job else 0

    def show(self, job: Job | None, is_first: bool = False) -> None:
        """Follow a job, or learn that the one being followed has ended."""
        if job is not self.job:
            self.job, self.moment, self._is_first, self._is_running = job, None, is_first, True
            self._show_live_at = perf_counter() + SECONDS_BEFORE_LIVE
            self._set_mode("live")
        if self._is_running and (job is None or job.has_ended):
            self._is_running = False
            if self._mode != "live":
                self._set_mode(self._mode)
                self.moved.emit()
            elif job and self._is_first and self.replays and job.seconds < 1 and self.length > 2:
                self._go(1)
                self._set_mode("replaying")
            else:
                self.moment = None  # the step may be the same, but the notes are new
                self.seek(self.length)

    def toggle(self) -> None:
        if self.job is None:
            return
        if self.is_playing:
            if self._is_running:
                self.job.pause()
            self._set_mode("live" if self._mode == "live" else "still")
            return
        self.job.resume()
        if not self._is_running and self._number == self.length:
            self._go(1)
        self._set_mode("live" if self._mode == "live" else "playing")

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.ticked.emit()

    def seek(self, number: int) -> None:
        self._go(number)
        is_at_end = number >= self.length or self.moment is None
        self._set_mode("live" if self._is_running and is_at_end else "still")

    def step(self, forward: bool) -> None:
        if self.job is None:
            return
        if forward and self._is_running and self._number == self.length:
            self.job.pause(after=1)
            self._set_mode("live")
        else:
            self.seek(self.job.timeline.after(self._number) if forward else self._number - 1)

    @property
    def _number(self) -> int:
        return self.moment.number if self.moment else 0

    def _set_mode(self, mode: str) -> None:
        self._mode, self._position, self._ticked_at = mode, self._number, perf_counter()
        self._timer.setInterval(8 if mode in ("playing", "replaying") else 40)
        self._timer.start() if self._is_running or mode != "still" else self._timer.stop()
        self.ticked.emit()

    def _go(self, number: int) -> None:
        moment = self.job.timeline.at(number) if self.job and self.length else None
        if moment is None or moment.number != self._number:
            self.moment = moment
            self.moved.emit()

    def _tick(self) -> None:
        now, since = perf_counter(), self._ticked_at
        self._ticked_at = now
        if self._mode == "live" and self.job and (now >= self._show_live_at or self.job.is_paused):
            self._show_live_at = now + max(self.seconds_to_draw / LIVE_SHARE, 0.1)
            self._go(self.length)
        elif self._mode in ("playing", "replaying"):
            rate = self.length / (SECONDS_TO_REPLAY if self._mode == "replaying" else SECONDS_TO_PLAY)
            floor = FEWEST_STEPS_A_SECOND * (4 if self._mode == "replaying" else 1)
            self._position += min(now - since, 0.05) * max(rate, floor) * self.speed
            self._go(int(self._position))
            if self._position >= self.length:
                self.seek(self.length)
        self.ticked.emit()
