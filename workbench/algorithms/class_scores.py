"""Prediction for models that give each class a score, whose softmax is its probability."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.algorithms.blockwise import row_blocks
from workbench.algorithms.estimator import Prediction
from workbench.algorithms.logistic.likelihood import softmax
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints


def predicted(
    scores: Callable[[Floats], Floats],
    X: Floats,
    n_classes: int,
    decide: Callable[[Floats], Ints] | None = None,
    width: int = 0,
) -> Prediction:
    """`scores` turns a block of rows into (classes, rows), or into one row: the second class's lead over the first.
    `width` is its work per row, if that exceeds a row's."""
    values, probabilities = np.empty(len(X), np.intp), np.empty((n_classes, len(X)))

    def fill(part: slice) -> None:
        found = scores(X[part])
        values[part] = (decide or highest)(found)
        _fill_probabilities(found, probabilities[:, part])

    each(fill, row_blocks(len(X), max(X.shape[1], width) + 2 * n_classes))
    return Prediction(values, probabilities.T)


def highest(scores: Floats) -> Ints:
    return _lead(scores) > 0 if len(scores) <= 2 else scores.argmax(axis=0)


def linear_scores(weights: Floats, X: Floats) -> Floats:
    """Each row of `weights` is a class's intercept and coefficients. A single row is the second class's of two."""
    scores = _weighed(weights, X)
    return np.concatenate([np.zeros_like(scores), scores]) if len(weights) == 1 else scores


def linear_prediction(weights: Floats, X: Floats) -> Prediction:
    return predicted(partial(_weighed, weights), X, max(len(weights), 2))


def _weighed(weights: Floats, X: Floats) -> Floats:
    return weights[:, 1:] @ X.T + weights[:, :1]


def _lead(scores: Floats) -> Floats:
    return scores[0] if len(scores) == 1 else scores[1] - scores[0]


def _fill_probabilities(scores: Floats, out: Floats) -> None:
    if len(scores) > 2:
        out[:] = softmax(scores, len(scores))[0]
        return
    odds = np.exp(np.minimum(_lead(scores), 700))
    total = 1 + odds
    np.divide(1, total, out=out[0])
    np.divide(odds, total, out=out[1])
