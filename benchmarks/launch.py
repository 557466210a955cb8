"""Launch times, counted from before the interpreter starts."""

import json
import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from statistics import median
from time import time


def launched() -> None:
    """Runs in the new process."""
    from PySide6.QtCore import QTimer

    from benchmarks.driver import Driver
    from workbench.core import language

    language.use(language.SYSTEM)
    driver = Driver()
    driver.wait(driver.window.windowHandle().isExposed)
    beats, timer = [time()], QTimer(interval=1)
    timer.timeout.connect(lambda: beats.append(time()))
    timer.start()
    driver.window.start.samples["moons"].click()
    driver.wait(lambda: driver.shows_result() and not driver.results.grid.building.is_waiting)
    driver.paint()
    print(json.dumps([beats[0], time(), max(later - earlier for earlier, later in pairwise(beats))]))
    driver.close()


def launch(**environment: str) -> tuple[float, float, float]:
    started, command = time(), [sys.executable, "-m", "benchmarks.launch"]
    usable, result, stall = json.loads(subprocess.check_output(command, env=os.environ | environment))
    return usable - started, result - started, stall


def main() -> None:
    from benchmarks.tables import report_time

    subprocess.run([sys.executable, "-m", "workbench.algorithms.warm_up"], check=True)
    usable, result, stall = map(median, zip(*(launch(LANGUAGE="en") for _ in range(5)), strict=True))
    report_time("Launch to a usable window", usable, 0.8)
    report_time("The same, in Chinese", median(launch(LANGUAGE="zh_CN")[0] for _ in range(5)), 0.8)
    report_time("Launch to the first result on a sample", result, 3)
    report_time("Longest stall while the libraries load", stall)
    if sys.platform == "linux":
        with tempfile.TemporaryDirectory() as empty:
            _, result, stall = launch(XDG_CACHE_HOME=empty)
        report_time("With no compiled kernels: launch to the first result", result)
        report_time("With no compiled kernels: longest stall", stall)


if __name__ == "__main__":
    launched()
