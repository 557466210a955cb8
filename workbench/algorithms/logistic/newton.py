"""Newton's method on the log loss plus ridge·θ²/2 + lasso·|θ|."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from workbench.algorithms.kernels import REORDER, kernel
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
        return float(ridge @ theta.ravel() ** 2 / 2 + lasso @ np.abs(theta.ravel()))

    now = likelihood.at(theta)
    objective = now.loss
    yield Iterate(theta, now.loss, now.probabilities, theta, False)
    for _ in range(max_iter):
        before, move = objective, _direction(likelihood, now, theta, ridge, lasso).reshape(theta.shape)
        for _ in range(40):
            now = likelihood.at(theta + move)
            if (objective := now.loss + penalty(theta + move)) <= before * (1 + 1e-13):
                break
            move = move / 2
        theta, converged = theta + move, before - objective <= tol * (before + 0.1)
        yield Iterate(theta, now.loss, now.probabilities, move, converged)
        if converged:
            return


def _direction(likelihood: Likelihood, now: Point, theta: Floats, ridge: Floats, lasso: Floats) -> Floats:
    gradient, probabilities = now.gradient.ravel() + ridge * theta.ravel(), now.probabilities
    # Adding a constant to every class changes nothing, so a little damping keeps the system regular.
    diagonal = ridge + 1e-14 * likelihood.weights.sum()
    if theta.size > (LARGEST_RIDGE_HESSIAN if ridge.any() and not lasso.any() else LARGEST_HESSIAN):

        def times(vector: Floats) -> Floats:
            return likelihood.hessian_times(probabilities, vector.reshape(theta.shape)).ravel() + diagonal * vector

        return -cg(LinearOperator((theta.size, theta.size), times, dtype=float), gradient, rtol=0.05, maxiter=250)[0]
    hessian = likelihood.hessian(probabilities) + np.diag(diagonal)
    if not lasso.any():
        return -np.linalg.solve(hessian, gradient)
    target = theta.flatten()
    for _ in range(10):
        if _descend_coordinates(hessian, gradient, lasso, target, 100):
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
