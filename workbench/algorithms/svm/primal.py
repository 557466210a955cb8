"""The linear machine on many rows, where SMO would take time quadratic in them.

Newton's method minimises ½‖w‖² plus the hinge loss with its corner rounded over a width h. The minimum gives
β = clip(C (t - f) / h), a feasible dual point that meets the optimality conditions to within h,
so narrowing h to the tolerance solves the same problem as SMO.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.algorithms.basis import Basis
from workbench.algorithms.blockwise import summed
from workbench.algorithms.kernels import REORDER, kernel
from workbench.algorithms.parallel import blocks
from workbench.algorithms.svm.dual import Problem, Solution
from workbench.core.arrays import Floats, Ints

NARROWING = 4
MOST_STEPS_PER_WIDTH = 200


def suits(X: Floats) -> bool:
    return len(X) > max(2000, 10 * X.shape[1])


def newton_steps(X: Floats, problem: Problem, tolerance: float) -> Iterator[tuple[Solution, Floats]]:
    """Yield the solution and w after each step."""
    point, target, low, high = problem
    rows = _SparseRows(*found) if (found := Basis.fitted_sparsely(X)) else _Rows(X)
    cost, is_weight = high - low, np.append(np.ones(X.shape[1]), 0)
    theta, error, iterations = np.zeros(X.shape[1] + 1), target.copy(), 0  # theta is w, then b; error is t - f
    width, steps_at_width = 2 * np.abs(target).max() + tolerance, 0
    stiffness = cost / width
    beta = np.clip(stiffness * error, low, high)
    while True:
        per_row = np.bincount(point, beta)
        gradient = is_weight * theta - np.append(rows.total(per_row), per_row.sum())
        rounded = (low < beta) & (beta < high)
        hessian = rows.curvature(point[rounded], stiffness[rounded]) + np.diag(is_weight + 1e-9 * stiffness.mean())
        direction = -np.linalg.solve(hessian, gradient)
        change = (rows.times(direction[:-1]) + direction[-1])[point]
        line = (error, change, stiffness, low, high, theta[:-1] @ direction[:-1], direction[:-1] @ direction[:-1])
        length = _minimum_along(line)
        theta, error = theta + length * direction, error - length * change
        beta, iterations, steps_at_width = np.clip(stiffness * error, low, high), iterations + 1, steps_at_width + 1
        settled = max(length, 1) * np.abs(change).max() < width / (100 if width <= tolerance else 1)
        hinge = np.maximum(np.where(high > 0, error, -error), 0).sum() / len(X)
        dual = beta @ (target - theta[-1]) - theta[:-1] @ theta[:-1] / 2
        violation = width if settled else 2 * width
        yield Solution(beta, float(theta[-1]), dual, hinge, violation, iterations, ()), theta[:-1]
        if settled or steps_at_width == MOST_STEPS_PER_WIDTH:
            if width <= tolerance:
                return
            width, steps_at_width = max(width / NARROWING, 0.99 * tolerance), 0
            stiffness = cost / width
            beta = np.clip(stiffness * error, low, high)


class _Rows:
    def __init__(self, X: Floats) -> None:
        self.X = X

    def times(self, w: Floats) -> Floats:
        return self.X @ w

    def total(self, weights: Floats) -> Floats:
        return weights @ self.X

    def curvature(self, rows: Ints, weights: Floats) -> Floats:
        """The weighted sum of these rows' outer squares, with a 1 after each row."""

        def part(some: slice) -> Floats:
            scaled = np.column_stack([self.X[rows[some]], np.ones(len(rows[some]))]) * np.sqrt(weights[some, None])
            return scaled.T @ scaled

        size = self.X.shape[1] + 1
        return summed(part, blocks(max(len(rows), 1), size * (size + 1000), 2e8))


class _SparseRows:
    """The same, for rows that are `shift` plus a matrix of mostly zeros."""

    def __init__(self, basis: Basis, design: Any) -> None:
        self.shift, self.cells = basis.shift, (design.T[:, 1:] * np.nan_to_num(basis.spread[1:], posinf=0)).tocsr()

    def times(self, w: Floats) -> Floats:
        return self.cells @ w + self.shift @ w

    def total(self, weights: Floats) -> Floats:
        return weights @ self.cells + weights.sum() * self.shift

    def curvature(self, rows: Ints, weights: Floats) -> Floats:
        def part(some: slice) -> Floats:
            return ((cells[some].T * weights[some]) @ cells[some]).toarray()

        cells, shift = self.cells[rows], np.append(self.shift, 1)
        cells.resize(len(rows), len(shift))
        half = weights @ cells + weights.sum() / 2 * shift
        squares = summed(part, blocks(max(len(rows), 1), (self.cells.nnz / self.cells.shape[0]) ** 2, 4e6))
        return squares + np.column_stack([half, shift]) @ np.array([shift, half])


def _minimum_along(line: tuple) -> float:
    if not _slope(0.0, *line) < 0:
        return 0.0
    near, far = 0.0, 1.0
    while _slope(far, *line) < 0:
        near, far = far, 4 * far
    from scipy.optimize import brentq  # slow to import, and only large tables come here

    return float(brentq(_slope, near, far, line, xtol=1e-14, rtol=1e-3, disp=False))


@kernel(fastmath=REORDER)
def _slope(
    length: float,
    error: Floats,
    change: Floats,
    stiffness: Floats,
    low: Floats,
    high: Floats,
    start: float,
    bend: float,
) -> float:
    slope = start + length * bend
    for i in range(len(error)):
        slope -= change[i] * min(max(stiffness[i] * (error[i] - length * change[i]), low[i]), high[i])
    return slope
