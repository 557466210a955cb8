"""Learning curves: scores by the number of training rows."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.core.arrays import Ints
from workbench.core.cancel import checkpoint
from workbench.evaluation.problem import Problem
from workbench.evaluation.scores import LOWER_IS_BETTER, mean_and_sd, score
from workbench.evaluation.splits import Split
from workbench.evaluation.training import Constant, Recipe, Training

MOST_ROWS_SCORED = 20_000


class Measurement(NamedTuple):
    size: int
    train: float
    test: float
    baseline: float


class Diagnosis(Enum):
    HIGH_BIAS = "high-bias"
    HIGH_VARIANCE = "high-variance"
    FINE = "fine"


def training_sizes(problem: Problem, most: int, count: int) -> list[int]:
    """Evenly spaced in their square roots, which is closer together where the curve bends."""
    least = min(most, max(2 * problem.n_classes, 5, most // 25))
    return np.unique(np.round(np.linspace(most**0.5, least**0.5, count) ** 2)).astype(int).tolist()


def learning_steps(
    problem: Problem, recipe: Recipe, splits: Sequence[Split], sizes: list[int], name: str
) -> Iterator[Measurement | None]:
    """A measurement per size and fold, and None for every step of the fits in between."""
    random = np.random.default_rng(recipe.seed)
    orders = [_evenly_shuffled(problem, split.train, random) for split in splits]
    for size in sizes:
        for order, (_, test) in zip(orders, splits, strict=True):
            for fitted in Training(problem, np.sort(order[:size]), recipe).steps():  # noqa: B007
                yield None
            seen, constant = (
                order[: min(size, MOST_ROWS_SCORED)],
                Constant.of(problem.y[order[:size]], problem.n_classes),
            )
            trials = (fitted, seen), (fitted, test), (constant, test)
            yield Measurement(
                size, *(score(problem, rows, model.predict(problem.X[rows]))[name] for model, rows in trials)
            )


def summary(measurements: Sequence[Measurement]) -> pd.DataFrame:
    rows = []
    for size in sorted({one.size for one in measurements}):
        _, train, test, baseline = map(list, zip(*(one for one in measurements if one.size == size), strict=True))
        rows.append((size, *mean_and_sd(train), *mean_and_sd(test), mean_and_sd(baseline)[0]))
    return pd.DataFrame(rows, columns=["size", "train", "train_sd", "test", "test_sd", "baseline"])


def diagnose(train: float, test: float, baseline: float, name: str, target: float | None) -> Diagnosis:
    """Bias is how far training falls short of the target, and variance how far held-out falls short of training.
    With no target, the aim is to remove 80% of the baseline's error. The larger of the two is named."""
    errors = [value if name in LOWER_IS_BETTER else 1 - value for value in (train, test, baseline, target or 0)]
    train, test, baseline, aim = errors
    aim = 0.2 * baseline if target is None else aim
    if test <= aim:
        return Diagnosis.FINE
    return Diagnosis.HIGH_BIAS if train - aim > test - train else Diagnosis.HIGH_VARIANCE


def _evenly_shuffled(problem: Problem, rows: Ints, random: np.random.Generator) -> Ints:
    """A random order in which every prefix has the classes in proportion."""
    checkpoint()
    rows = random.permutation(rows)
    if not problem.n_classes:
        return rows
    place, y = np.zeros(len(rows)), problem.y[rows]
    for code in range(problem.n_classes):
        checkpoint()
        members = np.flatnonzero(y == code)
        place[members] = np.arange(len(members)) / max(len(members), 1) + code * 1e-13  # no ties, so any sort will do
    return rows[np.argsort(place)]
