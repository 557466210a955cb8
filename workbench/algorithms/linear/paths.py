"""Penalised least squares along a path of penalties: ½‖y - Xw‖² + lasso·‖w‖₁ + ½ ridge·‖w‖²."""

import numpy as np
from scipy import linalg

from workbench.algorithms.kernels import REORDER, kernel, plain
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

LOOSE, TIGHT, SETTLED = 1e-8, 1e-20, 1e-10
"""Bounds on the fall in RSS that any one weight's move makes, as a share of the total: on a path, for the final
weights, and for those to count as converged."""
SWEEPS_ON_A_PATH, MOST_SWEEPS, WORK_FOR_FINAL = 1000, 1_000_000, 2e9
WORK_PER_CALL = 3e7


class Squares:
    """A compressed problem, with its intercept taken out so that it goes unpenalised. Weights come with it first."""

    def __init__(self, factor: Floats) -> None:
        ones, rest = factor[:, 0], factor[:, 1:].T
        self.n = float(ones @ ones)
        self.means = rest @ ones / self.n
        centred = plain(rest - self.means[:, None] * ones)
        centred[np.square(centred).sum(axis=1) <= 1e-24 * self.n * self.means**2] = 0  # constant but for rounding
        self.columns, self.y = centred[:-1], centred[-1]
        self.squares, self.total = np.square(self.columns).sum(axis=1), float(self.y @ self.y)

    def path(self, lasso: Floats, ridge: Floats) -> Floats:
        """(penalties, terms), for penalties that fall."""
        if lasso.any():
            return self._with_intercept(self._descend(lasso, ridge, np.zeros(len(self.columns)), LOOSE)[0])
        checkpoint()
        X, is_wide = self.columns, len(self.columns) > len(self.y)
        sizes, directions = np.linalg.eigh(X.T @ X if is_wide else X @ X.T)
        along = (self.y if is_wide else X @ self.y) @ directions
        solved = np.where(sizes > 1e-14 * sizes[-1], along, 0) / (np.maximum(sizes, 1e-300) + ridge[:, None])
        return self._with_intercept(solved @ directions.T @ X.T if is_wide else solved @ directions.T)

    def solve(self, lasso: Floats, ridge: Floats) -> tuple[Floats, bool]:
        """The weights at the last penalty, to full accuracy, and whether they converged."""
        if not lasso[-1]:
            return self._with_intercept(self._ridge(ridge[-1])[None])[0], True
        weights = np.zeros(len(self.columns))
        self._descend(lasso[:-1], ridge[:-1], weights, LOOSE)
        path, moved = self._descend(lasso[-1:], ridge[-1:], weights, TIGHT)
        return self._with_intercept(path)[0], moved <= SETTLED * self.total

    def _ridge(self, ridge: float) -> Floats:
        X, is_wide = self.columns, len(self.columns) > len(self.y)
        if ridge <= 1e-9 * self.squares.max():  # too small to make the normal equations safe
            lengths = np.sqrt(self.squares + ridge) + 1e-300
            stacked = X.T if is_wide else np.vstack([X.T, np.sqrt(ridge) * np.eye(len(X))])
            return np.linalg.lstsq(stacked / lengths, np.pad(self.y, (0, len(stacked) - len(self.y))))[0] / lengths
        gram = X.T @ X if is_wide else X @ X.T
        checkpoint()
        factor = linalg.cho_factor(gram + ridge * np.eye(len(gram)), check_finite=False)
        return X @ linalg.cho_solve(factor, self.y) if is_wide else linalg.cho_solve(factor, X @ self.y)

    def _descend(self, lasso: Floats, ridge: Floats, weights: Floats, tolerance: float) -> tuple[Floats, float]:
        path, residual, place = np.zeros((len(lasso), len(weights))), self.y - weights @ self.columns, np.zeros(2, int)
        sweeps = SWEEPS_ON_A_PATH
        if tolerance == TIGHT:
            sweeps = int(np.clip(WORK_FOR_FINAL / self.columns.size, SWEEPS_ON_A_PATH, MOST_SWEEPS))
        problem, moved = (self.columns, self.squares, plain(lasso), plain(ridge)), 0.0
        while place[0] < len(lasso):
            moved = _descend(*problem, tolerance * self.total, sweeps, weights, residual, path, place)
        return path, moved

    def _with_intercept(self, weights: Floats) -> Floats:
        return np.column_stack([self.means[-1] - weights @ self.means[:-1], weights])


@kernel(fastmath=REORDER)
def _descend(
    columns: Floats,
    squares: Floats,
    lasso: Floats,
    ridge: Floats,
    tolerance: float,
    most_sweeps: int,
    weights: Floats,
    residual: Floats,
    path: Floats,
    place: Ints,
) -> float:
    """Coordinate descent, going on from `place`: the penalty, and the sweeps made at it.

    After a sweep of every weight it keeps to the non-zero ones until they settle. Returns the last largest move.
    """
    work, sweeps_all, largest = 0, True, 0.0
    while place[0] < len(lasso) and (work < WORK_PER_CALL or not sweeps_all):
        at, largest = place[0], 0.0
        for j in range(len(weights)):
            if squares[j] == 0 or (weights[j] == 0 and not sweeps_all):
                continue
            pull = 0.0
            for i in range(len(residual)):
                pull += columns[j, i] * residual[i]
            pull += squares[j] * weights[j]
            change = np.sign(pull) * max(abs(pull) - lasso[at], 0.0) / (squares[j] + ridge[at]) - weights[j]
            if change != 0:
                weights[j] += change
                largest = max(largest, squares[j] * change * change)
                for i in range(len(residual)):
                    residual[i] -= change * columns[j, i]
            work += len(residual) + 20
        place[1] += 1
        if (sweeps_all and largest <= tolerance) or place[1] >= most_sweeps:
            for j in range(len(weights)):
                path[at, j] = weights[j]
            place[0], place[1], sweeps_all = at + 1, 0, True
        else:
            sweeps_all = largest <= tolerance or work >= WORK_PER_CALL
    return largest
