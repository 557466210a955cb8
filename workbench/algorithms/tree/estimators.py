"""ID3, C4.5 and CART."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.algorithms.dealing import deal
from workbench.algorithms.estimator import Examples, SteppedClassifier, SteppedEstimator, SteppedRegressor
from workbench.algorithms.tree.columns import ranked
from workbench.algorithms.tree.grower import Grower, sizes_after_splits
from workbench.algorithms.tree.pruning import keeping, splits_that_help
from workbench.algorithms.tree.search import Rules
from workbench.algorithms.tree.structure import NEVER, Tree
from workbench.core.arrays import Mask

PRUNING_SHARE = 4
"""One training row in this many judges the splits, under validation pruning."""


@dataclass(eq=False, repr=False)
class DecisionTree(SteppedEstimator):
    """Categorical features hold whole-number codes from 0. Any feature may hold NaN."""

    algorithm: str = "cart"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None
    min_impurity: float = 0.0
    min_gain: float = 0.0
    min_impurity_decrease: float = 0.0
    pruning: str = "none"
    categorical_features: Sequence[int] = ()
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[Tree]:
        growing, judging = self.divide(examples)
        if judging is None:
            yield from self._grown(growing)
            return
        # Whether a split helps depends on nothing below it, so judging afterwards equals judging while growing.
        grown = deque(self._grown(growing), maxlen=1)[0]
        tree = keeping(grown, splits_that_help(grown, judging))
        for n_nodes in sizes_after_splits(tree.nodes):
            yield tree._replace(n_nodes=n_nodes)

    def divide(self, examples: Examples) -> tuple[Examples, Examples | None]:
        """The rows that grow the tree, and those that judge its splits."""
        if self.pruning == "none" or len(examples.y) < PRUNING_SHARE:
            return examples, None
        hand = deal(examples.y, PRUNING_SHARE, np.random.default_rng(self.random_state or 0), examples.origin)
        judges = hand == PRUNING_SHARE // 2
        return examples.subset(~judges), examples.subset(judges)

    def rules(self, examples: Examples) -> Rules:
        n_features, tried = examples.X.shape[1], self.max_features or 1.0
        if isinstance(tried, str):
            tried = int(np.sqrt(n_features) if tried == "sqrt" else np.log2(n_features))
        return Rules(
            entropy=self.algorithm != "cart" and examples.n_classes > 0,
            multiway=self.algorithm != "cart",
            gain_ratio=self.algorithm == "c4.5",
            max_depth=int(self.max_depth or NEVER),
            min_samples_split=int(self.min_samples_split),
            min_samples_leaf=int(self.min_samples_leaf),
            max_leaf_nodes=int(self.max_leaf_nodes or NEVER),
            max_features=max(1, int(tried * n_features if isinstance(tried, float) else tried)),
            min_impurity=float(self.min_impurity),
            min_gain=float(self.min_gain),
            min_impurity_decrease=float(self.min_impurity_decrease),
        )

    def is_category(self, n_features: int) -> Mask:
        mask = np.zeros(n_features, bool)
        mask[list(self.categorical_features)] = True
        return mask

    def _grown(self, examples: Examples) -> Iterator[Tree]:
        columns = ranked(examples.X, self.is_category(examples.X.shape[1]))
        return Grower(columns, examples, self.rules(examples), self.random_state or 0).steps()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class TreeClassifier(SteppedClassifier, DecisionTree):
    pass


class TreeRegressor(SteppedRegressor, DecisionTree):
    pass
