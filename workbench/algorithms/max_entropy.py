"""The conditional maximum-entropy model. Its feature functions are 1 and each column, in the rows of each class."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from workbench.algorithms.basis import Basis, polynomial_terms, unscaled
from workbench.algorithms.blockwise import row_blocks
from workbench.algorithms.class_scores import linear_prediction
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator, stride
from workbench.algorithms.iterative_scaling import rounded_up, scaling_move
from workbench.algorithms.lbfgs import lbfgs_steps
from workbench.algorithms.logistic.likelihood import Likelihood, Point
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints

Iterates = Iterator[tuple[Floats, Point]]


class EntropyModel(NamedTuple):
    basis: Basis
    theta: Floats
    """(classes, terms), of the standardised terms. Two classes need only the second's."""
    observed: Floats
    """Each feature function's mean over the training rows."""
    expected: Floats
    """Its mean if the rows' classes were drawn from the model."""
    loss: float
    gap: float
    """The largest difference between the two means that the penalty does not account for."""
    iterations: int
    converged: bool
    progress: float

    @property
    def entropy(self) -> float:
        """The mean over the training rows, in nats."""
        return max(self.loss - float(np.vdot(self.theta, self.expected - self.observed)), 0)

    @property
    def weights(self) -> Floats:
        """Each class's intercept and coefficients, for the columns as they were given."""
        return np.array([unscaled(row[0], row[1:], self.basis.centre[1:], self.basis.spread[1:]) for row in self.theta])

    def predict(self, X: Floats) -> Prediction:
        return linear_prediction(self.weights, X)


@dataclass(eq=False, repr=False)
class MaxEntropyClassifier(SteppedEstimator):
    """`penalty` and `C` mean what they do in scikit-learn's logistic regression, which is the same model."""

    solver: str = "lbfgs"
    penalty: str = "l2"
    C: float = 1.0
    tol: float = 1e-5
    max_iter: int = 1000

    def steps(self, examples: Examples) -> Iterator[EntropyModel]:
        n_features, total = examples.X.shape[1], examples.weights.sum()
        basis, design = Basis.fitted(examples.X, polynomial_terms(n_features, 1), np.zeros(n_features))
        likelihood = Likelihood(design, examples, examples.n_classes if examples.n_classes > 2 else 1)
        ridge = np.append(0, (self.penalty == "l2") / self.C * np.maximum(basis.spread[1:], 1e-140) ** -2)
        # A heavy penalty makes its term steep. Shrinking that term evens out the curvature.
        unit = 1 / np.sqrt(1 + 4 * ridge / total)
        start = np.zeros((likelihood.n_free, len(design)))
        first = likelihood.at(start)
        observed = likelihood.observed @ design.T / total
        if self.solver == "iis":
            iterates = _scaled_iteratively(likelihood, ridge, start, first)
        else:
            iterates = _quasi_newton(likelihood, ridge, start, first, unit)
        due, least = 0, 1.0
        for count, (theta, now) in enumerate(chain([(start, first)], iterates)):
            gap = float(np.abs((now.gradient + ridge * theta) * unit).max() / total)
            converged, least = gap <= self.tol, max(min(least, gap), self.tol)
            progress = max(count / self.max_iter, np.log(least) / np.log(self.tol))
            expected = observed + now.gradient / total
            model = EntropyModel(basis, theta, observed, expected, now.loss / total, gap, count, converged, progress)
            if converged or count == self.max_iter:
                yield model
                return
            if count >= due:
                yield model
                due = count + (stride(count) if self.solver == "iis" else 1)
        yield model._replace(converged=True, progress=1.0)  # rounding hides any lower point


def _quasi_newton(likelihood: Likelihood, ridge: Floats, theta: Floats, now: Point, unit: Floats) -> Iterates:
    total = likelihood.weights.sum()

    def objective(x: Floats) -> tuple[float, Floats]:
        nonlocal theta, now
        if x.any():
            theta = x.reshape(theta.shape) * unit
            now = likelihood.at(theta)
        gradient = (now.gradient + ridge * theta) * unit
        return (now.loss + np.vdot(ridge * theta, theta) / 2) / total, gradient.ravel() / total

    for _ in islice(lbfgs_steps(objective, np.zeros(theta.size), memory=20), 1, None):
        yield theta, now


def _scaled_iteratively(likelihood: Likelihood, ridge: Floats, theta: Floats, now: Point) -> Iterates:
    design, n_free = likelihood.design, likelihood.n_free
    sizes = each(lambda part: rounded_up(np.abs(design[:, part]).sum(axis=0)), row_blocks(*design.T.shape))
    totals, groups = np.unique(np.concatenate(sizes), return_inverse=True)
    members = each(lambda group: np.flatnonzero(groups == group), range(len(totals)))
    places = [(group, rows[part]) for group, rows in enumerate(members) for part in row_blocks(len(rows), len(design))]
    pieces = each(lambda place: (place[1], design.take(place[1], axis=1)), places)
    observed = likelihood.observed @ design.T

    def expectations(piece: tuple[Ints, Floats]) -> Floats:
        """Of the features' positive parts, and of their negative parts."""
        rows, Z = piece
        mass = now.probabilities[-n_free:].take(rows, axis=1) * likelihood.weights[rows]
        positive = mass @ np.maximum(Z, 0).T
        return np.stack([positive, np.minimum(mass @ Z.T - positive, 0)], axis=-1)

    while True:
        masses = np.zeros((*theta.shape, 2, len(totals)))
        for (group, _), found in zip(places, each(expectations, pieces), strict=True):
            masses[..., group] += found
        theta = theta + scaling_move(
            masses.reshape(*theta.shape, -1), np.append(totals, -totals), observed, theta, ridge
        )
        if n_free > 1:  # what all classes share changes no probability, and the penalty alone is slow to remove it
            theta -= theta.mean(axis=0)
        now = likelihood.at(theta)
        yield theta, now
