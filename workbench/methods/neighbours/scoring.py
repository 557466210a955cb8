"""Scoring a row takes a search through all the training rows, so a large table is scored on samples."""

from math import inf

import numpy as np

from workbench.algorithms.neighbours.nearest import Metric
from workbench.algorithms.neighbours.search import suits_a_tree
from workbench.core.arrays import Ints
from workbench.core.caching import cached_property
from workbench.evaluation.assessment import Assessment, Trial, trial
from workbench.evaluation.problem import Problem
from workbench.evaluation.splits import Plan

TRAINING_ROWS_SCORED = 5000
MOST_WORK = 4e11
"""Held-out rows × training rows × columns: a few seconds' worth."""


def sample(rows: Ints, most: int, seed: int) -> Ints:
    return rows if len(rows) <= most else np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def affordable_rows(problem: Problem, plan: Plan, metric: Metric) -> int:
    """How many held-out rows to score, over all folds. A kd-tree can do them all."""
    width = sum(len(feature.levels) or 1 for feature in problem.features)
    if suits_a_tree(len(plan.train), width + metric.is_cosine, metric.p):
        return len(problem.y) * max(plan.n_folds, 1)
    cost = len(plan.train) * (width + 8) * {2: 1, 1: 2, inf: 2}.get(metric.p, 10)
    return max(int(MOST_WORK / cost), TRAINING_ROWS_SCORED)


def thinned(plan: Plan, most: int, seed: int) -> Plan:
    """With at most this many rows in each held-out part."""
    return plan._replace(
        test=sample(plan.test, most, seed),
        validation=sample(plan.validation, most, seed),
        folds=lambda: (split._replace(test=sample(split.test, most, seed)) for split in plan.folds()),
    )


class SampledAssessment(Assessment):
    @cached_property
    def on_training(self) -> Trial:
        return trial(self.fitted, sample(self.plan.train, TRAINING_ROWS_SCORED, self.fitted.training.recipe.seed))
