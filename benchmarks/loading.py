"""Opening large CSV files, each in a new process so that its peak memory is its own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from threading import Event, Thread
from time import perf_counter

import numpy as np
import pandas as pd  # noqa: F401  # imported before the clock starts, as it is in the window
import psutil
import pyarrow as pa
import pyarrow.csv

from workbench.data.files import open_table, preview_table

READERS = {"open": open_table, "preview": preview_table, "arrow": pyarrow.csv.read_csv}
BLOCK_CELLS = 2_000_000


def write(path: Path, rows: int, columns: int) -> Path:
    """Decimals, with one column of counts and one of labels."""
    random, size = np.random.default_rng(1), min(rows, BLOCK_CELLS // columns)
    block = pa.table(
        {f"x{index}": random.normal(size=size).round(6) for index in range(columns - 2)}
        | {"count": random.integers(500, size=size), "label": random.choice(["red", "green", "blue"], size)}
    )
    with pyarrow.csv.CSVWriter(path, block.schema) as writer:
        for _ in range(rows // size):
            writer.write(block)
    return path


def read(reader: str, path: str) -> None:
    """Runs in the new process."""
    process, finished, sizes = psutil.Process(), Event(), [0]

    def watch() -> None:
        while not finished.wait(0.01):
            sizes.append(process.memory_info().rss)

    Thread(target=watch, daemon=True).start()
    started = perf_counter()
    READERS[reader](path)
    seconds = perf_counter() - started
    finished.set()
    print(json.dumps([seconds, max(sizes) / 1e6]))


def measure(reader: str, path: Path, repeats: int = 3) -> tuple[float, float]:
    command = [sys.executable, "-m", "benchmarks.loading", reader, str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    seconds, megabytes = map(median, zip(*runs, strict=True))
    return seconds, megabytes


def main() -> None:
    from benchmarks.tables import duration, report, report_time

    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder, "table.csv"), 1_000_000, 20)
        (seconds, megabytes), (peer, _) = measure("open", path), measure("arrow", path)
        report_time("Open a 1,000,000 × 20 CSV", seconds, 1.2)
        report("  against pyarrow.csv alone", f"{seconds / peer:.2f}×", "≤ 1.5×", seconds <= 1.5 * peer, duration(peer))
        report("  peak memory", f"{megabytes:.0f} MB", "≤ 700 MB", megabytes <= 700)
        report_time("  preview", measure("preview", path)[0])
        for rows, columns in (10_000_000, 20), (4_000, 5_000):
            scale = rows * columns / 20e6
            seconds, megabytes = measure("open", write(path, rows, columns), repeats=1)
            peer, _ = measure("arrow", path, repeats=1)
            detail = (
                f"{scale:.0f}× the cells; {megabytes:,.0f} MB; {seconds / peer:.1f}× pyarrow.csv's {duration(peer)}"
            )
            report_time(f"Open a {rows:,} × {columns:,} CSV", seconds, detail=detail)


if __name__ == "__main__":
    read(*sys.argv[1:]) if sys.argv[1:] else main()
