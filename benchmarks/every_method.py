"""python -m benchmarks.every_method [METHOD ...] [--scale 10] [--skip command]

Each method through the API, the window and the command line: at a small size, a usual size and ten times that. In
brackets is the CPU time, which other programs disturb less. Growth is the API's CPU time over that at the size before.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from typing import Any, NamedTuple

import psutil

import workbench
from benchmarks.latency import Latencies
from benchmarks.tables import duration
from benchmarks.workloads import workload
from workbench.methods.catalogue import METHODS, find
from workbench.methods.entry import Method

SMALL = 300
LINE = "{:<25}{:>11}{:>21}{:>21}{:>21}{:>21}{:>8}"


class Time(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{duration(self.wall)} ({duration(self.cpu)})"


def cpu_time() -> float:
    used = psutil.Process().cpu_times()
    return process_time() + used.children_user + used.children_system


def time_of(work: Callable[[], object]) -> Time:
    wall, cpu = perf_counter(), cpu_time()
    work()
    return Time(perf_counter() - wall, cpu_time() - cpu)


def in_api(method: str, path: Path | None, settings: dict[str, Any]) -> Time:
    """A quick run is repeated, since the first may load a library."""
    table = path and workbench.load(path)
    times = [time_of(run := lambda: workbench.run(method, table, **settings).tables)]
    if times[0].wall < 0.3 or table is None or len(table) <= SMALL:
        times.append(time_of(run))
    return min(times)


def in_window(window: Latencies, method: str, path: Path | None, settings: dict[str, Any]) -> tuple[Time, Time]:
    """From choosing the method until its first tab is drawn at its finest; and the longest stall."""
    if path:
        window.open(path)
    times = []
    gaps = window.gaps(lambda: times.append(time_of(partial(window.fit, method, **settings))))
    return times[0], Time(max(gaps)[0], max(map(min, gaps)))


def on_command_line(method: str, path: Path | None, settings: dict[str, Any]) -> Time:
    """The whole process, with its imports and the reading of the file."""
    words = [f"{name}={','.join(value) if isinstance(value, list) else value}" for name, value in settings.items()]
    command = [sys.executable, "-m", "workbench", "run", method, *([path] if path else []), *words]
    return time_of(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL))


def report(window: Latencies, entry: Method, scale: float, skipped: list[str]) -> None:
    method, work, before = entry.id, workload(entry), None
    for size in SMALL, round(scale * work.usual), round(10 * scale * work.usual):
        made, settings = (work.make(size), work.settings) if work.make else (None, work.settings | {"n_samples": size})
        path = made if made is None or isinstance(made, Path) else window.saved(made)
        api = in_api(method, path, settings)
        shown, stall = ("", "") if "window" in skipped else in_window(window, method, path, settings)
        command = "" if "command" in skipped else on_command_line(method, path, settings)
        growth, before = f"{api.cpu / before.cpu:.1f}×" if before else "", api
        print(LINE.format(method, f"{size:,}", *map(str, (api, shown, stall, command)), growth), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("methods", nargs="*")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the two larger sizes")
    parser.add_argument("--skip", choices=("window", "command"), action="append", default=[])
    options = parser.parse_args()
    methods = [find(method) for method in options.methods or METHODS]
    print(LINE.format("Method", "Size", "API", "Window", "Longest stall", "Command line", "Growth"))
    with tempfile.TemporaryDirectory() as folder:
        window = Latencies(Path(folder))
        try:
            for method in methods:
                try:
                    report(window, method, options.scale, options.skip)
                except workbench.InputError as error:  # such as the lack of an optional library
                    print(f"{method.id}: {error}")
        finally:
            window.close()


if __name__ == "__main__":
    main()
