"""Several models on the same folds: what each scored, and which differences are more than chance."""

from collections.abc import Sequence
from math import nan
from statistics import median
from time import perf_counter
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit

from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.evaluation.assessment import Trial, can_score_alone, over_folds, pooled, trial
from workbench.evaluation.problem import Problem
from workbench.evaluation.scores import Scores, score
from workbench.evaluation.splits import Split
from workbench.evaluation.training import Fitted, Recipe, Training

BY_ROW = ("accuracy", "log_loss", "mse", "mae")
"""The scores that are a mean over rows."""


class Outcome(NamedTuple):
    """One model on one fold."""

    trial: Trial
    scores: Scores | None
    n_train: int
    seconds: float

    @classmethod
    def of(cls, problem: Problem, tried: Trial, n_train: int, seconds: float) -> "Outcome":
        return cls(tried, score(problem, *tried) if can_score_alone(problem, tried.rows) else None, n_train, seconds)


def fit_and_score(shared: tuple[Problem, Sequence[Recipe]], task: tuple[int, Split]) -> tuple[Fitted, Outcome | None]:
    """The task is a recipe's place and its rows, of which none need be held out."""
    (problem, recipes), (place, (train, test)), started = shared, task, perf_counter()
    fitted = Training(problem, train, recipes[place]).fit()
    return fitted, Outcome.of(problem, trial(fitted, test), len(train), perf_counter() - started) if len(test) else None


def score_fold(shared: tuple[Problem, Sequence[Recipe]], task: tuple[int, Split]) -> tuple[None, Outcome | None]:
    """Without the model, which is too large to keep or to send."""
    return None, fit_and_score(shared, task)[1]


class Standing:
    """How one model did on some folds."""

    def __init__(self, problem: Problem, outcomes: Sequence[Outcome]) -> None:
        self.problem, self.outcomes = problem, outcomes
        alone = [one.scores for one in outcomes if one.scores]
        self.fold_scores = alone if len(alone) == len(outcomes) else []
        self.scores = over_folds(alone, 0) if self.fold_scores else score(problem, *self.pooled)
        self.spread = over_folds(alone, 1) if self.fold_scores else dict.fromkeys(self.scores, nan)
        self.seconds = median(one.seconds for one in outcomes)
        """The first fold may also have had to load or compile code."""

    @cached_property
    def pooled(self) -> Trial:
        return pooled([one.trial for one in self.outcomes])

    def testable(self, name: str) -> str:
        """That score, or where only single rows can be paired, one that a single row has."""
        if name in BY_ROW or (len(self.fold_scores) > 1 and np.isfinite([one[name] for one in self.fold_scores]).all()):
            return name
        return "accuracy" if self.problem.n_classes else "mse"

    def paired_values(self, name: str) -> Floats:
        """A testable score on each fold, or on each row of a lone fold."""
        if len(self.fold_scores) > 1:
            return np.array([one[name] for one in self.fold_scores])
        by_row = _by_row(self.problem, self.pooled, name)
        if len(self.outcomes) == 1:
            return by_row
        sizes = np.array([len(one.trial.rows) for one in self.outcomes])
        return np.add.reduceat(by_row, np.cumsum(sizes) - sizes) / sizes

    @property
    def overlap(self) -> float:
        """Held-out rows per training row. With one fold there is one fit, and no overlap to correct for."""
        if len(self.outcomes) == 1:
            return 0
        return sum(len(one.trial.rows) for one in self.outcomes) / sum(one.n_train for one in self.outcomes)


class Difference(NamedTuple):
    difference: float
    ci_low: float = nan
    ci_high: float = nan
    t: float = nan
    df: float = nan
    p: float = nan


def corrected_t_test(differences: Floats, overlap: float) -> Difference:
    """Nadeau and Bengio's: folds share training rows, so their mean varies by σ²(1/n + overlap), not σ²/n."""
    n, mean = len(differences), float(differences.mean())
    if n < 2:
        return Difference(mean)
    if (sd := float(differences.std(ddof=1))) <= 1e-9 * abs(mean):
        return Difference(mean, p=nan if mean else 1)
    error = sd * (1 / n + overlap) ** 0.5
    reach, t = error * stdtrit(n - 1, 0.975), mean / error
    return Difference(mean, mean - reach, mean + reach, t, n - 1, 2 * stdtr(n - 1, -abs(t)))


def mcnemar_test(differences: Floats) -> Difference:
    """Exact, on the rows that only one of two models gets right."""
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    return Difference(float(differences.mean()), p=min(1, 2 * bdtr(min(wins, losses), wins + losses, 0.5)))


def _by_row(problem: Problem, tried: Trial, name: str) -> Floats:
    actual, (predicted, probabilities, _) = problem.y[tried.rows], tried.prediction
    if probabilities is None:
        return np.abs(actual - predicted) ** (2 if name == "mse" else 1)
    if name == "accuracy":
        return (actual == predicted).astype(float)
    return -np.log(np.maximum(probabilities[np.arange(len(actual)), actual], np.finfo(float).eps))
