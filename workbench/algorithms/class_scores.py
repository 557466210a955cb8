"""Prediction for models that give each class a score, whose softmax is its probability."""

from collections.abc import Callable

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
    """`scores` turns a block of rows into (classes, rows). `width` is its work per row, if that exceeds a row's."""
    values, probabilities = np.empty(len(X), np.intp), np.empty((n_classes, len(X)))

    def fill(part: slice) -> None:
        found = scores(X[part])
        values[part], probabilities[:, part] = (decide or highest)(found), _probabilities(found)

    each(fill, row_blocks(len(X), max(X.shape[1], width) + 2 * n_classes))
    return Prediction(values, probabilities.T)


def highest(scores: Floats) -> Ints:
    return scores[1] > scores[0] if len(scores) == 2 else scores.argmax(axis=0)


def linear_scores(weights: Floats, X: Floats) -> Floats:
    """Each row of `weights` is a class's intercept and coefficients. A single row is the second class's of two."""
    scores = weights[:, 1:] @ X.T + weights[:, :1]
    return np.concatenate([np.zeros_like(scores), scores]) if len(weights) == 1 else scores


def _probabilities(scores: Floats) -> Floats:
    if len(scores) > 2:
        return softmax(scores, len(scores))[0]
    odds = np.exp(np.minimum(scores[1] - scores[0], 700))
    first = 1 / (1 + odds)
    return np.array([first, np.minimum(odds * first, 1)])
