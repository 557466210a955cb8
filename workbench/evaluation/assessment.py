"""How one fitted model, and the folds finished so far, score."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Ints, joined
from workbench.core.caching import cached_property
from workbench.evaluation.problem import Problem
from workbench.evaluation.scores import Scores, mean_and_sd, score
from workbench.evaluation.splits import Plan, Split
from workbench.evaluation.training import Constant, Fitted, Recipe, Training


class Trial(NamedTuple):
    rows: Ints
    prediction: Prediction


def trial(fitted: Fitted, rows: Ints) -> Trial:
    problem = fitted.training.problem
    return Trial(rows, fitted.predict(problem.take(rows), problem.may_have_gaps))


def refitted_trial(shared: tuple[Problem, Recipe], split: Split) -> Trial:
    """One fold, as the farm runs it."""
    problem, recipe = shared
    return trial(Training(problem, split.train, recipe).fit(), split.test)


def pooled(trials: Sequence[Trial]) -> Trial:
    rows, predictions = zip(*trials, strict=True)
    return Trial(np.concatenate(rows), joined(predictions))


def can_score_alone(problem: Problem, rows: Ints) -> bool:
    """A fold of one row, or one that lacks a class, leaves most scores undefined."""
    n_classes = problem.n_classes
    return len(rows) > 1 and (not n_classes or np.count_nonzero(np.bincount(problem.y[rows])) == n_classes)


class Assessment:
    """Each part is computed when first asked for."""

    def __init__(self, fitted: Fitted, plan: Plan, folds: Sequence[Trial]) -> None:
        self.fitted, self.plan, self.folds = fitted, plan, folds
        self.problem: Problem = fitted.training.problem
        self.is_held_out = len(plan.test) > 0 or len(folds) > 0
        self._averages_folds = len(folds) > 0 and all(can_score_alone(self.problem, fold.rows) for fold in folds)

    @cached_property
    def on_training(self) -> Trial:
        """The examples are prepared already, and a model may even know its prediction for them."""
        training, model = self.fitted
        if training.rows is not self.plan.train:
            return trial(self.fitted, self.plan.train)
        prediction = getattr(model, "on_examples", None) or model.predict(training.examples.X)
        return Trial(self.plan.train, self.fitted.in_problems_terms(prediction))

    @cached_property
    def main(self) -> Trial:
        """The held-out rows, of all folds together; or the training rows, if none are held out."""
        if not self.folds:
            return trial(self.fitted, self.plan.test) if self.is_held_out else self.on_training
        return pooled(self.folds)

    @cached_property
    def train_scores(self) -> Scores:
        return score(self.problem, *self.on_training)

    @cached_property
    def fold_scores(self) -> list[Scores]:
        return [score(self.problem, *fold) for fold in self.folds] if self._averages_folds else []

    @cached_property
    def main_scores(self) -> Scores:
        """The mean over folds. If a fold has one row, or lacks a class, the folds are pooled instead."""
        return over_folds(self.fold_scores, 0) if self._averages_folds else score(self.problem, *self.main)

    @cached_property
    def main_spread(self) -> Scores:
        return over_folds(self.fold_scores, 1) if self._averages_folds else dict.fromkeys(self.main_scores, nan)

    @cached_property
    def baseline_scores(self) -> Scores:
        trials = self.folds if self._averages_folds else [self.main]
        constant = Constant.of(self.problem.y[self.plan.train], self.problem.n_classes)
        return over_folds([score(self.problem, one.rows, constant.predict(one.rows)) for one in trials], 0)

    @cached_property
    def by_part(self) -> dict[str, Scores]:
        parts = {"train": self.train_scores}
        if len(self.plan.validation):
            parts["validation"] = score(self.problem, *trial(self.fitted, self.plan.validation))
        if self.is_held_out:
            parts["test"] = self.main_scores
        return parts

    def table(self) -> pd.DataFrame:
        spread = {"test_sd": self.main_spread} if self._averages_folds else {}
        parts = self.by_part | spread | {"baseline": self.baseline_scores}
        return pd.DataFrame(
            {"score": list(self.train_scores)} | {part: list(scores.values()) for part, scores in parts.items()}
        )


def over_folds(scores: list[Scores], statistic: int) -> Scores:
    """The mean (0) or the standard deviation (1) of each score."""
    return {name: mean_and_sd([fold[name] for fold in scores])[statistic] for name in scores[0]}
