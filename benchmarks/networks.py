"""k nearest neighbours and the neural network, through `workbench.run`, against scikit-learn's bare calls."""

import warnings
from typing import Any

import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor

import workbench
from benchmarks.fits import AS_GIVEN, model, ratio
from benchmarks.tables import classes, numbers, timed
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


def network(table: pd.DataFrame, kind: Any, layers: list[int], epochs: int, target: float | None = None) -> None:
    """Both make the same number of updates, with the same rule."""
    settings = {"hidden_layer_sizes": layers, "max_iter": epochs, "n_iter_no_change": epochs, "batch_size": 200}
    settings |= {"learning_rate_init": 0.001, "early_stopping": False}
    work = f"Network {layers}, {epochs} epochs"
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        model(work, table, "neural-network", settings, kind(**settings), target)


def networks() -> None:
    network(classes(62_500), MLPClassifier, [64, 64], 10, 2)
    network(classes(375), MLPClassifier, [8, 8], 500, 2)
    network(numbers(25_000), MLPRegressor, [100], 20, 2)
    network(classes(12_500, 200), MLPClassifier, [256, 256], 5)


def main() -> None:
    warm_up()
    neighbours(classes(50_000), 2)
    neighbours(classes(50_000), metric="manhattan")
    neighbours(classes(50_000), metric="cosine")
    neighbours(classes(20_000, 200))
    neighbours(classes(500_000, 3))
    networks()


if __name__ == "__main__":
    main()
