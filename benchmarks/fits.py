"""`workbench.run`, which also prepares the table and scores the model, against a peer's bare `fit`."""

import subprocess
import sys
import tempfile
from collections import deque
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import workbench
from benchmarks.tables import classes, duration, numbers, report, report_time, timed
from workbench.algorithms.warm_up import warm_up
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.methods.analysis import start

AS_GIVEN = {"target": "target", "validation": "none", "scaling": "none"}
FULL_TREE = {"min_samples_leaf": 1}


def ratio(work: str, ours: float, theirs: float, target: float | None, detail: str = "") -> None:
    times = f"{duration(ours)} against {duration(theirs)}"
    met = None if target is None else theirs / ours >= target
    report(work, f"{theirs / ours:.1f}×", f"≥ {target}×" if target else "", met, f"{times}{detail}")


def model(work: str, table: pd.DataFrame, method: str, settings: dict, peer: Any, target: float | None = None) -> None:
    """The last fifth of the table is kept back, to show that both models are equally good."""
    train, test = table.iloc[: len(table) * 4 // 5], table.iloc[len(table) * 4 // 5 :]
    X, y = train.drop(columns="target").to_numpy(), train["target"].to_numpy()
    ours, result = timed(lambda: workbench.run(method, train, **AS_GIVEN, **settings))
    theirs, _ = timed(lambda: peer.fit(X, y))
    predictions = result.predict(test)["prediction"], peer.predict(test.drop(columns="target").to_numpy())
    if result.values["task"] == "regression":
        quality = "; MSE {:.3f}, {:.3f}".format(*(((one - test["target"]) ** 2).mean() for one in predictions))
    else:
        quality = "; accuracy {:.3f}, {:.3f}".format(*((one == test["target"]).mean() for one in predictions))
    ratio(f"{work}, {len(X):,} × {X.shape[1]}", ours, theirs, target, quality)


def trees() -> None:
    model("Tree", classes(62_500), "decision-tree", FULL_TREE, DecisionTreeClassifier(), 3)
    model("Tree", classes(250), "decision-tree", FULL_TREE, DecisionTreeClassifier())
    model("Tree", classes(625_000), "decision-tree", FULL_TREE, DecisionTreeClassifier())
    model("Tree", classes(6250, 500), "decision-tree", FULL_TREE, DecisionTreeClassifier())
    model(
        "Tree, 20 classes",
        classes(62_500, n_classes=20),
        "decision-tree",
        FULL_TREE | {"task": "classification"},
        DecisionTreeClassifier(),
    )
    model("Tree, regression", numbers(62_500), "decision-tree", FULL_TREE, DecisionTreeRegressor())


def machines() -> None:
    model("RBF SVM against libsvm", classes(25_000), "svm", {}, SVC(), 5)
    if find_spec("sklearnex"):
        from sklearnex import svm

        model("RBF SVM against Intel's extension", classes(25_000), "svm", {}, svm.SVC(), 2)
    model("RBF SVM", classes(375), "svm", {}, SVC())
    model("RBF SVM", classes(6250, 200), "svm", {}, SVC())
    model("RBF SVM, C = 30", classes(25_000), "svm", {"C": 30}, SVC(C=30))
    model("RBF SVM, 10 classes", classes(12_500, n_classes=10), "svm", {}, SVC())
    model("RBF SVM, regression", numbers(12_500), "svm", {"C": 1, "epsilon": 0.1}, SVR())
    model("Linear SVM", classes(12_500), "svm", {"kernel": "linear"}, SVC(kernel="linear"))
    million = classes(1_000_000)
    report_time(
        "Linear SVM, 1,000,000 × 20", timed(lambda: workbench.run("svm", million, **AS_GIVEN, kernel="linear"))[0]
    )


def others() -> None:
    table = classes(62_500)
    X, y = table.drop(columns="target").to_numpy(), table["target"].to_numpy()
    exact = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    model("Logistic regression", table, "logistic-regression", {"penalty": "l2"}, exact)
    model(
        "Logistic regression, 10 classes",
        classes(62_500, n_classes=10),
        "logistic-regression",
        {"penalty": "l2"},
        exact,
    )
    ours, result = timed(lambda: workbench.run("k-means", table.drop(columns="target"), n_clusters=8, scaling="none"))
    theirs, peer = timed(lambda: KMeans(8, n_init=10, random_state=0).fit(X))
    ratio(
        "k-means, 10 starts, 62,500 × 20",
        ours,
        theirs,
        None,
        f"; inertia {result.values['inertia']:,.0f}, {peer.inertia_:,.0f}",
    )
    few = table.iloc[:10_000]
    ours, result = timed(
        lambda: workbench.run("learning-curve", few, target="target", model={"method": "decision-tree", **FULL_TREE})
    )
    sizes = result.tables["curve"]["size"]
    theirs, _ = timed(lambda: learning_curve(DecisionTreeClassifier(), X[:10_000], y[:10_000], train_sizes=sizes))
    ratio("Learning curve of a tree, 10,000 × 20", ours, theirs, None)


def recording() -> None:
    for method, table, settings in ("decision-tree", classes(50_000), FULL_TREE), ("svm", classes(20_000), {}):
        request, data = Request(method, AS_GIVEN | settings), Table(table)
        pairs = deque[tuple[float, float]]()
        for _ in range(7):
            pairs.append(
                (timed(Job(request, data, lambda _: None).run, 1e-9)[0], timed(start(request, data).drain, 1e-9)[0])
            )
        extra = min(pair[0] for pair in pairs) / min(pair[1] for pair in pairs) - 1
        report(f"Recording the steps of {method}", f"{extra:+.0%}", "≤ +10%", extra <= 0.1)


def command_line() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rows in 300, 50_000:
            classes(rows).to_csv(path := Path(folder, "table.csv"), index=False)
            command = [sys.executable, "-m", "workbench", "run", "decision-tree", path, "min_samples_leaf=1"]
            seconds, _ = timed(lambda command=command: subprocess.run(command, check=True, capture_output=True), 6)
            report_time(f"workbench run decision-tree, {rows:,} × 20, whole process", seconds)


def main() -> None:
    warm_up()
    for part in trees, machines, others, recording, command_line:
        part()
