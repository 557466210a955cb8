"""Permutation importance."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np

from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Floats, Ints
from workbench.evaluation.scores import score
from workbench.evaluation.training import Fitted

REPEATS = 5
MOST_ROWS = 5000


def importance_steps(fitted: Fitted, rows: Ints, name: str, seed: int) -> Iterator[Floats]:
    """(features, repeats): how far the score falls when a feature is shuffled. NaN for features still to come."""
    problem, random = fitted.training.problem, np.random.default_rng(seed)
    rows = random.permutation(rows)[:MOST_ROWS]
    X = problem.X[rows]
    usual, falls = fitted.predict(X), np.full((X.shape[1], REPEATS), np.nan)
    intact = score(problem, rows, usual)[name]
    for feature in range(X.shape[1]):
        values = X[:, feature].copy()
        for repeat in range(REPEATS):
            random.shuffle(values)
            falls[feature, repeat] = intact - score(problem, rows, _changed(fitted, X, usual, feature, values))[name]
        yield falls.copy()


def _changed(fitted: Fitted, X: Floats, usual: Prediction, feature: int, values: Floats) -> Prediction:
    """Only the rows that change are predicted again. For a word they are few."""
    if not len(rows := np.flatnonzero(values != X[:, feature])):
        return usual
    some = X[rows]
    some[:, feature] = values[rows]
    anew, whole = fitted.predict(some), deepcopy(usual)
    whole.values[rows] = anew.values
    if whole.probabilities is not None:
        whole.probabilities[rows] = anew.probabilities
    return whole
