"""Fitting a model, with its preparation, on some rows of a problem."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.evaluation.augmentation.variants import Variants, variants_of
from workbench.evaluation.balance import balanced
from workbench.evaluation.preparation import Encoding, Preparation
from workbench.evaluation.problem import Problem


class Recipe(NamedTuple):
    encoding: Encoding
    scaling: str
    impute: bool
    balance: str
    threshold: float | None
    seed: int
    estimator: Callable[[Preparation, Examples], SteppedEstimator]
    inputs: Callable[[Problem], Problem] | None = None
    """For a model that reads texts, pictures or sounds in its own way. Applying it twice changes nothing more."""
    augmentation: Augmentation | None = None
    counts_duplicates: bool = False
    """As observations, for its p-values. Other models keep them together in any folds or bags of their own."""

    def posed(self, problem: Problem, rows: Ints) -> tuple[Problem, Variants | None]:
        """The problem as this model sees it when it learns from these rows, and their variants."""
        problem = (self.inputs(problem) if self.inputs else problem).learned_from(rows)
        if self.augmentation is None:
            return problem, None
        variants = variants_of(problem, rows, self.augmentation, self.seed)
        return variants.problem, variants


class Constant(NamedTuple):
    """The model that ignores the features: the baseline, and all that one class can teach."""

    value: float
    shares: Floats | None
    progress: float = 1.0

    @classmethod
    def of(cls, y: Floats | Ints, n_classes: int) -> "Constant":
        if not n_classes:
            return cls(y.mean(), None)
        shares = np.bincount(y, minlength=n_classes) / len(y)
        return cls(int(shares.argmax()), shares)

    def predict(self, X: Floats) -> Prediction:
        return Prediction(
            np.full(len(X), self.value), None if self.shares is None else np.tile(self.shares, (len(X), 1))
        )


class Training:
    """The prepared rows that a model learns from."""

    def __init__(self, problem: Problem, rows: Ints, recipe: Recipe, variants: Variants | None = None) -> None:
        """`variants` are those that `recipe.posed` gave for these rows, if it has been asked already."""
        problem, variants = (variants.problem, variants) if variants else recipe.posed(problem, rows)
        self.problem, self.recipe = problem, recipe
        X, y = variants.examples() if variants else (problem.take(rows), problem.y[rows])
        self.classes = np.flatnonzero(np.bincount(y)) if problem.n_classes else np.empty(0, np.intp)
        """The problem's classes that these rows have; the model's codes index this."""
        if len(self.classes) < problem.n_classes:
            y = np.searchsorted(self.classes, y)
        self.preparation = Preparation(X, problem.features, recipe.encoding, recipe.scaling, recipe.impute)
        origin = np.arange(len(y)) % len(rows) if variants else None
        examples = Examples(
            self.preparation.apply(X, problem.may_have_gaps), y, np.ones(len(y)), len(self.classes), origin
        )
        self.examples = balanced(examples, recipe.balance, self.preparation, recipe.seed)
        self.rows = rows if self.examples.origin is None else np.append(rows, SYNTHETIC)[self.examples.origin]
        """The problem's row behind each example."""
        if problem.origin is not None and not recipe.counts_duplicates:
            self.examples = self.examples._replace(origin=np.append(problem.origin, SYNTHETIC)[self.rows])

    @property
    def can_learn(self) -> bool:
        return self.examples.n_classes != 1 and self.examples.X.shape[1] > 0

    def targets(self, rows: Ints) -> Floats | Ints:
        """As the model knows them: its own codes, with -1 for a class that it never saw."""
        y, classes = self.problem.y[rows], self.classes
        return np.where(np.isin(y, classes), np.searchsorted(classes, y), -1) if self.problem.n_classes else y

    def cut(self, prediction: Prediction) -> Prediction:
        """With two classes and a threshold, the probabilities decide."""
        threshold, positive = self.recipe.threshold, self.problem.positive
        if threshold is None or self.problem.n_classes != 2 or prediction.probabilities is None:
            return prediction
        return prediction._replace(
            values=np.where(prediction.probabilities[:, positive] >= threshold, positive, 1 - positive)
        )

    def steps(self, is_watched: bool = True) -> Iterator["Fitted"]:
        if not self.can_learn:
            yield Fitted(self, Constant.of(self.examples.y, self.examples.n_classes))
            return
        estimator = self.recipe.estimator(self.preparation, self.examples)
        estimator.is_watched = is_watched
        for model in estimator.steps(self.examples):
            yield Fitted(self, model)

    def fit(self) -> "Fitted":
        """The last of the steps."""
        for fitted in self.steps(is_watched=False):  # noqa: B007
            checkpoint()
        return fitted


class Fitted(NamedTuple):
    training: Training
    model: Any

    def predict(self, X: Floats, may_have_gaps: bool = True) -> Prediction:
        """From raw features to the problem's classes."""
        return self.in_problems_terms(self.model.predict(self.training.preparation.apply(X, may_have_gaps)))

    def in_problems_terms(self, prediction: Prediction) -> Prediction:
        problem, classes = self.training.problem, self.training.classes
        values, probabilities, margins = prediction
        if len(classes) < problem.n_classes:
            every_class = np.zeros((len(values), problem.n_classes))
            every_class[:, classes] = probabilities
            values, probabilities = classes[values], every_class
        return self.training.cut(Prediction(values, probabilities, margins))
