"""Gradient descent through `workbench.run`, against the bare `fit` of scikit-learn's stochastic descent."""

from functools import partial

import pandas as pd
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.metrics import log_loss, mean_squared_error

import workbench
from benchmarks.fits import AS_GIVEN, ratio
from benchmarks.tables import classes, numbers, timed
from workbench.algorithms.warm_up import warm_up


def compare(table: pd.DataFrame, peer: SGDClassifier | SGDRegressor) -> None:
    """Each side stops by its own default rule. The training losses show that ours does not stop short."""
    X, y = table.drop(columns="target").to_numpy(), table["target"].to_numpy()
    theirs, _ = timed(partial(peer.fit, X, y))
    if isinstance(peer, SGDClassifier):
        name, loss = "log loss", log_loss(y, peer.predict_proba(X))
    else:
        name, loss = "MSE", mean_squared_error(y, peer.predict(X))
    for optimiser in "momentum", "stochastic":
        ours, result = timed(partial(workbench.run, "gradient-descent", table, **AS_GIVEN, optimiser=optimiser))
        work = f"Descent, {optimiser}, {name}, {len(X):,} × {X.shape[1]}"
        ratio(work, ours, theirs, None, f"; {name} {result.values['cost']:.4f}, {loss:.4f}")


def main() -> None:
    warm_up()
    for rows in 300, 50_000, 1_000_000:
        compare(numbers(rows), SGDRegressor(penalty=None, random_state=0))
        # With its default schedule, which is tied to the penalty, the peer ends far from the minimum on few rows.
        peer = SGDClassifier("log_loss", penalty=None, learning_rate="invscaling", eta0=0.05, random_state=0)
        compare(classes(rows), peer)


if __name__ == "__main__":
    main()
