"""Turning decision values into probabilities."""

from collections import deque
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from workbench.algorithms.dealing import deal
from workbench.algorithms.svm.smo import Smo
from workbench.core.arrays import Floats, Ints, Mask

FOLDS = 5
ROWS_NEEDED = 1000


class Sigmoid(NamedTuple):
    """The log odds of the second class are slope · f + offset. The defaults stand in until the fit has ended."""

    slope: float = 2.0
    offset: float = 0.0


def held_out(solver: Smo, iterations: int, n_duels: int, origin: Ints | None, seed: int | None) -> Sigmoid:
    """Refit without a share of the rows, starting from the solution, until enough rows have been held out."""
    signs = solver.problem.target
    n_folds, needed = max(FOLDS, len(signs) // ROWS_NEEDED), max(ROWS_NEEDED // n_duels, 60)
    fold, decisions = deal(signs, n_folds, np.random.default_rng(seed), origin), np.full(len(signs), np.nan)
    for number in range(min(n_folds, -(-needed * n_folds // len(signs)))):
        removed = fold == number
        if np.ptp(signs[~removed]) == 0:
            return Sigmoid()
        refit = solver.without(removed)
        last = deque(refit.steps(tolerance=0.05, max_iter=iterations + 100, pace=10**9), maxlen=1)[0]
        decisions[removed] = (signs - refit.residual + last.intercept)[removed]
    held = ~np.isnan(decisions)
    return platt(decisions[held], signs[held] > 0, (solver.problem.high - solver.problem.low)[held])


def platt(decisions: Floats, is_second: Mask, weights: Floats) -> Sigmoid:
    """Maximum likelihood, with Platt's softened targets so that it stays finite on separable data."""
    n_second, n_first = is_second.sum(), (~is_second).sum()
    targets, weights = np.where(is_second, (n_second + 1) / (n_second + 2), 1 / (n_first + 2)), weights / weights.sum()
    design, theta = np.array([decisions, np.ones(len(decisions))]), np.zeros(2)
    for _ in range(50):
        p = expit(theta @ design)
        step = np.linalg.solve(
            design * (weights * p * (1 - p)) @ design.T + 1e-10 * np.eye(2), design @ (weights * (targets - p))
        )
        theta += step
        if np.abs(step).max() < 1e-3:
            break
    # Held-out values that point the wrong way are noise, and leave only the base rate.
    return Sigmoid(*theta.tolist()) if theta[0] > 1e-3 else Sigmoid(1e-3, float(logit(weights @ targets)))


def couple(log_odds: Floats) -> Floats:
    """(classes, rows) probabilities from (classes, classes, rows) log odds of one class beating another."""
    strengths = 1 / np.exp(-np.clip(log_odds, -35, 35)).sum(axis=1)
    return strengths / strengths.sum(axis=0)


def reconciled(probabilities: Floats, winners: Ints) -> Floats:
    """Near a border the sigmoid and the vote can disagree. There the rivals share equally, the winner a hair ahead."""
    is_winner = np.arange(len(probabilities))[:, None] == winners
    rivals = probabilities >= (probabilities * is_winner).sum(axis=0)
    n_rivals = rivals.sum(axis=0)
    level = (probabilities * rivals).sum(axis=0) / n_rivals
    hair = is_winner - 1 / n_rivals + (probabilities - level) / 2  # the second part keeps rows in order for ROC curves
    return np.where(rivals, level + 1e-9 * hair, probabilities)
