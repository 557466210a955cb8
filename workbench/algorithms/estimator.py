"""The contract of a supervised model."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.core.arrays import Floats, Ints, Mask


class Examples(NamedTuple):
    X: Floats
    """(rows, features), float64."""
    y: Floats | Ints
    """Numbers, or class codes, every one of which occurs."""
    weights: Floats
    n_classes: int
    """Zero for regression."""
    origin: Ints | None = None
    """After resampling or augmenting, the row that each example is a copy or a variant of, or `dealing.SYNTHETIC`."""

    def subset(self, rows: Ints | Mask) -> "Examples":
        origin = None if self.origin is None else self.origin[rows]
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        X = filled(lambda part: self.X[rows[part]], (len(rows), self.X.shape[1]))
        return Examples(X, self.y[rows], self.weights[rows], self.n_classes, origin)


class Prediction(NamedTuple):
    values: Floats | Ints
    probabilities: Floats | None = None
    """(rows, classes)."""
    margins: Floats | None = None
    """For models that have margins: 1 on the margin, less inside it."""


class Model(Protocol):
    """An immutable snapshot of a fit."""

    def predict(self, X: Floats) -> Prediction: ...


def stride(done: int) -> int:
    """How many iterations the next step takes: one at first, then about 2% of those done so far."""
    return max(1, done // 50)


class SteppedEstimator:
    is_watched = True
    """If only the last step is wanted, a solver may reach the same model in fewer."""
    needs_probabilities = True
    """If only the classes are wanted, a model may skip work that cannot change them."""

    @property
    def takes_gaps(self) -> bool:
        return False

    def steps(self, examples: Examples) -> Iterator[Any]:
        """Yield a `Model` after every step. The last is the fitted model."""
        raise NotImplementedError

    def drain(self, examples: Examples) -> Any:
        return deque(self.steps(examples), maxlen=1)[0]
