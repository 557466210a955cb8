"""How one fitted model, and the folds finished so far, score."""

from collections.abc import Sequence
from functools import cached_property
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import take_rows
from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Ints
from workbench.evaluation.problem import Problem
from workbench.evaluation.scores import Scores, mean_and_sd, score
from workbench.evaluation.splits import Plan, Split
from workbench.evaluation.training import Constant, Fitted


class Trial(NamedTuple):
    """Predictions for some rows, beside those of a model that ignores the features."""

    rows: Ints
    prediction: Prediction
    baseline: Prediction


def trial(fitted: Fitted, split: Split) -> Trial:
    problem = fitted.training.problem
    X = take_rows(problem.X, split.test)
    return Trial(split.test, fitted.predict(X), Constant.of(problem.y[split.train], problem.n_classes).predict(X))


class Assessment:
    """Each part is computed when first asked for."""

    def __init__(self, fitted: Fitted, plan: Plan, folds: Sequence[Trial]) -> None:
        self.fitted, self.plan, self.folds = fitted, plan, folds
        self.problem: Problem = fitted.training.problem
        self.is_held_out = len(plan.test) > 0 or len(folds) > 0
        self._averages_folds = len(folds) > 0 and max(len(fold.rows) for fold in folds) > 1

    @cached_property
    def on_training(self) -> Trial:
        return trial(self.fitted, Split(self.plan.train, self.plan.train))

    @cached_property
    def main(self) -> Trial:
        """The held-out rows, of all folds together; or the training rows, if none are held out."""
        if not self.folds:
            return trial(self.fitted, Split(self.plan.train, self.plan.test)) if self.is_held_out else self.on_training
        rows, predictions, baselines = zip(*self.folds, strict=True)
        return Trial(np.concatenate(rows), _joined(predictions), _joined(baselines))

    @cached_property
    def train_scores(self) -> Scores:
        return score(self.problem, *self.on_training[:2])

    @cached_property
    def fold_scores(self) -> list[Scores]:
        return [score(self.problem, *fold[:2]) for fold in self.folds] if self._averages_folds else []

    @cached_property
    def main_scores(self) -> Scores:
        """The mean over folds, except that folds of one row are pooled."""
        return _over_folds(self.fold_scores, 0) if self._averages_folds else score(self.problem, *self.main[:2])

    @cached_property
    def main_spread(self) -> Scores:
        return _over_folds(self.fold_scores, 1) if self._averages_folds else dict.fromkeys(self.main_scores, nan)

    @cached_property
    def baseline_scores(self) -> Scores:
        trials = self.folds if self._averages_folds else [self.main]
        return _over_folds([score(self.problem, one.rows, one.baseline) for one in trials], 0)

    @cached_property
    def by_part(self) -> dict[str, Scores]:
        parts = {"train": self.train_scores}
        if len(self.plan.validation):
            parts["validation"] = score(
                self.problem, *trial(self.fitted, Split(self.plan.train, self.plan.validation))[:2]
            )
        if self.is_held_out:
            parts["test"] = self.main_scores
        return parts

    def table(self) -> pd.DataFrame:
        spread = {"test_sd": self.main_spread} if self._averages_folds else {}
        parts = self.by_part | spread | {"baseline": self.baseline_scores}
        return pd.DataFrame(
            {"score": list(self.train_scores)} | {part: list(scores.values()) for part, scores in parts.items()}
        )


def _over_folds(scores: list[Scores], statistic: int) -> Scores:
    return {name: mean_and_sd([fold[name] for fold in scores])[statistic] for name in scores[0]}


def _joined(predictions: Sequence[Prediction]) -> Prediction:
    values, probabilities, _ = zip(*predictions, strict=True)
    return Prediction(np.concatenate(values), None if probabilities[0] is None else np.concatenate(probabilities))
