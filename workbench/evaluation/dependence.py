"""Partial dependence: what a model predicts as one feature moves and each row keeps its other values."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.evaluation.training import Fitted

MOST_ROWS, MOST_VALUES, MOST_LEVELS = 300, 30, 40


class Dependence(NamedTuple):
    grid: Floats
    """The feature's values, or its codes."""
    predictions: Floats
    """(values, rows, outputs): the number, or each class's probability."""


def dependence(fitted: Fitted, rows: Ints, feature: int, seed: int) -> Dependence:
    problem = fitted.training.problem
    X = problem.X[np.random.default_rng(seed).choice(rows, min(len(rows), MOST_ROWS), replace=False)]
    grid = _grid(problem.X[:: len(problem.y) // 100_000 + 1, feature], bool(problem.features[feature].levels))
    predictions = np.empty((len(grid), len(X), max(problem.n_classes, 1)))
    for place, value in enumerate(grid):
        checkpoint()
        X[:, feature] = value
        values, probabilities, _ = fitted.predict(X)
        predictions[place] = values[:, None] if probabilities is None else probabilities
    return Dependence(grid, predictions)


def _grid(column: Floats, is_category: bool) -> Floats:
    """The commonest levels; or a number's own values if they are few, else even steps that leave out its extremes."""
    known = column[~np.isnan(column)]
    values, counts = np.unique(known, return_counts=True)
    if is_category or len(values) <= MOST_VALUES:
        return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    low, high = np.quantile(known, [0.02, 0.98])
    return np.linspace(low, high, MOST_VALUES) if low < high else np.linspace(values[0], values[-1], MOST_VALUES)
