"""Gradient boosting (Friedman, 2001), whose trees are grown on Newton's steps and weighted by curvature."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.dealing import deal
from workbench.algorithms.ensembles import losses
from workbench.algorithms.ensembles.grove import Grove, Pack
from workbench.algorithms.ensembles.trees import TreeEnsemble, as_shares, cart, gains_by_feature
from workbench.algorithms.estimator import Examples, Prediction
from workbench.algorithms.kernels import plain
from workbench.algorithms.parallel import THREADS, blocks, each
from workbench.algorithms.tree.grower import Grower
from workbench.algorithms.tree.spares import Spares
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints, joined

LEAST_LEAF_CURVATURE = 1e-3
"""In rows of average weight. A leaf with less would take a wild step."""
SCORES_PER_BLOCK = 65_536


class Additive(NamedTuple):
    """The sequences are shared between snapshots, and may hold more than `n_rounds` items."""

    start: Floats
    """The scores before any round: one number, the log-odds of class 1, or one for each of three or more classes."""
    n_classes: int
    grove: Grove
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
    on_examples: Prediction | None = None
    """After the last round, the prediction for the rows that it was fitted to."""

    @property
    def n_bytes(self) -> int:
        """What this snapshot holds that the finished model does not."""
        return self.importances.nbytes

    def scores(self, X: Floats, n_rounds: int | None = None) -> Floats:
        """(rows, scores), after so many rounds, by default all."""
        n_trees = len(self.start) * (self.n_rounds if n_rounds is None else n_rounds)
        return self.grove.add_to(np.tile(self.start, (len(X), 1)), X, 0, n_trees)

    def predict(self, X: Floats) -> Prediction:
        return self.prediction(self.scores(X))

    def staged(self, X: Floats) -> Iterator[Prediction]:
        """The prediction after each round."""
        scores, width = self.scores(X, 0), len(self.start)
        for first in range(0, self.n_rounds * width, width):
            yield self.prediction(self.grove.add_to(scores, X, first, first + width))

    def residuals(self, X: Floats, y: Floats | Ints, n_rounds: int | None = None) -> Floats:
        """(rows, scores): y less its prediction after so many rounds; for a class, 0 or 1 less its probability."""
        values, shares, _ = self.prediction(self.scores(X, n_rounds))
        if shares is None:
            return (y - values)[:, None]
        return ((y[:, None] == np.arange(self.n_classes)) - shares)[:, -len(self.start) :]

    def prediction(self, scores: Floats) -> Prediction:
        parts = blocks(len(scores), len(self.start), SCORES_PER_BLOCK) or [slice(0)]
        return joined(each(lambda rows: losses.prediction(scores[rows].T, self.n_classes), parts))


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
        descent, grove, gains = Descent(self, examples), Grove(), np.zeros(examples.X.shape[1])
        rounds: list[Sequence[Tree]] = []
        train: list[float] = []
        validation: list[float] = []
        shared, best = (descent.start, examples.n_classes, grove, rounds, train, validation), None
        for number in range(1, self.n_estimators + 1):
            trees, packs = zip(*descent.step(), strict=True)
            for tree, pack in zip(trees, packs, strict=True):
                grove.append(pack)
                gains += gains_by_feature(tree, len(gains))
            rounds.append(trees)
            train.append(descent.mean_loss(descent.shares))
            model = Additive(*shared, as_shares(gains), number, number / self.n_estimators)
            if number == self.n_estimators:
                model = model._replace(on_examples=model.prediction(descent.scores.T))
            if descent.judges_shares is not None:
                validation.append(descent.mean_loss(descent.judges_shares))
            if best is None or not validation or validation[-1] < validation[best.n_rounds - 1]:
                best = model
            yield model
            if number - best.n_rounds >= self.patience:
                yield best._replace(progress=1.0, stopped_early=True)
                return


class Descent:
    """Every row's scores, and the slopes of its loss there. Each step grows a tree per score, and moves them."""

    def __init__(self, settings: GradientBoosting, examples: Examples) -> None:
        X, self.y, self.weights, n_classes, _ = examples
        self.X, self.settings, self.random = plain(X), settings, np.random.default_rng(settings.random_state or 0)
        judges = self._judges(examples)
        self.rows, self.shares = np.flatnonzero(~judges), as_shares(self.weights * ~judges)
        self.judges_shares = as_shares(self.weights * judges) if judges.any() else None
        self.loss = losses.named(settings.loss, n_classes)
        self.start = self.loss.start(self.y[self.rows], self.weights[self.rows])
        self.scores = np.repeat(self.start[:, None], len(X), axis=1)
        self.steps, self.curvatures, self.losses = *np.empty((2, *self.scores.shape)), np.empty(len(X))
        limits = {name: getattr(settings, name) for name in ("max_depth", "max_leaf_nodes", "min_samples_leaf")}
        rules = cart(examples, **limits, min_gain=1e-300)._replace(
            l2=float(settings.l2), min_weight_leaf=LEAST_LEAF_CURVATURE * float(self.weights.mean())
        )
        numbers, alone = examples._replace(n_classes=0), len(self.start) < THREADS or len(self.start) == 1
        self.growers = Spares(partial(Grower, settings.columns(X), numbers, rules, alone=alone))
        self._measure()

    def step(self) -> list[tuple[Tree, Pack]]:
        bag, rest = self.rows, np.empty(0, np.intp)
        if self.settings.subsample < 1:
            size = max(1, round(self.settings.subsample * len(bag)))
            bag = self.random.choice(bag, size, replace=False, shuffle=False)
        if len(bag) < len(self.y):
            is_drawn = np.zeros(len(self.y), bool)
            is_drawn[bag] = True
            bag, rest = np.flatnonzero(is_drawn), np.flatnonzero(~is_drawn)
        trees = each(partial(self._fit_score, bag, rest), range(len(self.start)))
        self._measure()
        return trees

    def mean_loss(self, shares: Floats) -> float:
        return float(np.einsum("i,i", self.losses, shares))

    def _judges(self, examples: Examples) -> Floats:
        """The rows kept back for early stopping: an even share of each class, or of the range of y."""
        if not self.settings.early_stopping:
            return np.zeros(len(self.y), bool)
        places, share = deal(self.y, len(self.y), self.random, examples.origin), self.settings.validation_fraction
        return (places > 0) & (np.floor((places + 1) * share) > np.floor(places * share))

    def _measure(self) -> None:
        if self.loss.is_robust:
            self.loss.adapt((self.y - self.scores[0])[self.rows], self.weights[self.rows])

        def measure(rows: slice) -> None:
            into = losses.Slopes(self.steps[:, rows], self.curvatures[:, rows], self.losses[rows])
            self.loss.fill(into, self.y[rows], self.scores[:, rows], self.weights[rows])

        each(measure, blocks(len(self.y), len(self.start), SCORES_PER_BLOCK))

    def _fit_score(self, bag: Ints, rest: Ints, column: int) -> tuple[Tree, Pack]:
        scores = self.scores[column]
        with self.growers.lent() as grower:
            tree = grower.regrown(bag, self.curvatures[column], self.steps[column]).copy()
            weights, totals = tree.nodes["weight"], tree.totals[:, 0]
            if self.loss.is_robust:
                self._refit_leaves(tree, grower.leaves(), self.y - scores)
            totals *= self.settings.learning_rate * weights / (weights + self.settings.l2)
            pack, ends = Pack.of(tree, column), grower.ends()
        if len(rest):
            ends[rest] = pack.ends_for(self.X, rest)
        pack.add_at(scores[:, None], ends)
        return tree, pack

    def _refit_leaves(self, tree: Tree, leaves: list[tuple[int, Ints]], residuals: Floats) -> None:
        """A split node shows the mean of its leaves."""
        totals, parents = tree.totals[:, 0], tree.nodes["parent"].tolist()
        totals[:] = 0
        for leaf, rows in leaves:
            totals[leaf] = tree.nodes["weight"][leaf] * self.loss.best_step(residuals[rows], self.weights[rows])
        for node in range(tree.n_nodes - 1, 0, -1):
            totals[parents[node]] += totals[node]
