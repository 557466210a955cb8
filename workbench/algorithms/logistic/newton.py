"""Newton's method on the log loss plus ridge·θ²/2 + lasso·|θ|."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from workbench.algorithms.kernels import REORDER, kernel, plain
from workbench.algorithms.logistic.likelihood import Likelihood, Point
from workbench.core.arrays import Floats

LARGEST_HESSIAN = 1500
"""With more weights than this the Hessian is never formed, which rules out the lasso and standard errors."""
LARGEST_RIDGE_HESSIAN = 500
"""A ridge keeps conjugate gradients short, so they are the quicker sooner."""


class Iterate(NamedTuple):
    theta: Floats
    loss: float
    probabilities: Floats
    move: Floats
    converged: bool


def newton_steps(likelihood: Likelihood, ridge: Floats, lasso: Floats, tol: float, max_iter: int) -> Iterator[Iterate]:
    """`ridge` and `lasso` hold a strength per term. Starts from zero weights."""
    theta = np.zeros((likelihood.n_free, len(ridge)))
    ridge, lasso = np.tile(ridge, likelihood.n_free), np.tile(lasso, likelihood.n_free)

    def penalty(theta: Floats) -> float:
        return float(ridge @ theta.ravel() ** 2 / 2 + lasso @ np.abs(theta.ravel())) if is_penalised else 0.0

    now, solver, is_penalised = likelihood.at(theta), _Solver(likelihood, ridge, lasso), ridge.any() or lasso.any()
    objective = now.loss
    yield Iterate(theta, now.loss, now.probabilities, theta, False)
    for _ in range(max_iter):
        before, move = objective, solver.direction(now, theta).reshape(theta.shape)
        for _ in range(40):
            now = likelihood.at(moved := theta + move)
            if (objective := now.loss + penalty(moved)) <= before * (1 + 1e-13):
                break
            move = move / 2
        theta, converged = moved, before - objective <= tol * (before + 0.1)
        yield Iterate(theta, now.loss, now.probabilities, move, converged)
        if converged:
            return


class _Solver:
    """Finds the minimum of the objective's quadratic model."""

    def __init__(self, likelihood: Likelihood, ridge: Floats, lasso: Floats) -> None:
        self.likelihood, self.ridge, self.lasso, self.has_lasso = likelihood, ridge, lasso, lasso.any()
        # Adding a constant to every class changes nothing, so a little damping keeps the system regular.
        self.diagonal = ridge + 1e-14 * likelihood.weights.sum()
        self.largest = LARGEST_RIDGE_HESSIAN if ridge.any() and not self.has_lasso else LARGEST_HESSIAN

    def direction(self, now: Point, theta: Floats) -> Floats:
        gradient, size = now.gradient.ravel() + self.ridge * theta.ravel(), theta.size

        def times(vector: Floats) -> Floats:
            curved = self.likelihood.hessian_times(now.probabilities, vector.reshape(theta.shape))
            return curved.ravel() + self.diagonal * vector

        if size > self.largest:
            return -cg(LinearOperator((size, size), times, dtype=float), gradient, rtol=0.05, maxiter=250)[0]
        hessian = self.likelihood.hessian(now.probabilities)
        hessian.flat[:: size + 1] += self.diagonal
        if not self.has_lasso:
            return -np.linalg.solve(hessian, gradient)
        target = theta.flatten()
        for _ in range(10):
            if _descend_coordinates(plain(hessian), gradient, self.lasso, target, 100):
                break
        return target - theta.ravel()


@kernel(fastmath=REORDER)
def _descend_coordinates(hessian: Floats, gradient: Floats, lasso: Floats, theta: Floats, sweeps: int) -> bool:
    """Minimise the quadratic model plus the lasso, in place. Returns whether it settled."""
    for _ in range(sweeps):
        largest = 0.0
        for j in range(len(theta)):
            pull = hessian[j, j] * theta[j] - gradient[j]
            change = np.sign(pull) * max(abs(pull) - lasso[j], 0.0) / hessian[j, j] - theta[j]
            if change != 0:
                theta[j] += change
                largest = max(largest, hessian[j, j] * change * change)
                for k in range(len(theta)):
                    gradient[k] += change * hessian[j, k]
        if largest < 1e-11:
            return True
    return False
