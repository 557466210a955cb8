"""The tables that are timed, and how a line of the report is printed."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

import pandas as pd
from sklearn.datasets import make_classification, make_friedman1


def classes(rows: int, columns: int = 20, n_classes: int = 2, noise: float = 0.05) -> pd.DataFrame:
    informative = max(min(columns // 2, 30), 2)
    X, y = make_classification(
        rows, columns, n_informative=informative, n_redundant=0, n_classes=n_classes, flip_y=noise, random_state=1
    )
    return pd.DataFrame((X - X.mean(axis=0)) / X.std(axis=0)).add_prefix("x").assign(target=y)


def numbers(rows: int, columns: int = 20) -> pd.DataFrame:
    X, y = make_friedman1(rows, columns, noise=1, random_state=1)
    return pd.DataFrame((X - X.mean(axis=0)) / X.std(axis=0)).add_prefix("x").assign(target=y / y.std())


def timed(work: Callable[[], Any], budget: float = 4) -> tuple[float, Any]:
    """The median of as many runs, up to nine, as fit the budget in seconds; and the last answer."""
    seconds: list[float] = []
    while len(seconds) < 9 and sum(seconds) < budget:
        started = perf_counter()
        answer = work()
        seconds.append(perf_counter() - started)
    return median(seconds), answer


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def report(work: str, measured: str, target: str = "", met: bool | None = None, detail: str = "") -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"{work:<58}{measured:>10}  {target:<10}{verdict:<8}{detail}", flush=True)


def report_time(work: str, seconds: float, target: float | None = None, detail: str = "") -> None:
    limit = "" if target is None else f"≤ {duration(target)}"
    report(work, duration(seconds), limit, None if target is None else seconds <= target, detail)
