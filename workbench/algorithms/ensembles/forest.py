"""Breiman's random forest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.algorithms.ensembles.trees import TreeEnsemble, as_shares, cart, gains_by_feature
from workbench.algorithms.estimator import Examples, Prediction, SteppedClassifier, SteppedRegressor
from workbench.algorithms.tree.grower import Grower
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats


class Forest(NamedTuple):
    """The sequences are shared between snapshots, and may hold more than `n_trees` items."""

    trees: Sequence[Tree]
    oob_errors: Sequence[float]
    """After each tree: the error rate or mean squared error out of bag. NaN while no row has been left out."""
    oob_score: float
    """Accuracy or R², out of bag. NaN if no row has been left out."""
    importances: Floats
    """Each feature's share of the impurity that the splits remove."""
    n_trees: int
    progress: float
    n_bytes: int = 0
    """What this snapshot holds that the finished model does not."""

    def predict(self, X: Floats) -> Prediction:
        return _prediction(sum(_outputs(tree, X) for tree in self.trees[: self.n_trees]) / self.n_trees)

    def staged(self, X: Floats) -> Iterator[Prediction]:
        """The prediction of the first tree, the first two, and so on."""
        total = 0
        for number, tree in enumerate(self.trees[: self.n_trees], 1):
            total = total + _outputs(tree, X)
            yield _prediction(total / number)


def _outputs(tree: Tree, X: Floats) -> Floats:
    values, shares, _ = tree.predict(X)
    return values[:, None] if shares is None else shares


def _prediction(means: Floats) -> Prediction:
    return Prediction(means[:, 0]) if means.shape[1] == 1 else Prediction(means.argmax(axis=1), means)


@dataclass(eq=False, repr=False)
class RandomForest(TreeEnsemble):
    n_estimators: int = 100
    max_features: int | float | str | None = "sqrt"
    """A count, a share, "sqrt", "log2", "log2+1", or None for all."""
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    bootstrap: bool = True
    max_samples: int | float | None = None
    """The draws for each tree: a count, or a share of the rows."""
    categorical_features: Sequence[int] = ()
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[Forest]:
        X, y, weights, n_classes, _ = examples
        n, random, columns = len(y), np.random.default_rng(self.random_state or 0), self.columns(X)
        rules = cart(
            examples,
            max_features=int(np.log2(X.shape[1])) + 1 if self.max_features == "log2+1" else self.max_features,
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            max_leaf_nodes=self.max_leaf_nodes,
        )
        draws = self.max_samples or 1.0
        draws = max(1, round(draws * n)) if isinstance(draws, float) else draws
        trees, errors = [], []
        votes, times, gains = np.zeros((n, max(n_classes, 1))), np.zeros(n), np.zeros(X.shape[1])
        for number in range(1, self.n_estimators + 1):
            counts = np.bincount(random.choice(n, draws if self.bootstrap else min(draws, n), self.bootstrap), None, n)
            bag = counts > 0
            part = columns._replace(codes=np.ascontiguousarray(columns.codes[:, bag]))
            drawn = examples._replace(weights=weights * counts).subset(bag)
            *_, tree = Grower(part, drawn, rules, int(random.integers(1 << 62))).steps()
            trees.append(tree)
            gains = gains + as_shares(gains_by_feature(tree, len(gains)))
            votes[~bag] += _outputs(tree, X)[~bag]
            times += ~bag
            error = score = np.nan
            if (seen := times > 0).any():
                miss = _prediction(votes[seen] / times[seen, None]).values - y[seen]
                error = float(np.average(miss != 0 if n_classes else miss**2, weights=weights[seen]))
                score = 1 - error / (1 if n_classes else y.var() or np.inf)
            errors.append(error)
            yield Forest(trees, errors, score, as_shares(gains), number, number / self.n_estimators)


class ForestClassifier(SteppedClassifier, RandomForest):
    pass


class ForestRegressor(SteppedRegressor, RandomForest):
    pass
