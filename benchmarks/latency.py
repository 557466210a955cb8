"""The window's latencies. Each is timed until the picture has been painted."""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter, process_time
from unittest.mock import patch

import pandas as pd
import pyarrow
import pyarrow.csv
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.driver import Driver
from benchmarks.tables import classes, duration, report, report_time, timed
from workbench.data import generators
from workbench.methods.catalogue import METHODS
from workbench.methods.entry import Family
from workbench.ui import player


class Paints(QObject):
    """Notes the time at the end of each repaint of one picture."""

    def __init__(self, driver: Driver, panel: str, counts: Callable[[], object] = lambda: True) -> None:
        super().__init__()
        self.times: list[float] = []
        self.plot, self._counts = driver.results.grid.cards[panel].body, counts
        self.plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._counts():
            QTimer.singleShot(0, lambda: self.times.append(perf_counter()))
        return False


class Latencies(Driver):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.wait(lambda: not self.window.housekeeping.is_loading)

    def saved(self, table: pd.DataFrame) -> Path:
        pyarrow.csv.write_csv(pyarrow.table(table.round(6)), path := self.folder / "table.csv")
        return path

    def until_painted(self, action: Callable[[], object], panel: str = "boundary") -> float:
        """From the action until a frame that answers it is on screen."""
        before = self.results.frame
        paints = Paints(self, panel, lambda: self.results.frame is not before and self.shows_result())
        started = perf_counter()
        action()
        self.wait(lambda: paints.times, poll=50)
        self.settle()
        return paints.times[0] - started

    def redraws(self) -> None:
        edits = {"decision-tree": ("max_depth", range(3, 18)), "logistic-regression": ("degree", [2, 3, 1] * 5)}
        for rows, target in (300, 0.03), (5000, 0.06):
            self.open(self.saved(generators.moons(rows)))
            for method, (name, values) in (edits | {"svm": ("C", [1.5**power for power in range(-7, 8)])}).items():
                self.fit(method, target="moon")
                seconds = [self.until_painted(partial(self.controller.edit, {name: value})) for value in values]
                limit = None if method == "svm" and rows > 300 else target
                report_time(f"Setting to boundary, {method}, {rows:,} points", median(seconds), limit)

    def playing(self) -> None:
        self.open(self.saved(generators.moons(1000)))
        for method, panel in ("decision-tree", "boundary"), ("svm", "boundary"), ("k-means", "boundary"):
            self.fit(method)
            paints, length, count = Paints(self, panel), self.player.length, itertools.count()
            scrub = QTimer(interval=4)
            scrub.timeout.connect(lambda length=length, count=count: self.player.seek(next(count) % length + 1))
            scrub.start()
            self.rest(3)
            scrub.stop()
            rate = len(paints.times) / 3
            report(f"Scrubbing {method}, 1,000 points", f"{rate:.0f} fps", "≥ 60 fps", rate >= 60)

    def scatter(self) -> None:
        self.open(self.saved(generators.moons(1_000_000)))
        self.fit("t-test-independent")
        with patch.object(player, "SECONDS_BEFORE_LIVE", 1e9):  # or the points would be drawn during the fit
            self.controller.choose("decision-tree", {"max_depth": 3})
            self.wait(lambda: not self.controller.running)
        started = perf_counter()
        self.wait(lambda: self.shows_result() and not self.results.grid.building.is_waiting)
        self.paint()
        report_time("Scatter of 1,000,000 points: first paint", perf_counter() - started, 0.3)
        self.settle()
        box = self.results.grid.cards["boundary"].body.box

        def pan(step: float) -> None:
            box.translateBy((step, 0))
            box.sigRangeChangedManually.emit([True, False])

        seconds = [self.until_painted(partial(pan, 0.05 * (-1) ** turn)) for turn in range(15)]
        report_time("Scatter of 1,000,000 points: pan, drawn anew", median(seconds), 0.025)

    def gaps(self, action: Callable[[], object]) -> list[tuple[float, float]]:
        """The time between turns of the event loop, and the CPU time that the process used meanwhile."""
        beats, timer = [(perf_counter(), process_time())], QTimer(interval=1)
        timer.timeout.connect(lambda: beats.append((perf_counter(), process_time())))
        timer.start()
        action()
        self.rest(0.05)
        return [(later[0] - earlier[0], later[1] - earlier[1]) for earlier, later in pairwise(beats)]

    def longest_stall(self, action: Callable[[], object]) -> float:
        return max(self.gaps(action))[0]

    def stalls(self) -> None:
        path = self.saved(classes(1_000_000))
        seconds, _ = timed(lambda: self.open(path))
        arrow, _ = timed(lambda: pyarrow.csv.read_csv(path))
        report_time(
            "Open a 1,000,000 × 20 CSV", seconds, 1.2, f"{seconds / arrow:.1f}× pyarrow.csv's {duration(arrow)}"
        )
        report_time("Longest stall: opening it", self.longest_stall(lambda: self.open(path)), 0.05)
        report_time("Longest stall: a tree on it", self.longest_stall(lambda: self.fit("decision-tree")), 0.05)
        self.cancels("1,000,000")
        self.open(self.saved(classes(50_000)))
        for method in METHODS:
            report_time(f"Longest stall: {method}, 50,000 rows", self.longest_stall(partial(self.fit, method)), 0.05)
        self.fit("svm")
        self.cancels("50,000", ["svm"])

    def statistics(self) -> None:
        table = classes(1_000_000, 8, 3).rename(columns={"target": "group"})
        self.open(self.saved(table.assign(group=table["group"].map("g{}".format), side=table["x0"] > 0)))
        families = Family.HYPOTHESIS, Family.REGRESSION
        methods = [method.id for method in METHODS.values() if method.family in families]
        for method in methods:
            started = perf_counter()
            stall = self.longest_stall(partial(self.fit, method))
            shown = f"shown in {duration(perf_counter() - started)}"
            report_time(f"Longest stall: {method}, 1,000,000 rows", stall, 0.05, shown)
        self.cancels("1,000,000", methods)

    def tables(self) -> None:
        for rows, columns in (1_000_000, 20), (10_000_000, 4), (2000, 5000):
            size, path = f"{rows:,} × {columns:,}", self.saved(classes(rows, columns))
            started = perf_counter()
            stall = self.longest_stall(partial(self.open, path))
            report_time(f"Data page, {size}: open", perf_counter() - started, detail=f"longest stall {duration(stall)}")
            grid, frames = self.window.data.grid, []
            for place in range(1, 60):
                started = perf_counter()
                for bar in grid.verticalScrollBar(), grid.horizontalScrollBar():
                    bar.setValue(bar.maximum() * place // 60)
                self.paint(grid)
                frames.append(perf_counter() - started)
            report_time(f"Data page, {size}: jump to a new screenful", median(frames))
        stall = self.longest_stall(lambda: self.fit("decision-tree", max_depth=3))
        report_time("Longest stall: a tree on 5,000 columns", stall)
        editors = self.window.settings.form.editors
        for name in "target", "features":
            started = perf_counter()
            editors[name].box.showPopup()
            self.rest(0)
            report_time(f"Opening the {name} picker, 5,000 columns", perf_counter() - started)
            QApplication.activePopupWidget().close()

    def cancels(self, rows: str, methods: Iterable[str] = METHODS) -> None:
        for method in methods:
            times = []
            for delay in 0.05, 0.2, 0.4, 0.7, 1.1:
                self.controller.choose(method, {"C": 30} if method == "svm" else {})
                self.rest(delay)
                was_running = self.controller.running is not None  # or only the drawing of its result would be timed
                times += [self.until_idle(self.controller.cancel)] * was_running
            work = f"Cancel to idle: {method}, {rows} rows (worst)"
            report_time(work, max(times), 0.2) if times else report(work, "–", detail="it ends within 50 ms")

    def until_idle(self, action: Callable[[], object]) -> float:
        started = perf_counter()
        action()
        while True:
            quiet_from, used = perf_counter(), process_time()
            self.wait(lambda: True, poll=20)
            if process_time() - used < 0.003:
                return quiet_from - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        window = Latencies(Path(folder))
        for part in sys.argv[1:] or ("redraws", "playing", "scatter", "stalls", "statistics", "tables"):
            getattr(window, part)()
        window.close()


if __name__ == "__main__":
    main()
