"""Scores, defined as scikit-learn defines them. Its functions cost a millisecond each, and a redraw needs dozens."""

from math import hypot, nan

import numpy as np

from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint
from workbench.evaluation.problem import Problem

CLASSIFICATION = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "auc", "log_loss")
REGRESSION = ("r2", "rmse", "mae", "mse")
LOWER_IS_BETTER = ("log_loss", "mse", "rmse", "mae")

Scores = dict[str, float]
"""NaN where the rows leave a score undefined."""


def score(problem: Problem, rows: Ints, prediction: Prediction) -> Scores:
    if prediction.probabilities is None:
        return regression_scores(problem.y[rows], prediction.values)
    return classification_scores(problem.y[rows], prediction.values, prediction.probabilities, problem.positive)


def regression_scores(actual: Floats, predicted: Floats) -> Scores:
    errors, variance = actual - predicted, float(actual.var())
    mse = float(errors @ errors / len(errors))
    return {
        "r2": 1 - mse / variance if variance else nan,
        "rmse": mse**0.5,
        "mae": float(np.abs(errors).mean()),
        "mse": mse,
    }


def classification_scores(actual: Ints, predicted: Ints, probabilities: Floats, positive: int) -> Scores:
    """With two classes, precision, recall, F1 and AUC are the positive class's; with more, the mean over classes."""
    n_classes = probabilities.shape[1]
    counts = confusion(actual, predicted, n_classes)
    sizes, (precision, recall, f1) = counts.sum(axis=1), per_class(counts)
    scored = [positive] if n_classes == 2 else np.flatnonzero(sizes + counts.sum(axis=0)).tolist()
    areas = [auc(actual == code, probabilities[:, code]) for code in scored if 0 < sizes[code] < len(actual)]
    likelihoods = np.maximum(probabilities[np.arange(len(actual)), actual], np.finfo(float).eps)
    return {
        "accuracy": float(counts.trace() / len(actual)),
        "balanced_accuracy": float(recall.sum() / np.count_nonzero(sizes)),
        "precision": float(precision[scored].sum() / len(scored)),
        "recall": float(recall[scored].sum() / len(scored)),
        "f1": float(f1[scored].sum() / len(scored)),
        "auc": sum(areas) / len(areas) if areas else nan,
        "log_loss": abs(float(np.log(likelihoods).sum() / len(actual))),
    }


def confusion(actual: Ints, predicted: Ints, n_classes: int) -> Ints:
    return np.bincount(actual * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, n_classes)


def per_class(counts: Ints) -> tuple[Floats, Floats, Floats]:
    """Precision, recall and F1; zero where there is nothing to divide by."""
    hits, sizes, calls = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    return hits / np.maximum(calls, 1), hits / np.maximum(sizes, 1), 2 * hits / np.maximum(sizes + calls, 1)


def auc(is_positive: Mask, scores: Floats) -> float:
    """The chance that a positive row outscores a negative one, with ties counting half."""
    checkpoint()
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.sum() / (2 * len(positives) * len(negatives)))


def mean_and_sd(values: list[float]) -> tuple[float, float]:
    """Over the folds in which the score is defined."""
    defined = [value for value in values if value == value]
    mean = sum(defined) / len(defined) if defined else nan
    return mean, hypot(*(value - mean for value in defined)) / (len(defined) - 1) ** 0.5 if len(defined) > 1 else nan
