"""A race's weights three ways: as the solver has them, as the contours show them, and in the data's own units."""

import numpy as np
import pandas as pd

from workbench.algorithms.basis import unscaled
from workbench.algorithms.descent.estimators import Race
from workbench.core.arrays import Floats
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.problem import Problem
from workbench.evaluation.training import Fitted


class Weights:
    def __init__(self, fitted: Fitted) -> None:
        training, problem = fitted.training, fitted.training.problem
        self.race: Race = fitted.model
        self.preparation = training.preparation
        self.terms = ["intercept", *self.preparation.names]
        self.classes = [problem.labels[code] for code in training.classes] if self.race.bowl.n_classes > 2 else []
        """The class of each output, if there are several."""
        self.sign = sign(problem)

    def shown(self, theta: Floats) -> Floats:
        """Per unit of the prepared features, as the optimiser meets them, so that a valley keeps its shape."""
        return self.sign * self.race.weights(theta)

    def in_units(self, shown: Floats) -> Floats:
        return np.array([unscaled(row[0], row[1:], *self.preparation.units) for row in shown])

    def as_start(self, shown: Floats, slack: float) -> list[float]:
        """The `start` setting for these weights, in the fewest digits that move none by more than `slack`."""
        for digits in range(3, 18):
            start = [float(f"{value:.{digits}g}") for value in self.in_units(shown).ravel()]
            if np.abs(prepared(start, self.preparation, self.race.bowl.n_classes) - shown).max() <= slack:
                break
        return start

    def coefficients(self) -> pd.DataFrame:
        """Several classes are each set against the first, as in logistic regression."""
        estimates = self.in_units(self.shown(self.race.leader.point.theta))
        if not self.classes:
            return pd.DataFrame({"term": self.terms, "estimate": estimates[0]})
        return pd.DataFrame(
            {
                "class": np.repeat(self.classes[1:], len(self.terms)),
                "term": self.terms * len(self.classes[1:]),
                "estimate": (estimates[1:] - estimates[0]).ravel(),
            }
        )


def sign(problem: Problem) -> int:
    return -1 if problem.n_classes == 2 and problem.positive == 0 else 1


def prepared(coefficients: list[float], preparation: Preparation, n_classes: int) -> Floats | None:
    """The reverse of `in_units`. None if there is not one number for each weight."""
    centre, scale = preparation.units
    if len(coefficients) != (n_classes if n_classes > 2 else 1) * (len(centre) + 1):
        return None
    rows = np.reshape(coefficients, (-1, len(centre) + 1))
    return np.column_stack([rows[:, 0] + rows[:, 1:] @ centre, rows[:, 1:] * scale])
