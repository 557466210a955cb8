"""Comparing five classifiers by 5-fold cross-validation: in a script, against scikit-learn, and in the window."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import workbench
from benchmarks.fits import ratio
from benchmarks.latency import Latencies
from benchmarks.tables import classes, report_time, timed

PEERS = {
    "logistic-regression": LogisticRegression(),
    "decision-tree": DecisionTreeClassifier(),
    "random-forest": RandomForestClassifier(),
    "knn": KNeighborsClassifier(),
    "naive-bayes": GaussianNB(),
}
SETTINGS = {"target": "target", "models": list(PEERS)}


def against_scikit_learn(rows: int) -> None:
    table = classes(rows)
    X, y = table.drop(columns="target").to_numpy(), table["target"]
    ours, result = timed(lambda: workbench.run("compare-models", table, **SETTINGS))
    theirs, best = timed(lambda: max(cross_val_score(peer, X, y, n_jobs=-1).mean() for peer in PEERS.values()))
    accuracies = f"; best accuracy {result.values['test_accuracy']:.3f} against {best:.3f}"
    ratio(f"Five models compared, {rows:,} × 20", ours, theirs, 2, accuracies)


def in_the_window(window: Latencies) -> None:
    window.open(window.saved(classes(300)))
    window.fit("compare-models", **SETTINGS)  # loads the kernels
    window.open(window.saved(classes(50_000)))
    window.until_idle(window.controller.cancel)
    started = perf_counter()
    stall = window.longest_stall(partial(window.fit, "compare-models", **SETTINGS))
    report_time("Five models compared in the window, 50,000 × 20", perf_counter() - started, 15)
    report_time("Longest stall meanwhile", stall, 0.05)
    window.cancels("50,000", ["compare-models"])


def main() -> None:
    with TemporaryDirectory() as folder:
        in_the_window(window := Latencies(Path(folder)))
        window.close()
    cross_val_score(GaussianNB(), [[0], [1]] * 5, [0, 1] * 5, n_jobs=-1)  # starts its worker processes
    for rows in 500, 50_000:
        against_scikit_learn(rows)
