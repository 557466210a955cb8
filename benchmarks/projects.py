"""Keeping, saving, reopening, reporting and predicting, through the window."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from benchmarks.latency import Latencies
from benchmarks.tables import classes, duration, report_time
from workbench.ui.exports.asking import save
from workbench.ui.exports.report import write_report


class Projects(Latencies):
    def time(self, work: str, action: Callable[[], object], until: Callable[[], object] = lambda: True) -> None:
        started = perf_counter()
        stall = self.longest_stall(lambda: (action(), self.wait(lambda: not self.controller.loading and until())))
        report_time(work, perf_counter() - started - 0.05, detail=f"longest stall {duration(stall)}")

    def round_trip(self, rows: int) -> None:
        window, session, size = self.window, self.controller.session, f"{rows:,} × 20"
        data, study, page = self.saved(classes(rows)), self.folder / "study.wbp", self.folder / "report.html"
        self.open(data)
        self.fit("decision-tree", max_depth=8)
        self.time(f"Keep a tree, {size}", window.keeper.keep)
        self.time(f"Save the project, {size}", lambda: window.keeper.save_to(study))
        self.time(f"Open it and show the result, {size}", lambda: self.open(study), self.shows_result)
        runs = session.runs
        self.time(
            f"Write a report, {size}", lambda: save(window, self.controller, page, lambda *_: write_report(runs, page))
        )
        window.predict_with(runs[0])
        dialog = window.predicting
        self.time(f"Refit, and predict a file, {size}", lambda: dialog.predict_file(data), lambda: not dialog.is_busy)
        dialog.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        window = Projects(Path(folder))
        for rows in 300, 50_000, 1_000_000:
            window.round_trip(rows)
        window.close()
