"""Fitting any estimator as a member, and pooling members' answers."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks
from workbench.algorithms.dealing import SYNTHETIC, deal
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints, joined
from workbench.core.cancel import checkpoint


class Member(NamedTuple):
    """A model that answers in the ensemble's classes, though its own rows may have lacked some."""

    model: Any
    """None if its rows were all of one class."""
    classes: Ints
    n_classes: int

    def predict(self, X: Floats) -> Prediction:
        checkpoint()
        if len(self.classes) == self.n_classes and self.model is not None:
            return self.model.predict(X)
        values, probabilities = (np.zeros(len(X), np.intp), 1) if self.model is None else self.model.predict(X)[:2]
        every_class = np.zeros((len(X), self.n_classes))
        every_class[:, self.classes] = probabilities
        return Prediction(self.classes[values], every_class)

    def answer(self, X: Floats, is_soft: bool = True) -> Floats:
        """(rows, classes): its probabilities, or else its vote. For regression, one column of values."""
        values, probabilities, _ = self.predict(X)
        if probabilities is None:
            return values[:, None]
        return probabilities if is_soft else np.eye(self.n_classes)[values]


def trained(estimator: SteppedEstimator, examples: Examples) -> Member:
    n_classes = examples.n_classes
    classes = np.flatnonzero(np.bincount(examples.y)) if n_classes else np.empty(0, np.intp)
    if len(classes) < n_classes:
        examples = examples._replace(y=np.searchsorted(classes, examples.y), n_classes=len(classes))
    model = None
    for model in estimator.steps(examples) if len(classes) != 1 else ():  # noqa: B007
        checkpoint()
    return Member(model, classes, n_classes)


def decided(answer: Floats, n_classes: int) -> Prediction:
    """The first class wins a tie."""
    return Prediction(answer.argmax(axis=1), answer) if n_classes else Prediction(answer[:, 0])


def loss(answer: Floats, y: Floats | Ints, n_classes: int, weights: Floats | None = None) -> float:
    """The error rate, or the mean squared error."""
    values = decided(answer, n_classes).values
    return float(np.average(values != y if n_classes else np.square(values - y), weights=weights))


class Committee(NamedTuple):
    members: Sequence[Member]
    weights: Floats
    is_soft: bool = True
    losses: Sequence[float] = ()
    """On rows that were left out: of the committee as each member joined a bag, or of each member of a vote."""
    progress: float = 1.0

    def predict(self, X: Floats) -> Prediction:
        def pooled(rows: slice) -> Prediction:
            total: Any = 0
            for member, weight in zip(self.members, self.weights, strict=True):
                total += weight * member.answer(X[rows], self.is_soft)
            return decided(total / self.weights.sum(), self.members[0].n_classes)

        return joined(each(pooled, row_blocks(*X.shape) or [slice(0)]))

    def staged(self, X: Floats) -> Iterator[Prediction]:
        """As each of its equal members joins."""
        total: Any = 0
        for number, member in enumerate(self.members, 1):
            total += member.answer(X, self.is_soft)
            yield decided(total / number, member.n_classes)


class Folds:
    """For asking members about rows that they have not seen. Copies of a row share a fold."""

    def __init__(self, examples: Examples, n_folds: int, seed: int | None) -> None:
        checkpoint()
        self.examples = examples
        self.hands = deal(examples.y, n_folds, np.random.default_rng(seed or 0), examples.origin)
        is_real = self.hands != SYNTHETIC
        weights, y = examples.weights[is_real], examples.y[is_real]
        if not is_real.all():  # the real rows stand in for the synthetic ones, so that the classes stay balanced
            weights = weights * (np.bincount(examples.y, examples.weights) / np.bincount(y, weights))[y]
        self.judged = examples.subset(is_real)._replace(weights=weights)
        """The examples that are held out in turn."""

    def fit(self, estimator: SteppedEstimator) -> tuple[Member, Floats]:
        """The member fitted on every example, and its out-of-fold answers for those that are judged."""
        examples = self.examples
        answers = np.empty((len(examples.y), max(examples.n_classes, 1)))

        def without(hand: int | None) -> Member | None:
            if hand is None:
                return trained(estimator, examples)
            is_held = self.hands == hand
            rest = examples if is_held.all() else examples.subset(~is_held)
            answers[is_held] = trained(estimator, rest).answer(examples.X[is_held])
            return None

        member = each(without, [None, *range(self.hands.max() + 1)])[0]
        assert member is not None
        return member, answers[self.hands != SYNTHETIC]


class OfEstimators(SteppedEstimator):
    def parts(self) -> Sequence[SteppedEstimator]:
        raise NotImplementedError

    @property
    def takes_gaps(self) -> bool:
        return all(part.takes_gaps for part in self.parts())
