"""Sequential minimal optimisation.

Pairs are optimised within a working set whose kernel matrix fits in cache; then every residual is brought up
to date in one parallel pass and a new set is chosen. Memory is linear in the rows, with no kernel cache.
"""

from collections.abc import Generator, Iterator
from copy import copy
from typing import Any

import numpy as np

from workbench.algorithms.estimator import stride
from workbench.algorithms.kernels import REORDER, inner, kernel
from workbench.algorithms.svm.dual import Problem, Solution, solution
from workbench.algorithms.svm.similarity import Points
from workbench.core.arrays import Floats, Ints, Mask

SOLVED_WHOLE = 1024
WORKING_SET = 512
PAIRS_PER_CALL = 20_000
_INDEX = SOLVED_WHOLE - 1


class Smo:
    def __init__(self, points: Points, problem: Problem) -> None:
        self.points, self.problem = points, problem
        self.beta, self.residual = np.zeros(len(problem.target)), problem.target.copy()
        self.gram = self._gram(np.arange(len(self.beta))) if len(self.beta) <= SOLVED_WHOLE else None

    def steps(self, tolerance: float, max_iter: int, pace: int, shrink: bool = True) -> Iterator[Solution]:
        """`pace` is the number of iterations already shown, which sets how many a step takes."""
        now, recent = solution(self.problem, self.beta, self.residual, 0), np.empty(0, np.intp)
        while True:
            before, goal, left = now.iterations, max(tolerance, now.violation / 10), max_iter - now.iterations
            if self.gram is not None:
                limit = min(stride(2 * (pace + before)), PAIRS_PER_CALL, left)
                done, *pair = _improve(*self.gram, self.beta, self.residual, *self.problem[2:], tolerance, limit)
            elif shrink and 2 * len(active := self._unsettled(now)) < len(self.beta):
                done, pair = yield from self._improve_only(active, now, goal, left, pace)
            else:
                recent, done, pair = self._improve_working_set(recent, goal)
            now = solution(self.problem, self.beta, self.residual, before + done, tuple(pair) if done else ())
            yield now
            if not done or now.violation < tolerance or now.iterations >= max_iter:
                return

    def without(self, removed: Mask) -> "Smo":
        """A solver for the problem less some variables, starting from this solution. Their residuals stay current."""
        other, (_, _, low, high) = copy(self), self.problem
        other.problem = self.problem._replace(low=np.where(removed, 0, low), high=np.where(removed, 0, high))
        other.beta, other.residual = np.where(removed, 0, self.beta), self.residual.copy()
        excess = other.beta.sum()
        heavy = np.flatnonzero(other.beta * excess > 0)
        sizes = np.abs(other.beta[heavy])
        other.beta[heavy] = np.sign(excess) * np.clip(np.cumsum(sizes) - abs(excess), 0, sizes)
        other._update_residuals(np.arange(len(self.beta)), other.beta - self.beta)
        return other

    def _unsettled(self, now: Solution) -> Ints:
        """The variables that are not resting well behind a bound."""
        _, _, low, high = self.problem
        pull, reach = self.residual - now.intercept, now.violation / 4
        return np.flatnonzero(((self.beta < high) & (pull > -reach)) | ((self.beta > low) & (pull < reach)))

    def _improve_only(
        self, active: Ints, start: Solution, tolerance: float, max_iter: int, pace: int
    ) -> Generator[Solution, None, tuple[int, list[int]]]:
        """Shrinking: solve for some variables alone, and update the other residuals once, at the end."""
        point, *rest = (field[active] for field in self.problem)
        part = Smo(self.points.subset(point), Problem(np.arange(len(active)), *rest))
        beta, residual = self.beta[active], self.residual[active]
        part.beta, part.residual = beta.copy(), residual.copy()
        for now in part.steps(tolerance, max_iter, pace + start.iterations, shrink=False):
            self.beta[active], pair = part.beta, [active[variable] for variable in now.pair]
            dual = start.dual + (part.beta - beta) @ (part.residual + residual) / 2
            yield start._replace(dual=dual, iterations=start.iterations + now.iterations, pair=tuple(pair))
        self._update_residuals(active, part.beta - beta)
        return now.iterations, pair

    def _improve_working_set(self, recent: Ints, tolerance: float) -> tuple[Ints, int, list[int]]:
        _, _, low, high = self.problem
        worst = []
        for badness in (
            np.where(self.beta < high, self.residual, -np.inf),
            np.where(self.beta > low, -self.residual, -np.inf),
        ):
            badness[recent] = -np.inf
            worst.append(np.argpartition(badness, -WORKING_SET // 4)[-WORKING_SET // 4 :])
        fresh = np.union1d(*worst)
        chosen = np.union1d(fresh, recent)  # keeping the last newcomers stops the sets from alternating
        beta, bounds = self.beta[chosen], (low[chosen], high[chosen])
        done, i, j = _improve(*self._gram(chosen), beta, self.residual[chosen], *bounds, tolerance, 10 * WORKING_SET)
        self._update_residuals(chosen, beta - self.beta[chosen])
        self.beta[chosen] = beta
        return fresh, done, [chosen[i], chosen[j]]

    def _update_residuals(self, variables: Ints, change: Floats) -> None:
        variables, change = variables[change != 0], change[change != 0]
        if self.gram is not None:
            self.residual -= change @ self.gram[0][variables]
        elif len(variables):
            support = self.points.rows[self.problem.point[variables]]
            self.residual -= self.points.sums(support, change[:, None])[0, self.problem.point]

    def _gram(self, variables: Ints) -> tuple[Floats, Floats]:
        """The kernel matrix and its diagonal."""
        gram = self.points.gram(self.problem.point[variables])
        if not np.abs(gram.diagonal()).max() < 1e30:
            raise OverflowError("The kernel's values are too large.")
        return gram, gram.diagonal().copy()


@inner(inline="always")
def _ranked(value: float, index: int) -> Any:
    """An integer that orders as `value` does and ends in `index`, so that argmax vectorises as a plain maximum."""
    bits = np.float64(value).view(np.int64)
    return (bits ^ (bits >> 63 & 0x7FFFFFFFFFFFFFFF)) & ~_INDEX | (_INDEX - index)


@kernel(fastmath=REORDER)
def _improve(
    gram: Floats,
    diagonal: Floats,
    beta: Floats,
    residual: Floats,
    low: Floats,
    high: Floats,
    tolerance: float,
    limit: int,
) -> tuple[int, int, int]:
    """Optimise up to `limit` pairs, chosen by second-order gain. Returns how many, and the last pair."""
    n, i, j, lowest = len(beta), 0, 0, np.iinfo(np.int64).min
    for done in range(limit):
        rising = falling = lowest
        for t in range(n):
            rising = max(rising, _ranked(residual[t] if beta[t] < high[t] else -np.inf, t))
            falling = max(falling, _ranked(-residual[t] if beta[t] > low[t] else -np.inf, t))
        up, down = _INDEX - (rising & _INDEX), _INDEX - (falling & _INDEX)
        if not (residual[up] - residual[down] >= tolerance and beta[up] < high[up] and beta[down] > low[down]):
            return done, i, j
        i, best = up, lowest
        row_i, top, own = gram[i], residual[i], diagonal[i]
        for t in range(n):
            slope, curvature = top - residual[t], max(own + diagonal[t] - 2 * row_i[t], 1e-12)
            best = max(best, _ranked(slope * slope / curvature if (beta[t] > low[t]) & (slope > 0) else -1.0, t))
        j = _INDEX - (best & _INDEX)
        row_j, room_i, room_j = gram[j], high[i] - beta[i], beta[j] - low[j]
        step = min((top - residual[j]) / max(own + diagonal[j] - 2 * row_i[j], 1e-12), room_i, room_j)
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        for t in range(n):
            residual[t] -= step * (row_i[t] - row_j[t])
    return limit, i, j
