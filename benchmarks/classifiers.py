"""The perceptron, maximum entropy and the Bayes classifiers through `workbench.run`, against scikit-learn.

A run also reads the table, predicts the training rows and scores them. So the peer is timed twice: doing the same, and
only fitting, against our estimator's own `fit`."""

from functools import partial
from typing import Any

import pandas as pd
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import GaussianNB

import workbench
from benchmarks.fits import AS_GIVEN, ratio
from benchmarks.tables import classes, timed
from workbench.algorithms.bayes.decision import BayesDecisionClassifier
from workbench.algorithms.bayes.naive import NaiveBayesClassifier
from workbench.algorithms.max_entropy import MaxEntropyClassifier
from workbench.algorithms.parallel import serial_blas
from workbench.algorithms.perceptron.estimator import PerceptronClassifier
from workbench.algorithms.warm_up import warm_up

PAIRS: list[tuple[str, Any, dict[str, str], Any]] = [
    ("perceptron", PerceptronClassifier, {}, Perceptron()),
    ("max-entropy", MaxEntropyClassifier, {}, LogisticRegression()),
    ("naive-bayes", NaiveBayesClassifier, {}, GaussianNB()),
    ("bayes-decision", BayesDecisionClassifier, {"covariance": "full"}, QuadraticDiscriminantAnalysis()),
    ("bayes-decision", BayesDecisionClassifier, {"covariance": "shared"}, LinearDiscriminantAnalysis()),
]


def fit_and_score(peer: Any, table: pd.DataFrame) -> float:
    X, y = table.drop(columns="target").to_numpy(), table["target"].to_numpy()
    peer.fit(X, y)
    metrics.roc_auc_score(
        y, peer.predict_proba(X)[:, 1] if hasattr(peer, "predict_proba") else peer.decision_function(X)
    )
    return peer.score(X, y)


def compare(table: pd.DataFrame, method: str, kind: Any, settings: dict[str, str], peer: Any) -> None:
    X, y = table.drop(columns="target").to_numpy().copy(), table["target"].to_numpy()
    work, estimator = ", ".join([method, *settings.values(), f"{len(X):,} × {X.shape[1]}"]), kind(**settings)
    ours, result = timed(partial(workbench.run, method, table, **AS_GIVEN, **settings), 1)
    theirs, accuracy = timed(partial(fit_and_score, peer, table), 1)
    ratio(f"{work}, run", ours, theirs, 2, f"; accuracy {result.values['train_accuracy']:.4f}, {accuracy:.4f}")
    predicts = "predict_proba" if hasattr(peer, "predict_proba") else "predict"
    for name, arguments in ("fit", (X, y)), (predicts, (X,)):
        with serial_blas():
            ours, _ = timed(partial(getattr(estimator, name), *arguments), 1)
        ratio(f"{work}, {name}", ours, timed(partial(getattr(peer, name), *arguments), 1)[0], None)


def main(sizes: tuple[int, ...] = (50_000, 1_000_000)) -> None:
    warm_up()
    for table in map(classes, sizes):
        for pair in PAIRS:
            compare(table, *pair)


if __name__ == "__main__":
    main()
