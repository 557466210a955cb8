"""Permutation importance."""

from collections.abc import Iterator

import numpy as np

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
    intact, falls = score(problem, rows, fitted.predict(X))[name], np.full((X.shape[1], REPEATS), np.nan)
    for feature in range(X.shape[1]):
        for repeat in range(REPEATS):
            random.shuffle(X[:, feature])
            falls[feature, repeat] = intact - score(problem, rows, fitted.predict(X))[name]
        X[:, feature] = problem.X[rows, feature]
        yield falls.copy()
