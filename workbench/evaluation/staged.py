"""An ensemble's score as each member joins."""

import numpy as np

from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.evaluation.scores import regression_scores
from workbench.evaluation.training import Fitted

MOST_ROWS = 5000


def staged_scores(fitted: Fitted, rows: Ints, measure: str) -> Floats:
    """`measure` is a regression score, log_loss, error, or recall, for which the rows must be of one class."""
    training, problem = fitted.training, fitted.training.problem
    if len(rows) > MOST_ROWS:
        rows = np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False)
    y = training.targets(rows)

    def score(prediction: Prediction) -> float:
        checkpoint()
        values, probabilities, _ = prediction
        if probabilities is None:
            return regression_scores(y, values)[measure]
        if measure == "log_loss":
            likelihoods = probabilities[np.arange(len(y)), y] * (y >= 0)
            return -np.log(np.maximum(likelihoods, np.finfo(float).eps)).mean()
        return np.mean(values == y if measure == "recall" else values != y)

    return np.array([score(stage) for stage in fitted.model.staged(training.preparation.apply(problem.X[rows]))])
