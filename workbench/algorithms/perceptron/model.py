"""A perceptron at one step. Weights are (classes, 1 + features); two classes need only the second's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.algorithms.class_scores import highest, linear_prediction, linear_scores
from workbench.algorithms.estimator import Examples, Prediction
from workbench.algorithms.logistic.likelihood import softmax
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property

Outcome = Literal["running", "separated", "inseparable", "separable", "unknown"]
"""The last three are what is known of the data after a fit that still made mistakes."""


@dataclass(frozen=True, eq=False)
class PerceptronModel:
    weights: Floats
    sample: Examples
    """Some of the training rows, or all if they are few."""
    updates: int = 0
    passes: float = 0
    progress: float = 0
    outcome: Outcome = "running"
    before: Floats | None = None
    """The weights that this step started from."""
    mistaken: int | None = None
    """The example that caused the last update."""
    alphas: Floats | None = None
    """For the dual form: how much of each example has gone into the weights."""
    is_average: bool = False

    @property
    def iterations(self) -> int:
        return int(np.ceil(self.passes))

    @property
    def error(self) -> float:
        X, y, weights, *_ = self.sample
        return float(weights @ (highest(linear_scores(self.weights, X)) != y) / weights.sum())

    def predict(self, X: Floats) -> Prediction:
        return linear_prediction(self._sharpness * self.weights, X)

    @cached_property
    def _sharpness(self) -> float:
        """The factor that makes the scores likeliest as log odds. A positive one changes no decision."""
        X, y, weights, n_classes, _ = self.sample
        scores = linear_scores(self.weights, X)
        if not (unit := np.ptp(scores, axis=0).mean()):
            return 1.0
        scores = (scores - scores[y, np.arange(len(y))]) / unit
        # As in Platt's method, a little doubt about each label keeps the factor finite on separable rows.
        wanted, factor = scores.sum(axis=0) / (len(y) + n_classes), 0.0
        for _ in range(30):
            weighted = softmax(factor * scores, n_classes)[0] * scores
            mean = weighted.sum(axis=0)
            step = weights @ (wanted - mean) / (weights @ ((weighted * scores).sum(axis=0) - mean**2) + 1e-300)
            factor = min(max(factor + step, factor / 2, 1e-3), 4 * factor + 2)
            if abs(step) < 1e-3 * factor or factor == 1e-3:
                break
        return factor / unit
