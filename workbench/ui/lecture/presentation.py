"""Presentation mode: the result alone, large, on the whole screen, and worked from the keyboard."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from workbench.core.messages import msg
from workbench.core.steps import SPEEDS
from workbench.ui.theme import LARGE, theme
from workbench.ui.widgets import label

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

LEAST_WIDTH, LEAST_HEIGHT = 780, 520
"""What a result needs at its usual size. It is magnified until that fills the screen."""
HINT_MILLISECONDS, NO_LIMIT = 6000, 2**24 - 1
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
HINT = msg(
    "Space: play · ← →: step · Home, End: first, last · ↑ ↓: speed\n"
    "1 to 9: tabs · Page Up, Page Down: a demo's stages, or tabs\n"
    "S: settings · D: data and methods · M: move points · H: keys · Esc: leave"
)


class Presentation(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._earlier_state = window, window.windowState()
        self.is_on = False
        self.panel: QWidget | None = None
        """The side panel that has been called up."""
        self.hint = label(HINT, "hint")
        self.hint.setParent(window)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hint.hide()
        self._hint_timer = QTimer(self, singleShot=True, interval=HINT_MILLISECONDS)
        self._hint_timer.timeout.connect(self.hint.hide)
        player, tabs = window.player, window.results.tabs
        keys: dict[str, Callable[[], object]] = {
            "Space": player.toggle,
            "Left": partial(player.step, False),
            "Right": partial(player.step, True),
            "Home": partial(player.seek, 1),
            "End": lambda: player.seek(player.length),
            "Up": partial(self._change_speed, 1),
            "Down": partial(self._change_speed, -1),
            "PgUp": lambda: tabs.setCurrentIndex(tabs.currentIndex() - 1),
            "PgDown": lambda: tabs.setCurrentIndex(tabs.currentIndex() + 1),
            "S": partial(self.toggle_panel, window.settings),
            "D": partial(self.toggle_panel, window.sidebar),
            "M": self._toggle_moving,
            "H": self._show_hint,
        }
        keys |= {str(place + 1): partial(tabs.setCurrentIndex, place) for place in range(9)}
        self._shortcuts = {key: QShortcut(QKeySequence(key), window, action) for key, action in keys.items()}
        for key, shortcut in self._shortcuts.items():
            if key != "H":
                shortcut.activated.connect(self.hint.hide)
        window.tour.changed.connect(self.hint.hide)
        window.tour.changed.connect(self._refresh)
        window.controller.changed.connect(self._show_heading)
        self._refresh()

    def toggle(self) -> None:
        window = self._window
        if self.is_on:
            self._end()
            window.setWindowState(self._earlier_state)
            return
        self.is_on, self._earlier_state = True, window.windowState()
        window.menuBar().setMaximumHeight(0)  # a hidden one would lose its shortcuts
        window.installEventFilter(self)
        window.setWindowState(self._earlier_state | Qt.WindowState.WindowFullScreen)
        self._refresh()
        self._magnify()
        window.results.setFocus()
        self._show_hint()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._magnify()
        elif isinstance(event, QKeyEvent) and event.key() in ENTER and event.type() == QEvent.Type.KeyRelease:
            self._window.results.setFocus()  # a box that has been typed in would keep the keys
        elif event.type() == QEvent.Type.Close or (
            event.type() == QEvent.Type.WindowStateChange and not self._window.isFullScreen()
        ):
            self._end()
        return False

    def _end(self) -> None:
        self.is_on, self.panel = False, None
        self._window.removeEventFilter(self)
        self._window.menuBar().setMaximumHeight(NO_LIMIT)
        self.hint.hide()
        self._magnify()
        self._refresh()

    def _refresh(self) -> None:
        has_demo = self._window.tour.demo is not None
        for key, shortcut in self._shortcuts.items():
            shortcut.setEnabled(self.is_on and not (has_demo and key.startswith("Pg")))
        self._show_heading()
        self.changed.emit()

    def _show_heading(self) -> None:
        """A demo's caption takes its place, unless the result is out of date or of some other method."""
        demo, controller = self._window.tour.demo, self._window.controller
        is_captioned = demo and any(stage.method == controller.session.method for stage in demo.stages)
        self._window.results.summary.heading.setVisible(not (self.is_on and is_captioned) or controller.is_stale)

    def _magnify(self) -> None:
        window, hint = self._window, self.hint
        fitting = round(min(window.width() / LEAST_WIDTH, window.height() / LEAST_HEIGHT), 2)
        theme().magnify(max(fitting, 1) if self.is_on else 1, window.results, window.banner, hint)
        hint.adjustSize()
        hint.move((window.width() - hint.width()) // 2, window.height() * 7 // 8 - hint.height() - LARGE)

    def _show_hint(self) -> None:
        self.hint.show()
        self.hint.raise_()
        self._hint_timer.start()

    def toggle_panel(self, panel: QWidget) -> None:
        """One at a time, as a projector has no room for both."""
        self.panel = None if self.panel is panel else panel
        self.changed.emit()
        self._window.results.setFocus()

    def _toggle_moving(self) -> None:
        pen = self._window.pen
        pen.use(None if pen.tool == "move" else "move")

    def _change_speed(self, by: int) -> None:
        player = self._window.player
        player.set_speed(SPEEDS[min(max(SPEEDS.index(player.speed) + by, 0), len(SPEEDS) - 1)])
