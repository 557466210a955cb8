"""Curves and searches through `workbench.run`, against scikit-learn's on all cores."""

from typing import Any

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, HalvingGridSearchCV, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import workbench
from benchmarks.fits import AS_GIVEN, FULL_TREE, ratio
from benchmarks.tables import classes, numbers, timed

TREE = {"method": "decision-tree", **FULL_TREE}
TREES = {"max_depth": [2, 4, 8, 16], "min_samples_leaf": [1, 5, 25]}
MACHINES = {"C": [0.1, 1, 10], "gamma": [0.005, 0.05, 0.5]}


def compare(work: str, table: pd.DataFrame, ours: Any, theirs: Any) -> None:
    """Each gives its best score."""
    X, y = table.drop(columns="target").to_numpy(), table["target"].to_numpy()
    (our_time, our_best), (their_time, their_best) = timed(ours, 1.5), timed(lambda: theirs(X, y), 1.5)
    ratio(f"{work}, {len(X):,} × {X.shape[1]}", our_time, their_time, 2, f"; best {our_best:.3f}, {their_best:.3f}")


def curve(name: str, table: pd.DataFrame, model: Any, peer: Any, setting: str, values: list) -> None:
    settings = AS_GIVEN | {"validation": "k-fold", "model": model, "setting": setting, "values": values}
    compare(
        f"Validation curve of {name}",
        table,
        lambda: workbench.run("validation-curve", table, **settings).tables["curve"]["test"].max(),
        lambda X, y: validation_curve(peer, X, y, param_name=setting, param_range=values, n_jobs=-1)[1].mean(1).max(),
    )


def tune(search: str, name: str, table: pd.DataFrame, model: Any, peer: Any, space: dict) -> None:
    kind = HalvingGridSearchCV if search == "halving" else GridSearchCV
    compare(
        f"{search.capitalize()} search of {name}",
        table,
        lambda: workbench.run("tune", table, **AS_GIVEN, model=model, search=search, space=space).values[
            "search_score"
        ],
        lambda X, y: kind(peer, space, n_jobs=-1).fit(X, y).best_score_,
    )


def curves() -> None:
    for table in classes(300), classes(5000):
        curve("a tree", table, TREE, DecisionTreeClassifier(), "max_depth", [1, 2, 4, 6, 9, 14])
        curve("kNN", table, "knn", KNeighborsClassifier(), "n_neighbors", [1, 3, 9, 27])
    curve(
        "logistic regression", classes(20_000), "logistic-regression", LogisticRegression(), "C", [1e-4, 0.01, 1, 100]
    )
    curve("ridge", numbers(20_000), "ridge", Ridge(), "alpha", [0.01, 1, 100, 1e4])


def searches() -> None:
    tune("grid", "a tree", classes(300), TREE, DecisionTreeClassifier(), TREES)
    tune("grid", "an SVM", classes(300), "svm", SVC(), MACHINES)
    tune("grid", "an SVM", classes(2000), "svm", SVC(), MACHINES)
    forest = {"method": "random-forest", "n_estimators": 30}
    tune("grid", "a forest", classes(2000), forest, RandomForestClassifier(30), {"min_samples_leaf": [1, 5, 25]})
    tune("halving", "a tree", classes(10_000), TREE, DecisionTreeClassifier(), TREES)
    tune("halving", "an SVM", classes(4000), "svm", SVC(), MACHINES)


def main() -> None:
    GridSearchCV(Ridge(), {"alpha": [1, 2]}, n_jobs=-1).fit([[0], [1]] * 5, [0, 1] * 5)  # starts the worker processes
    curves()
    searches()
