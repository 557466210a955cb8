"""Learning curves: scores by the number of training rows, and what they say of a model."""

from collections.abc import Sequence
from enum import Enum

import numpy as np
import pandas as pd

from workbench.evaluation.scores import LOWER_IS_BETTER
from workbench.evaluation.splits import Split
from workbench.evaluation.sweep import Bench, Point, Variant

CURVE_COLUMNS = ["train", "train_sd", "test", "test_sd", "baseline"]
WORTHWHILE_GAIN = 0.05
"""As a share of the held-out error."""


class Diagnosis(Enum):
    HIGH_BIAS = "high-bias"
    HIGH_VARIANCE = "high-variance"
    FINE = "fine"


def long_enough(splits: Sequence[Split]) -> list[Split]:
    """Every fold must reach the largest size, so the early folds of a time series would cut the curve short."""
    longest = max(len(split.train) for split in splits)
    return [split for split in splits if 2 * len(split.train) > longest]


def training_sizes(bench: Bench, count: int) -> list[Variant]:
    """Evenly spaced in their square roots, which is closer together where the curve bends."""
    most = min(len(split.train) for split in bench.splits)
    least = min(most, max(2 * bench.problem.n_classes, 5, most // 25))
    return [Variant(0, int(size)) for size in np.unique(np.round(np.linspace(most**0.5, least**0.5, count) ** 2))]


def curve_table(points: Sequence[Point], name: str, positions: Sequence[object]) -> pd.DataFrame:
    scores = {column: [getattr(point, column) for point in points] for column in CURVE_COLUMNS}
    return pd.DataFrame({name: positions} | scores)


def error(value: float, name: str) -> float:
    return value if name in LOWER_IS_BETTER else 1 - value


def diagnose(point: Point, name: str, target: float | None) -> Diagnosis | None:
    """Bias is how far training falls short of the target, and variance how far held-out falls short of training.
    With no target, the aim is to remove 80% of the baseline's error. The larger of the two is named."""
    train, test, baseline = (error(value, name) for value in (point.train, point.test, point.baseline))
    aim = 0.2 * baseline if target is None else error(target, name)
    if not np.isfinite([train, test, aim]).all():
        return None
    if test <= aim:
        return Diagnosis.FINE
    return Diagnosis.HIGH_BIAS if train - aim > test - train else Diagnosis.HIGH_VARIANCE


def is_clearly_worse(other: float, point: Point, name: str, standard_errors: float) -> bool:
    """Whether another held-out score falls short of this point's by enough to matter, and by more than chance."""
    own, chance = error(point.test, name), standard_errors * point.test_sd / point.n_folds**0.5
    return bool(error(other, name) - own > np.fmax(WORTHWHILE_GAIN * own, chance))


def is_improving(points: Sequence[Point], name: str) -> bool:
    """Over the last doubling of the training rows."""
    sizes, scores = zip(*((point.variant.n_train or 0, point.test) for point in points), strict=True)
    return is_clearly_worse(float(np.interp(sizes[-1] / 2, sizes, scores)), points[-1], name, standard_errors=2)
