"""Whether linear scores can get every row right, which a perceptron that has not finished cannot tell."""

import numpy as np
from scipy.optimize import nnls

from workbench.algorithms.class_scores import linear_scores
from workbench.algorithms.estimator import Examples
from workbench.algorithms.perceptron.model import Outcome
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint

MOST_WEIGHTS = 250
MOST_CELLS = 400_000
"""Of the rows that are examined. If those can be separated, the rest still may not be."""


def separability(examples: Examples, mistakes: Floats) -> Outcome:
    """A row and a rival class make a vector on which the weights must be positive. No weights can be, if and only if
    the vectors' convex hull holds zero (Gordan's theorem). The search starts from the rows with most `mistakes`."""
    (n_rows, n_features), n_classes = examples.X.shape, examples.n_classes
    size = (n_classes - 1) * (n_features + 1)
    if size > MOST_WEIGHTS:
        return "unknown"
    n_seen = min(n_rows, MOST_CELLS // (n_features + n_classes))
    rows = np.argpartition(-mistakes, n_seen - 1)[:n_seen] if n_seen < n_rows else np.arange(n_rows)
    X, y = examples.X[rows], examples.y[rows]
    X -= X[0].copy()
    X /= np.maximum(np.abs(X).max(axis=0), 1e-300)
    vectors, weights = np.empty((0, size)), np.zeros((n_classes - 1, n_features + 1))
    for _ in range(40):
        checkpoint()
        scores = linear_scores(weights if n_classes == 2 else np.vstack([0 * weights[0], weights]), X)
        own = scores[y, np.arange(n_seen)]
        scores[y, np.arange(n_seen)] = -np.inf
        margins = own - scores.max(axis=0)
        if margins.min() > 0:
            return "separable" if n_seen == n_rows else "unknown"
        n_added = min(3 * size, n_seen)
        worst = np.argpartition(margins if len(vectors) else -mistakes[rows], n_added - 1)[:n_added]
        signs = np.eye(n_classes)[y[worst]] - np.eye(n_classes)[scores[:, worst].argmax(axis=0)]
        added = signs[:, 1:, None] * np.column_stack([np.ones(n_added), X[worst]])[:, None]
        vectors = np.vstack([vectors, added.reshape(n_added, size)])
        try:
            mix, distance = nnls(np.vstack([vectors.T, np.ones(len(vectors))]), np.append(np.zeros(size), 1))
        except RuntimeError:  # out of iterations
            break
        if distance < 1e-11:
            return "inseparable"
        vectors, weights = vectors[mix > 0], (mix @ vectors).reshape(weights.shape)
    return "unknown"
