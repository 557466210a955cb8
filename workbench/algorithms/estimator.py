"""The contract of a supervised model, and scikit-learn's interface on top of it."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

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
    """After resampling, the row that each example is a copy of, or `dealing.SYNTHETIC`."""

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


class SteppedEstimator(BaseEstimator):
    model_: Any
    is_watched = True
    """If only the last step is wanted, a solver may reach the same model in fewer."""
    needs_probabilities = True
    """If only the classes are wanted, a model may skip work that cannot change them."""

    def steps(self, examples: Examples) -> Iterator[Any]:
        """Yield a `Model` after every step. The last is the fitted model."""
        raise NotImplementedError

    def drain(self, examples: Examples) -> Any:
        return deque(self.steps(examples), maxlen=1)[0]

    def _fit(self, X: Floats, y: Floats, sample_weight: Any, n_classes: int) -> Self:
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        used = weights > 0
        if not used.any() or (n_classes and len(np.unique(y[used])) < max(n_classes, 2)):
            raise ValueError("Fitting needs more than one class, and a sample weight above zero in each class.")
        self.model_ = self.drain(Examples(X, y, weights, n_classes).subset(used))
        if hasattr(self.model_, "iterations"):
            self.n_iter_ = max(self.model_.iterations, 1)
        return self

    def _validated(self, X: Any, y: Any = "no_validation", **checks: bool) -> Any:
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        return validate_data(self, X, y, dtype=np.float64, order="C", ensure_all_finite=finite, **checks)

    def _predicted(self, X: Any) -> Prediction:
        check_is_fitted(self)
        return self.model_.predict(self._validated(X, reset=False))


class SteppedClassifier(ClassifierMixin, SteppedEstimator):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._validated(X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._fit(X, codes, sample_weight, len(self.classes_))

    def predict(self, X: Any) -> Any:
        codes = self._predicted(X).values
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> Any:
        return self._predicted(X).probabilities


class SteppedRegressor(RegressorMixin, SteppedEstimator):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._validated(X, y, y_numeric=True)
        return self._fit(X, y.astype(np.float64), sample_weight, 0)

    def predict(self, X: Any) -> Floats:
        return self._predicted(X).values
