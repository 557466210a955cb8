"""Support vector classification, one against one, and ε-regression."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb, log

import numpy as np

from workbench.algorithms.blockwise import moments, take_rows
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.svm import calibration, dual, primal
from workbench.algorithms.svm.calibration import Sigmoid
from workbench.algorithms.svm.machine import Duel, Machine
from workbench.algorithms.svm.similarity import Points, Similarity
from workbench.algorithms.svm.smo import Smo
from workbench.core.arrays import Floats, Ints


@dataclass(eq=False, repr=False)
class SupportVectorMachine(SteppedEstimator):
    """For regression, C and epsilon default to 1 and 0.1 standard deviations of the target."""

    kernel: str = "rbf"
    C: float | None = None
    gamma: float | None = None
    degree: int = 3
    coef0: float = 0.0
    epsilon: float | None = None
    tol: float = 1e-3
    max_iter: int = 10_000_000
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[Machine]:
        X, y, weights, n_classes, origin = examples
        unit = 1.0 if n_classes else _spread(y, weights)
        cost, epsilon = self.C or unit, unit / 10 if self.epsilon is None else self.epsilon
        similarity, tolerance = self._similarity(X, weights), self.tol * unit
        pairs = list(combinations(range(n_classes), 2)) or [(0, 0)]
        finished: tuple[Duel, ...] = ()
        iterations = 0
        for first, second in pairs:
            if n_classes:
                rows = np.flatnonzero((y == first) | (y == second))
                problem = dual.classification(np.where(y[rows] == second, 1.0, -1.0), cost * weights[rows])
            else:
                rows, problem = np.arange(len(y)), dual.regression(y, cost * weights, epsilon)
            points = similarity.points(take_rows(X, rows))
            sources, worst = None if origin is None else origin[rows], 2 * tolerance
            for now, w, sigmoid in self._solve(points, problem, tolerance, iterations, n_classes, sources):
                beta = now.beta if n_classes else now.beta.reshape(2, -1).sum(axis=0)
                (support,) = beta.nonzero()
                if w is None and self.kernel == "linear":
                    w = beta[support] @ points.rows[support] if 4 * len(support) < len(rows) else beta @ points.rows
                converged = now.violation <= tolerance
                duel = Duel(
                    first,
                    second,
                    rows[support],
                    beta[support],
                    now.intercept,
                    w,
                    sigmoid,
                    now.dual,
                    now.hinge,
                    converged,
                )
                pair = tuple([int(rows[variable % len(rows)]) for variable in now.pair if not converged])
                worst = max(worst, now.violation)
                remaining = log(max(now.violation / tolerance, 1)) / log(worst / tolerance)
                progress = (len(finished) + 1 - remaining) / len(pairs)
                yield Machine(
                    similarity,
                    X,
                    y,
                    n_classes,
                    epsilon,
                    cost,
                    (*finished, duel),
                    pair,
                    iterations + now.iterations,
                    progress,
                )
            finished, iterations = (*finished, duel), iterations + now.iterations

    def _solve(
        self, points: Points, problem: dual.Problem, tolerance: float, pace: int, n_classes: int, origin: Ints | None
    ) -> Iterator[tuple[dual.Solution, Floats | None, Sigmoid]]:
        """Yield each solution, w if the solver keeps it, and the sigmoid."""
        if self.kernel == "linear" and primal.suits(points.rows):
            for now, w in primal.newton_steps(points.rows, problem, tolerance):
                yield now, w, Sigmoid()
            if n_classes:  # with ten rows or more per weight, training margins are close to held-out ones
                decisions = points.rows @ w + now.intercept
                yield now, w, calibration.platt(decisions, problem.target > 0, problem.high - problem.low)
            return
        solver = Smo(points, problem)
        for now in solver.steps(tolerance, self.max_iter, pace if self.is_watched else 10**9):
            yield now, None, Sigmoid()
        if n_classes > 2 or (n_classes and self.needs_probabilities):  # among many classes, they break ties
            yield now, None, calibration.held_out(solver, now.iterations, comb(n_classes, 2), origin, self.random_state)

    def _similarity(self, X: Floats, weights: Floats) -> Similarity:
        means, variances = moments(X, weights)
        total_variance = variances.sum() + len(means) * means.var()  # features × X.var(), scikit-learn's "scale"
        centre = np.zeros(X.shape[1]) if self.kernel == "poly" else means
        return Similarity(self.kernel, self.gamma or 1 / (total_variance or 1), self.degree, self.coef0, centre)


def _spread(y: Floats, weights: Floats) -> float:
    return float(np.sqrt(moments(y[:, None], weights)[1][0])) or 1.0
