"""Turning decision values into probabilities.

P(second class) = sigmoid(slope · f). With no offset, the likelier class of a pair is always the predicted one.
"""

from collections import deque

import numpy as np
from scipy.special import expit

from workbench.algorithms.dealing import deal
from workbench.algorithms.svm.smo import Smo
from workbench.core.arrays import Floats

FOLDS = 5
ROWS_NEEDED = 1000
UNCALIBRATED = 2.0


def held_out_slope(solver: Smo, iterations: int, n_duels: int, seed: int | None) -> float:
    """Refit without a share of the rows, starting from the solution, until enough rows have been held out."""
    signs = solver.problem.target
    if min((signs > 0).sum(), (signs < 0).sum()) < 2:
        return UNCALIBRATED
    n_folds, needed = max(FOLDS, len(signs) // ROWS_NEEDED), max(ROWS_NEEDED // n_duels, 60)
    fold = deal(signs, n_folds, np.random.default_rng(seed))
    decisions = np.full(len(signs), np.nan)
    for number in range(min(n_folds, -(-needed * n_folds // len(signs)))):
        removed = fold == number
        refit = solver.without(removed)
        last = deque(refit.steps(tolerance=0.05, max_iter=iterations + 100, pace=10**9), maxlen=1)[0]
        decisions[removed] = (signs - refit.residual + last.intercept)[removed]
    held = ~np.isnan(decisions)
    return slope(decisions[held] * signs[held], (solver.problem.high - solver.problem.low)[held])


def slope(margins: Floats, weights: Floats) -> float:
    """Maximum likelihood, with Platt's softened targets so that it stays finite on separable data."""
    target, value = (len(margins) + 2) / (len(margins) + 4), 0.0
    for _ in range(50):  # from zero, Newton's steps rise to the maximum without overshooting
        p = expit(value * margins)
        step = (weights * margins) @ (target - p) / ((weights * margins**2) @ (p * (1 - p)) + 1e-300)
        value += step
        if step <= 1e-4 * value:
            break
    return max(float(value), 1e-3)


def couple(wins: Floats) -> Floats:
    """(classes, rows) probabilities from (classes, classes, rows) log odds of one class beating another."""
    strengths = 1 / np.exp(-np.clip(wins, -35, 35)).sum(axis=1)
    return strengths / strengths.sum(axis=0)
