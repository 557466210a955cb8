"""Gradient boosting (Friedman, 2001)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from workbench.algorithms.dealing import deal
from workbench.algorithms.ensembles.trees import TreeEnsemble, as_shares, cart, gains_by_feature
from workbench.algorithms.estimator import Examples, Prediction, SteppedClassifier, SteppedRegressor
from workbench.algorithms.tree.grower import Grower
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints


class Additive(NamedTuple):
    """The sequences are shared between snapshots, and may hold more than `n_rounds` items."""

    start: Floats
    """The scores before any round: one number, one log-odds of class 1, or a score for each of three or more classes."""
    n_classes: int
    trees: Sequence[Sequence[Tree]]
    """For each round, a regression tree per score. It predicts what the round adds, after shrinkage."""
    train_losses: Sequence[float]
    """After each round: the mean squared error, absolute error, Huber loss or log loss."""
    validation_losses: Sequence[float]
    """Empty without early stopping."""
    importances: Floats
    n_rounds: int
    progress: float
    stopped_early: bool = False
    """If so, this is the last snapshot, and it has gone back to the round of least validation loss."""
    n_bytes: int = 0
    """What this snapshot holds that the finished model does not."""

    def scores(self, X: Floats, n_rounds: int | None = None) -> Floats:
        """(rows, scores), after so many rounds, by default all."""
        rounds = self.trees[: self.n_rounds if n_rounds is None else n_rounds]
        return sum((_added(trees, X) for trees in rounds), np.tile(self.start, (len(X), 1)))

    def predict(self, X: Floats) -> Prediction:
        return _prediction(self.scores(X), self.n_classes)

    def staged(self, X: Floats) -> Iterator[Prediction]:
        """The prediction after each round."""
        scores = self.scores(X, 0)
        for trees in self.trees[: self.n_rounds]:
            scores = scores + _added(trees, X)
            yield _prediction(scores, self.n_classes)

    def residuals(self, X: Floats, y: Floats | Ints, n_rounds: int | None = None) -> Floats:
        """(rows, scores): y less its prediction after so many rounds; for a class, 0 or 1 less its probability."""
        return _residuals(self.scores(X, n_rounds), y, self.n_classes)


def _added(trees: Sequence[Tree], X: Floats) -> Floats:
    return np.column_stack([tree.predict(X).values for tree in trees])


def _prediction(scores: Floats, n_classes: int) -> Prediction:
    if not n_classes:
        return Prediction(scores[:, 0])
    shares = softmax(np.column_stack([0 * scores, scores]) if n_classes == 2 else scores, axis=1)
    return Prediction(shares.argmax(axis=1), shares)


def _residuals(scores: Floats, y: Floats | Ints, n_classes: int) -> Floats:
    if not n_classes:
        return y[:, None] - scores
    return (np.eye(n_classes)[y] - _prediction(scores, n_classes).probabilities)[:, -scores.shape[1] :]


@dataclass(eq=False, repr=False)
class GradientBoosting(TreeEnsemble):
    loss: str = "squared"
    """For numbers: "squared", "absolute" or "huber". Classes always have the log loss."""
    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = None
    max_leaf_nodes: int | None = 31
    min_samples_leaf: int = 20
    l2: float = 0.0
    subsample: float = 1.0
    early_stopping: bool = False
    validation_fraction: float = 0.1
    patience: int = 10
    """Early stopping waits this many rounds for a lower validation loss."""
    categorical_features: Sequence[int] = ()
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[Additive]:
        X, y, weights, n_classes, origin = examples
        random, columns, judges = np.random.default_rng(self.random_state or 0), self.columns(X), np.zeros(len(y), bool)
        if self.early_stopping:
            judges = deal(y, max(2, round(1 / self.validation_fraction)), random, origin) == 1
        limits = {name: getattr(self, name) for name in ("max_depth", "max_leaf_nodes", "min_samples_leaf")}
        rules = cart(examples, **limits)
        start = np.log(np.bincount(y, weights)) if n_classes else np.array([np.average(y, weights=weights)])
        start = start[1:] - start[0] if n_classes == 2 else start
        scores, gains = np.tile(start, (len(y), 1)), np.zeros(X.shape[1])
        rounds, train, validation = [], [], []
        for number in range(1, self.n_estimators + 1):
            bag, trees = ~judges & (random.random(len(y)) < self.subsample), []
            part = columns._replace(codes=np.ascontiguousarray(columns.codes[:, bag]))
            for residuals in _residuals(scores, y, n_classes).T:
                bend = np.maximum(abs(residuals) * (1 - abs(residuals)), 1e-6) if n_classes else 1
                *_, tree = Grower(part, Examples(X, residuals / bend, weights * bend, 0).subset(bag), rules).steps()
                trees.append(
                    tree._replace(
                        totals=tree.totals * self.learning_rate, offset=(tree.offset or 0) * self.learning_rate
                    )
                )
                gains = gains + gains_by_feature(tree, len(gains))
            rounds.append(trees)
            scores += _added(trees, X)
            values, shares, _ = _prediction(scores, n_classes)
            losses = (y - values) ** 2 if shares is None else -np.log(shares[np.arange(len(y)), y] + 1e-300)
            train.append(float(np.average(losses[~judges], weights=weights[~judges])))
            model = Additive(
                start, n_classes, rounds, train, validation, as_shares(gains), number, number / self.n_estimators
            )
            if judges.any():
                validation.append(float(np.average(losses[judges], weights=weights[judges])))
            yield model
            if validation and number - (best := int(np.argmin(validation)) + 1) >= self.patience:
                yield model._replace(n_rounds=best, progress=1.0, stopped_early=True)
                return


class BoostingClassifier(SteppedClassifier, GradientBoosting):
    pass


class BoostingRegressor(SteppedRegressor, GradientBoosting):
    pass
