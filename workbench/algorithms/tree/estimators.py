"""ID3, C4.5 and CART."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot, perm, sqrt

import numpy as np

from workbench.algorithms.dealing import deal
from workbench.algorithms.estimator import Examples, SteppedEstimator, stride
from workbench.algorithms.parallel import each
from workbench.algorithms.tree import pruning_path
from workbench.algorithms.tree.columns import ranked
from workbench.algorithms.tree.grower import Grower, sizes_after_splits
from workbench.algorithms.tree.pruning import keeping, splits_that_help
from workbench.algorithms.tree.pruning_path import Pruned, PruningPath
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.structure import NEVER, Tree
from workbench.core.arrays import Floats, Mask

PRUNING_SHARE = 4
"""One training row in this many judges the splits, under validation and reduced-error pruning."""
PRUNING_FOLDS = 5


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
    ccp_alpha: float | None = None
    significance: float = 0.05
    confidence_factor: float = 0.25
    pruned_leaves: int | None = None
    categorical_features: Sequence[int] = ()
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[Tree | Pruned]:
        growing, judging = self.divide(examples)
        if self.pruning == "validation" and judging is not None:
            # Whether a split helps depends on nothing below it, so judging afterwards equals judging while growing.
            grown = self._whole(growing)
            tree = keeping(grown, splits_that_help(grown, judging))
            for n_nodes in sizes_after_splits(tree.nodes):
                yield tree._replace(n_nodes=n_nodes)
        elif self.pruning in ("none", "validation"):
            yield from self._grown(growing)
        else:
            for tree in self._grown(growing):
                yield tree._replace(progress=tree.progress / 2)
            path, limit, judged = self._judge(tree, growing, judging)
            last = path.place_at(limit) if self.pruned_leaves is None else path.place_with(self.pruned_leaves)
            left = [0]
            while left[-1] < last:  # the last cuts matter most, and are shown singly
                left.append(left[-1] + stride(left[-1]))
            for place in [last - count for count in left[-2::-1]] or [0]:
                yield Pruned(path, place, limit, judged, (1 + place / last) / 2 if last else 1.0)

    def divide(self, examples: Examples) -> tuple[Examples, Examples | None]:
        """The rows that grow the tree, and those that judge its splits."""
        if self.pruning not in ("validation", "reduced-error") or len(examples.y) < PRUNING_SHARE:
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

    def _judge(
        self, tree: Tree, growing: Examples, judging: Examples | None
    ) -> tuple[PruningPath, float, Floats | None]:
        """The path, the strength up to which splits go, and the errors that decided it."""
        if self.pruning == "chi-square":
            return pruning_path.significance(tree), -self.significance, None
        if self.pruning == "pessimistic":
            return pruning_path.pessimistic(tree, self.confidence_factor), 0, None
        if self.pruning == "reduced-error":
            path = pruning_path.reduced_error(tree, judging or growing)
            return path, 0, path.errors(judging) if judging else None
        path = pruning_path.cost_complexity(tree)
        if self.ccp_alpha is not None or len(growing.y) < PRUNING_FOLDS:
            return path, self.ccp_alpha or 0, None
        # Each tree on the path is the best for a range of α, and is tried at the middle of it.
        lows = np.append(0, path.strengths[path.order])
        alphas = np.append(np.sqrt(lows[:-1]) * np.sqrt(lows[1:]), np.inf)
        by_fold = self._cross_validated(growing, alphas)
        errors = by_fold.mean(axis=0)
        std_error = hypot(*by_fold[:, errors.argmin()] - errors.min()) / sqrt(perm(len(by_fold), 2) or 1)
        best = np.flatnonzero(errors <= errors.min() + std_error)[-1]  # CART's rule
        return path, float(alphas[best] if best < len(lows) - 1 else lows[-1]), errors

    def _cross_validated(self, examples: Examples, alphas: Floats) -> Floats:
        hand = deal(examples.y, PRUNING_FOLDS, np.random.default_rng(self.random_state or 0), examples.origin)

        def errors(fold: int) -> Floats:
            held_out = examples.subset(hand == fold)
            path = pruning_path.cost_complexity(self._whole(examples.subset(hand != fold)))
            return path.errors(held_out)[path.strengths[path.order].searchsorted(alphas, "right")]

        return np.array(each(errors, np.unique(hand[hand >= 0]).tolist()))

    def _whole(self, examples: Examples) -> Tree:
        return deque(self._grown(examples), maxlen=1)[0]

    def _grown(self, examples: Examples) -> Iterator[Tree]:
        columns = ranked(examples.X, self.is_category(examples.X.shape[1]))
        return Grower(columns, examples, self.rules(examples), self.random_state or 0).steps()

    @property
    def takes_gaps(self) -> bool:
        return True
