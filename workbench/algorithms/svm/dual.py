"""The dual problem that classification and regression share.

    maximise  t·β - ½ βᵀKβ   subject to  low ≤ β ≤ high,  Σβ = 0

Classification has β = yα and t = y. Regression has two variables per row, with t = y ∓ ε.
The model is f(x) = Σ β K(·, x) + b, and `residual` is t - Kβ.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import REORDER, kernel
from workbench.core.arrays import Floats, Ints


class Problem(NamedTuple):
    point: Ints
    """The row behind each variable."""
    target: Floats
    low: Floats
    high: Floats


class Solution(NamedTuple):
    beta: Floats
    intercept: float
    dual: float
    hinge: float
    """The mean hinge, or ε-insensitive, loss."""
    violation: float
    """How far the worst pair is from the optimality conditions."""
    iterations: int
    pair: tuple[int, ...]
    """The variables that moved last."""


def classification(signs: Floats, costs: Floats) -> Problem:
    return Problem(np.arange(len(signs)), signs, np.minimum(signs * costs, 0), np.maximum(signs * costs, 0))


def regression(y: Floats, costs: Floats, epsilon: float) -> Problem:
    zeros = np.zeros(len(y))
    return Problem(
        np.tile(np.arange(len(y)), 2),
        np.concatenate([y - epsilon, y + epsilon]),
        np.concatenate([zeros, -costs]),
        np.concatenate([costs, zeros]),
    )


def solution(problem: Problem, beta: Floats, residual: Floats, iterations: int, pair: tuple[int, ...] = ()) -> Solution:
    """`beta` is not copied: the next step changes it."""
    intercept, dual, hinge, violation = _measure(problem.target, problem.low, problem.high, beta, residual)
    return Solution(beta, intercept, dual, hinge / (problem.point[-1] + 1), violation, iterations, pair)


@kernel(fastmath=REORDER)
def _measure(target: Floats, low: Floats, high: Floats, beta: Floats, residual: Floats) -> tuple[float, ...]:
    most, least, free_sum, n_free, dual = -np.inf, np.inf, 0.0, 0, 0.0
    for i in range(len(beta)):
        can_rise, can_fall = beta[i] < high[i], beta[i] > low[i]
        most = max(most, residual[i] if can_rise else -np.inf)
        least = min(least, residual[i] if can_fall else np.inf)
        free_sum += residual[i] if can_rise & can_fall else 0.0
        n_free += can_rise & can_fall
        dual += beta[i] * (target[i] + residual[i]) / 2
    intercept, hinge = free_sum / n_free if n_free else (most + least) / 2, 0.0
    for i in range(len(beta)):
        hinge += max(residual[i] - intercept if high[i] > 0 else intercept - residual[i], 0.0)
    return intercept, dual, hinge, most - least
