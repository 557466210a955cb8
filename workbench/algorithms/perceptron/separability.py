"""Whether linear scores can get every row right, which a perceptron that has not finished cannot tell."""

import numpy as np
from scipy.optimize import nnls

from workbench.algorithms.class_scores import linear_scores
from workbench.algorithms.estimator import Examples
from workbench.algorithms.perceptron.model import Outcome
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

MOST_WEIGHTS = 150
"""SciPy's solver holds the interpreter lock, for a time that grows with the cube of this."""
MOST_CELLS = 400_000


def separability(examples: Examples, mistakes: Floats) -> Outcome:
    """If some rows cannot be separated, neither can all. So those with most `mistakes` are tried first."""
    (n_rows, n_features), n_classes = examples.X.shape, examples.n_classes
    rows, y = np.arange(n_rows), examples.y
    if n_features + 1 > MOST_WEIGHTS:
        return "unknown"
    if (n_classes - 1) * (n_features + 1) > MOST_WEIGHTS:
        pair = np.argsort(np.bincount(y, mistakes))[-2:]
        rows, y, n_classes = rows[np.isin(y, pair)], (y == pair[1]).astype(np.intp), 2
    for n_seen in 10 * n_classes * (n_features + 1), MOST_CELLS // (n_features + n_classes):
        seen = rows[np.argpartition(-mistakes[rows], min(n_seen, len(rows)) - 1)[:n_seen]]
        outcome = _searched(examples.X[seen], y[seen], n_classes)
        if outcome == "inseparable" or len(seen) == n_rows:
            return outcome
    return "unknown"


def _searched(X: Floats, y: Ints, n_classes: int) -> Outcome:
    """A row and a rival class make a vector on which the weights must be positive. No weights can be, if and only if
    the vectors' convex hull holds zero (Gordan's theorem). Otherwise its nearest point to zero is such weights."""
    n_seen, n_features = X.shape
    size = (n_classes - 1) * (n_features + 1)
    X = X - X[0]
    X /= np.maximum(np.abs(X).max(axis=0), 1e-300)
    vectors, weights = np.empty((0, size)), np.zeros((n_classes - 1, n_features + 1))
    for _ in range(40):
        checkpoint()
        scores = linear_scores(weights if n_classes == 2 else np.vstack([0 * weights[0], weights]), X)
        own = scores[y, np.arange(n_seen)]
        scores[y, np.arange(n_seen)] = -np.inf
        margins = own - scores.max(axis=0)
        if margins.min() > 0:
            return "separable"
        n_added = min(3 * size, n_seen)
        worst = np.argpartition(margins, n_added - 1)[:n_added]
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
