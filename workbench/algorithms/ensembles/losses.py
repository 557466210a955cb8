"""The losses of gradient boosting. Scores are (scores, rows): a single score, or one for each of 3 or more classes."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.estimator import Prediction
from workbench.algorithms.kernels import inner, kernel, plain
from workbench.core.arrays import Floats, Ints

HUBER_QUANTILE = 0.9
"""The share of the residuals that the Huber loss squares."""
LEAST_CURVATURE = 1e-6
"""Keeps Newton's step finite for a row whose probability is all but 0 or 1."""
LEAST_SHARE = 1e-16
"""Keeps the log loss finite."""


class Slopes(NamedTuple):
    """For each score and row, the step that Newton's method would take and the curvature; and each row's loss."""

    steps: Floats
    curvatures: Floats | float
    losses: Floats


class Loss:
    """Squared error, on which the others are variations."""

    is_robust = False
    """If so, a leaf's value comes from `best_step`, rather than from the mean step of its rows."""

    def start(self, y: Floats | Ints, weights: Floats) -> Floats:
        return np.array([np.average(y, weights=weights)])

    def adapt(self, residuals: Floats, weights: Floats) -> None:
        """A robust loss is shown the training rows' residuals before each round."""

    def slopes(self, y: Floats | Ints, scores: Floats) -> Slopes:
        residuals = y - scores
        return Slopes(residuals, 1, residuals[0] ** 2)

    def fill(self, into: Slopes, y: Floats | Ints, scores: Floats, weights: Floats) -> None:
        """With the slopes, whose curvatures are weighted."""
        into.steps[:], curvatures, into.losses[:] = self.slopes(y, scores)
        np.multiply(curvatures, weights, out=np.asarray(into.curvatures))

    def best_step(self, residuals: Floats, weights: Floats) -> float:
        return quantile(residuals, weights, 0.5)


class Absolute(Loss):
    is_robust = True

    def start(self, y: Floats, weights: Floats) -> Floats:
        return np.array([quantile(y, weights, 0.5)])

    def slopes(self, y: Floats, scores: Floats) -> Slopes:
        residuals = y - scores
        return Slopes(np.sign(residuals), 1, np.abs(residuals[0]))


class Huber(Absolute):
    """The reach shrinks with the residuals. The reported loss keeps the first, so that rounds can be compared."""

    reach = first_reach = 0.0

    def adapt(self, residuals: Floats, weights: Floats) -> None:
        sizes = np.abs(residuals)
        self.reach = quantile(sizes, weights, HUBER_QUANTILE) or float(sizes.mean())
        self.first_reach = self.first_reach or self.reach

    def slopes(self, y: Floats, scores: Floats) -> Slopes:
        residuals = y - scores
        squared = np.minimum(sizes := np.abs(residuals[0]), self.first_reach)
        return Slopes(residuals.clip(-self.reach, self.reach), 1, squared * (sizes - squared / 2))

    def best_step(self, residuals: Floats, weights: Floats) -> float:
        middle = quantile(residuals, weights, 0.5)
        return middle + (residuals - middle).clip(-self.reach, self.reach) @ weights / weights.sum()


class Log(Loss):
    def __init__(self, n_classes: int) -> None:
        self.n_classes = n_classes

    def start(self, y: Ints, weights: Floats) -> Floats:
        logs = np.log(np.maximum(np.bincount(y, weights, self.n_classes), LEAST_CURVATURE * weights.min()))
        return logs[1:] - logs[0] if self.n_classes == 2 else logs - logs.mean()

    def slopes(self, y: Ints, scores: Floats) -> Slopes:
        shares = _shares(scores)
        residuals = (y == np.arange(self.n_classes)[:, None]) - shares
        curvatures = np.maximum(shares * (1 - shares), LEAST_CURVATURE)
        curvatures *= len(scores) / (len(scores) - 1)  # Friedman's correction, as the classes' trees all step at once
        return Slopes(
            residuals / curvatures, curvatures, -np.log(np.maximum(shares[y, np.arange(len(y))], LEAST_SHARE))
        )


class TwoClassLog(Log):
    def fill(self, into: Slopes, y: Ints, scores: Floats, weights: Floats) -> None:
        _two_class_slopes(plain(y, np.int64), scores[0], plain(weights), *map(np.ravel, into))


def named(name: str, n_classes: int) -> Loss:
    """Classes always have the log loss."""
    if n_classes:
        return (TwoClassLog if n_classes == 2 else Log)(n_classes)
    return {"squared": Loss, "absolute": Absolute, "huber": Huber}[name]()


def prediction(scores: Floats, n_classes: int) -> Prediction:
    if not n_classes:
        return Prediction(scores[0].copy())
    shares = _shares(scores)
    shares = np.column_stack([1 - shares[0], shares[0]]) if n_classes == 2 else shares.T
    return Prediction(shares.argmax(axis=1), shares)


def quantile(values: Floats, weights: Floats, share: float) -> float:
    """The least value that has this share of the weight at or below it."""
    if weights.min() == weights.max():
        place = int(np.ceil(share * len(values))) - 1
        return float(np.partition(values, place)[place])
    order = values.argsort()
    below = weights[order].cumsum()
    return float(values[order[below.searchsorted(share * below[-1])]])


def _shares(scores: Floats) -> Floats:
    """The probability of the class that each score stands for."""
    if len(scores) == 1:
        return 1 / (1 + np.exp(np.minimum(-scores, 700)))
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


@kernel(fastmath={"contract"})
def _two_class_slopes(
    y: Ints, scores: Floats, weights: Floats, steps: Floats, curvatures: Floats, losses: Floats
) -> None:
    """Exp and log are made of arithmetic, so that the loop vectorises. They are good to about 1e-14."""
    for i in range(len(y)):
        margin = scores[i] if y[i] else -scores[i]
        odds = _exp(-min(abs(margin), 700.0))  # of the less likely class
        likelier = 1 / (1 + odds)
        wrong = odds * likelier if margin > 0 else likelier
        curvature = max(odds * likelier * likelier, LEAST_CURVATURE)
        steps[i], curvatures[i] = (wrong if y[i] else -wrong) / curvature, curvature * weights[i]
        losses[i] = min(max(_log(1 + odds), 0.0) - min(margin, 0.0), -np.log(LEAST_SHARE))


@inner(fastmath={"contract"}, forceinline=True)
def _exp(x: float) -> float:
    """A power of two, times Padé's approximant for the rest."""
    twos = np.floor(x * (1 / np.log(2.0)) + 0.5)
    r = x - twos * np.log(2.0)
    square, power = r * r, np.int64((np.int32(twos) + 1023) << 52).view(np.float64)
    even, odd = 30240 + square * (3360 + square * 30), r * (15120 + square * (420 + square))
    return power * (even + odd) / (even - odd)


@inner(fastmath={"contract"}, forceinline=True)
def _log(x: float) -> float:
    """From 1 to 2, by the series for atanh."""
    z = (x - np.sqrt(2.0)) / (x + np.sqrt(2.0))
    s = z * z
    tail = 1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15)))
    return np.log(2.0) / 2 + 2 * z * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7))) + (s * s) * (s * s) * tail)
