"""The convolutional and recurrent networks. python -m benchmarks.deep SMS_FILE adds the SMS Spam Collection."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import pandas as pd

import workbench
from benchmarks.latency import Latencies
from benchmarks.launch import launch
from benchmarks.tables import duration, report, report_time
from workbench.algorithms.warm_up import warm_up
from workbench.core.request import Request
from workbench.data.samples import SAMPLES
from workbench.engine.worker import busy_workers

SEEDS = range(5)
HIDE_JAX = "import sys; sys.modules['jax'] = sys.modules['jaxlib'] = None"


def accuracy(work: str, method: str, table: pd.DataFrame, target: float | None = None) -> None:
    """At the defaults. The first fit also compiles."""
    scores, seconds = [], []
    for seed in SEEDS:
        started = perf_counter()
        scores.append(workbench.run(method, table, seed=seed).values["test_accuracy"])
        seconds.append(perf_counter() - started)
    detail = f"best {max(scores):.1%}; a fit takes {duration(median(seconds[1:]))}, the first {duration(seconds[0])}"
    limit, met = ("", None) if target is None else (f"≥ {target:.0%}", min(scores) >= target)
    report(f"{method}, {work}: worst of {len(SEEDS)} seeds", f"{min(scores):.1%}", limit, met, detail)


def in_the_window() -> None:
    """In a process of its own, which has not yet loaded JAX."""
    with tempfile.TemporaryDirectory() as folder:
        window = Latencies(Path(folder))
        controller = window.controller

        def cancel(work: str, method: str, delay: float, **settings: object) -> None:
            controller.choose(method, settings)
            window.rest(delay)
            started = perf_counter()
            controller.cancel()
            window.wait(lambda: not busy_workers)
            ended = perf_counter() - started
            idle = ended + window.until_idle(lambda: None)
            report_time(f"Cancel {work}: the fit ends", ended, 0.2, f"the CPU is idle after {duration(idle)}")

        for method, sample in ("rnn", "articles"), ("cnn", "shapes"):
            controller.open(SAMPLES[sample].open(), Request("describe"))
            window.rest(1)
            stall = window.longest_stall(partial(window.fit, method))
            report_time(f"Longest stall: the first {method}, with loading and compiling", stall, 0.05)
        cancel("while training", "cnn", 1, seed=1)
        cancel("while compiling", "cnn", 0.2, filters=[12, 24])
        window.close()


def launches() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "sitecustomize.py").write_text(HIDE_JAX)
        path = os.pathsep.join([folder, *sys.path])
        pairs = [(launch()[0], launch(PYTHONPATH=path)[0]) for _ in range(5)]
    with_jax, without = map(median, zip(*pairs, strict=True))
    report_time("Launch to a usable window, with JAX installed", with_jax, 0.8, f"{duration(without)} with it hidden")


def main(*files: str) -> None:
    warm_up()
    subprocess.run([sys.executable, "-c", "from benchmarks.deep import in_the_window; in_the_window()"], check=True)
    launches()
    accuracy("digits as a folder", "cnn", workbench.sample("digit-pictures"), 0.97)
    for path in files:
        accuracy("SMS", "rnn", workbench.load(path), 0.97)


if __name__ == "__main__":
    main(*sys.argv[1:])
