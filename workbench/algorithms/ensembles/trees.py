"""What the ensembles of trees share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.tree.columns import Columns, binned
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats


class TreeEnsemble(SteppedEstimator):
    """Categorical features hold whole-number codes from 0. Any feature may hold NaN."""

    categorical_features: Sequence[int]

    def columns(self, X: Floats) -> Columns:
        return binned(X, np.isin(np.arange(X.shape[1]), self.categorical_features))

    @property
    def takes_gaps(self) -> bool:
        return True


def cart(examples: Examples, **limits: Any) -> Rules:
    return DecisionTree(**limits).rules(examples)._replace(depth_first=not limits.get("max_leaf_nodes"))


def gains_by_feature(tree: Tree, n_features: int) -> Floats:
    """The impurity that each feature's splits remove."""
    nodes = tree.nodes[: tree.n_nodes]
    return np.bincount(nodes["feature"], nodes["gain"] * nodes["weight"] * tree.is_split, n_features)


def as_shares(amounts: Floats) -> Floats:
    return amounts / (amounts.sum() or 1)
