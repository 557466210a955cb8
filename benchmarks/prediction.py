"""`Result.predict` against the `predict_proba` of a scikit-learn model of the same size, on the same table."""

import sys
import warnings
from functools import partial
from typing import Any

from imblearn.ensemble import EasyEnsembleClassifier
from sklearn import ensemble
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

import workbench
from benchmarks.fits import AS_GIVEN, ratio
from benchmarks.members import MEMBERS, PEERS
from benchmarks.tables import classes, timed

TRAINING_ROWS, NEW_ROWS = 3000, 100_000
PAIRS: dict[str, tuple[dict[str, Any], Any]] = {
    "perceptron": ({}, Perceptron()),
    "max-entropy": ({}, LogisticRegression()),
    "naive-bayes": ({}, GaussianNB()),
    "bayes-decision": ({}, QuadraticDiscriminantAnalysis()),
    "knn": ({}, KNeighborsClassifier(n_jobs=-1)),
    "neural-network": ({"max_iter": 10}, MLPClassifier((64, 64), max_iter=10)),
    "bagging": ({}, ensemble.BaggingClassifier(n_estimators=30)),
    "random-forest": ({}, ensemble.RandomForestClassifier(n_jobs=-1)),
    "easy-ensemble": ({"n_estimators": 2}, EasyEnsembleClassifier(2)),
    "adaboost": ({}, ensemble.AdaBoostClassifier()),
    "gradient-boosting": ({}, ensemble.HistGradientBoostingClassifier()),
    "voting": ({"members": MEMBERS}, ensemble.VotingClassifier(PEERS, voting="soft")),
    "stacking": ({"members": MEMBERS}, ensemble.StackingClassifier(PEERS)),
}


def compare(method: str) -> None:
    table, (settings, peer) = classes(TRAINING_ROWS + NEW_ROWS), PAIRS[method]
    train, new = table[:TRAINING_ROWS], table[TRAINING_ROWS:].drop(columns="target")
    result = workbench.run(method, train, **AS_GIVEN, **settings)
    with warnings.catch_warnings(action="ignore"):  # the network is not given time to converge
        peer.fit(train.drop(columns="target"), train["target"])
    predicts = getattr(peer, "predict_proba", peer.predict)
    ours, theirs = (timed(partial(work, new), 1)[0] for work in (result.predict, predicts))
    ratio(f"{method}, predicting {NEW_ROWS:,} × {new.shape[1]}", ours, theirs, 1)


def main(*methods: str) -> None:
    for method in methods or PAIRS:
        compare(method)


if __name__ == "__main__":
    main(*sys.argv[1:])
