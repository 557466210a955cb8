"""A supervised problem: the usable rows of a table, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.evaluation.features import Feature


@dataclass(frozen=True, eq=False)
class Problem:
    features: list[Feature]
    X: Floats
    target: str
    y: Floats | Ints
    classes: list[Any]
    """The target's own values, which `y` indexes; empty for regression."""
    positive: int
    positions: Ints
    """Where each row stands in the table."""

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @cached_property
    def has_gaps(self) -> Mask:
        """By feature."""
        return np.isnan(self.X.sum(axis=0))

    @cached_property
    def labels(self) -> list[str]:
        return [str(value) for value in self.classes]
