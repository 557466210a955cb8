"""k nearest neighbours and the neural network, through `workbench.run`, against scikit-learn's bare calls."""

from typing import Any

import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

import workbench
from benchmarks.fits import AS_GIVEN, ratio
from benchmarks.tables import classes, timed
from workbench.algorithms.warm_up import warm_up


def neighbours(table: pd.DataFrame, target: float | None = None, **settings: Any) -> None:
    """Fit, then predict the last fifth. Ours also scores 5,000 training rows and records the kd-tree's steps."""
    train, test = table.iloc[: len(table) * 4 // 5], table.iloc[len(table) * 4 // 5 :]
    X, new = (part.drop(columns="target").to_numpy() for part in (train, test))
    peer = KNeighborsClassifier(n_jobs=-1, **settings)
    ours, predicted = timed(lambda: workbench.run("knn", train, **AS_GIVEN, **settings).predict(test), 2)
    theirs, expected = timed(lambda: peer.fit(X, train["target"]).predict(new), 2)
    work = f"kNN, {settings.get('metric', 'euclidean')}, {len(table):,} × {X.shape[1]}"
    ratio(work, ours, theirs, target, f"; {(predicted['prediction'] == expected).mean():.2%} agree")


def main() -> None:
    warm_up()
    neighbours(classes(50_000), 2)
    neighbours(classes(50_000), metric="manhattan")
    neighbours(classes(50_000), metric="cosine")
    neighbours(classes(20_000, 200))
    neighbours(classes(500_000, 3))


if __name__ == "__main__":
    main()
