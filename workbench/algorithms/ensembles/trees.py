"""What the ensembles of trees share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.tree.columns import Columns, ranked
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.algorithms.tree.search import Rules
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats


class TreeEnsemble(SteppedEstimator):
    """Categorical features hold whole-number codes from 0. Any feature may hold NaN."""

    categorical_features: Sequence[int]

    def columns(self, X: Floats) -> Columns:
        return ranked(X, np.isin(np.arange(X.shape[1]), self.categorical_features))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def cart(examples: Examples, **limits: Any) -> Rules:
    return DecisionTree(**limits).rules(examples)


def gains_by_feature(tree: Tree, n_features: int) -> Floats:
    """The impurity that each feature's splits remove."""
    splits = tree.nodes[: tree.n_nodes][tree.is_split]
    return np.bincount(splits["feature"], splits["gain"] * splits["weight"], n_features).astype(float)


def as_shares(amounts: Floats) -> Floats:
    return amounts / (amounts.sum() or 1)
