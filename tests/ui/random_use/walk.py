"""Seeded, hurried use of the window: python -m tests.ui.random_use.walk [ACTIONS] [SEED]"""

import faulthandler
import gc
import sys
import tempfile
from collections import Counter, deque
from pathlib import Path
from time import perf_counter, process_time
from unittest.mock import patch

from PySide6.QtCore import QSettings

from tests.ui.random_use.actions import Hands, rest
from tests.ui.random_use.faults import Census, census, disagreement, failures_to, growth, staleness, use_one_heap
from workbench.core.request import Request
from workbench.data.samples import SAMPLES
from workbench.methods.catalogue import METHODS
from workbench.ui.chores import any_waiting
from workbench.ui.launch import open_window
from workbench.ui.project import recovery

PAUSES = [0, 0, 1, 10, 40]
"""In milliseconds."""
SHARE_WAITED_FOR, SECONDS_BEFORE_STOP, SECONDS_BEFORE_CANCEL, PATIENCE = 0.15, 0.3, 1, 300
ACTIONS_A_WINDOW, ACTIONS_A_CENSUS = 1000, 250
ALLOWED = Census(threads=0, qt_objects=150, jobs=2, megabytes=100)


class Walk:
    def __init__(self, folder):
        self.folder, self.faults, self.done, self.methods = folder, [], Counter(), set()
        self._latest = deque(maxlen=8)

    def enter(self, window, seed):
        self.window, self.hands = window, Hands(window, self.folder, seed)

    def report(self, fault):
        if fault and fault not in self.faults:
            self.faults.append(fault)
            state = self.window.controller.session.state
            print(
                f"After {', '.join(self._latest)}, with {state.method} {state.settings.get(state.method)}", flush=True
            )
            print(f"on {state.table is not None and state.table.title}:\n{fault}", flush=True)

    def take(self, n_actions):
        for _ in range(n_actions):
            self._latest.append(name := self.hands.choose())
            self.done["actions"] += 1
            self.hands.do(name)
            rest(self.hands.dice.choice(PAUSES))
            if self.hands.dice.random() < SHARE_WAITED_FOR:
                self.settle()
                self.report(disagreement(self.window))
            if self.is_at_rest():
                self.done["checks"] += 1
                self.report(staleness(self.window))
                self.methods |= {job.request.method} if (job := self.window.controller.finished) else set()

    def is_at_rest(self):
        controller, results = self.window.controller, self.window.results
        is_drawing = results.stage.is_waiting or results.grid.building.is_waiting
        return not (controller.running or controller.loading or is_drawing)

    def settle(self, is_patient=False):
        controller, started = self.window.controller, perf_counter()
        while not self.is_at_rest():
            waited = perf_counter() - started
            if waited > PATIENCE:
                raise TimeoutError(f"The window never came to rest after {list(self._latest)}")
            if waited > SECONDS_BEFORE_STOP and not is_patient:
                controller.cancel() if waited > SECONDS_BEFORE_CANCEL else controller.stop()
            if self.window.player.is_playing and not controller.running:
                self.window.player.toggle()
            rest(10)

    def census(self):
        """Always of the same scene, with every page built."""
        window = self.window
        self.settle()
        while self.hands.front is not window:
            self.hands.dismiss()
            rest(10)
        if window.presentation.is_on:
            window.presentation.toggle()
        window.controller.open(SAMPLES["moons"].open(), Request("decision-tree"), "moons")
        self.settle(is_patient=True)
        window.keeper.keep()
        for page in "data", "runs", "analysis":
            self.settle(is_patient=True)
            window.show_page(page)
            rest(60)
        while any_waiting():
            rest(10)
        return census()

    def close_mid_fit(self):
        self.window.controller.choose("random-forest", {"n_estimators": 1000})
        rest(self.hands.dice.choice([0, 30, 200]))
        self.window.close()


def main(n_actions=5000, seed=0):
    faulthandler.enable()
    use_one_heap()
    with tempfile.TemporaryDirectory() as name, patch.object(recovery, "folder", lambda: Path(name) / "recovery"):
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        walk, counts = Walk(Path(name)), []
        with failures_to(walk.report):
            for first in range(0, n_actions, ACTIONS_A_WINDOW):
                walk.enter(window := open_window(), f"{seed} {first}")
                for _ in range(first, min(first + ACTIONS_A_WINDOW, n_actions), ACTIONS_A_CENSUS):
                    walk.take(ACTIONS_A_CENSUS)
                    gc.unfreeze()  # or what the launch froze would count as leaked
                    counts.append(walk.census())
                    gc.freeze()
                    print(f"{walk.done['actions']:,} actions, {process_time():.0f} CPU s: {counts[-1]}", flush=True)
                walk.close_mid_fit()
                window.housekeeping.quit()
                window.deleteLater()
                rest(0)
        # The first half loads the libraries and fills the caches.
        early, late = (map(max, zip(*some, strict=True)) for some in (counts[: len(counts) // 2 + 1], counts))
        for fault in growth(early, late, ALLOWED):
            print(fault)
            walk.faults.append(fault)
    print(f"{walk.done['checks']:,} checks at rest, results of {len(walk.methods)} methods, {len(walk.faults)} faults")
    print("No result was checked for:", ", ".join(sorted(set(METHODS) - walk.methods)) or "none")
    return bool(walk.faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
