"""The splits that a node could have made."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree.columns import ranked
from workbench.algorithms.tree.grower import Grower
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.structure import NEVER, Tree
from workbench.core.arrays import Floats, Mask


class Candidates(NamedTuple):
    """The best split on each feature. The gain is NaN where no split was allowed or tried."""

    impurity: float
    gains: Floats
    split_information: Floats
    thresholds: Floats


def at_root(tree: Tree, rules: Rules) -> Candidates:
    found = tree.root_candidates
    return Candidates(
        tree.nodes["impurity"][0], _gains(tree, rules, found["purity"]), found["information"], found["threshold"]
    )


def of_rows(examples: Examples, is_category: Mask, rules: Rules) -> Candidates:
    return at_root(list(_searcher(examples, is_category, rules).steps())[-1], rules)


def gains_by_threshold(examples: Examples, feature: int, rules: Rules) -> tuple[Floats, Floats]:
    """Every allowed threshold on one numeric feature, and its gain."""
    grower = _searcher(examples._replace(X=examples.X[:, [feature]]), np.zeros(1, bool), rules)
    cut_purity = grower.record_cuts()
    root, values = list(grower.steps())[-1], grower.columns.lows[0, : grower.columns.n_bins[0]]
    middles = (values[:-1] + values[1:]) / 2
    gains = _gains(root, rules, cut_purity[: len(middles)])
    return middles[~np.isnan(gains)], gains[~np.isnan(gains)]


def _searcher(examples: Examples, is_category: Mask, rules: Rules) -> Grower:
    """A grower that searches its root, and may not split it."""
    rules = rules._replace(max_depth=1, max_leaf_nodes=1, max_features=NEVER, min_samples_split=2)
    return Grower(ranked(examples.X, is_category), examples, rules)


def _gains(tree: Tree, rules: Rules, purities: Floats) -> Floats:
    root, totals = tree.nodes[0], tree.totals[0]
    unsplit = -root["impurity"] * root["weight"] if rules.entropy else totals @ totals / root["weight"]
    return np.where(np.isfinite(purities), np.maximum(purities - unsplit, 0) / root["weight"], np.nan)
