"""What makes a split allowed, and what makes it good.

A set of rows has a weight w and a total s_k per class (for regression one total, of w·y). Its purity is
    sum(s_k²) / (w + l2)           for Gini and squared error,
    sum(s_k log s_k) - w log w     for entropy,
and a split's gain is the purity of its children less that of the node, over w.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.core.arrays import Floats

TIE = 1e-11
"""Purities this close, relatively, are equal, and the earlier split wins."""


class Rules(NamedTuple):
    entropy: bool
    multiway: bool
    gain_ratio: bool
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    max_leaf_nodes: int
    max_features: int
    min_impurity: float
    min_gain: float
    min_impurity_decrease: float
    min_weight_leaf: float = 0.0
    """Each side of a two-way split must weigh more than this."""
    l2: float = 0.0
    depth_first: bool = False
    """Rather than the best split first. It is quicker, and as good if the leaves are not limited."""


@inner(forceinline=True)
def term(s: float, entropy: bool, x_log_x: Floats) -> float:
    if not entropy:
        return s * s
    if s <= 0:
        return 0.0
    return x_log_x[np.uint64(int(s))] if s < len(x_log_x) and s == int(s) else s * np.log2(s)


@inner(forceinline=True)
def purity(totals: Floats, weight: float, rules: Rules, x_log_x: Floats) -> float:
    terms = 0.0
    for total in totals:
        terms += term(total, rules.entropy, x_log_x)
    return terms - term(weight, rules.entropy, x_log_x) if rules.entropy else terms / (weight + rules.l2)


@inner(forceinline=True)
def purity_of_two(
    terms: tuple[float, float], left_weight: float, weight: float, entropy: bool, l2: float, x_log_x: Floats
) -> float:
    """From each side's sum of terms, with a single division."""
    left, right = left_weight + l2, weight - left_weight + l2
    if entropy:
        return terms[0] + terms[1] - term(left, entropy, x_log_x) - term(right, entropy, x_log_x)
    return (terms[0] * right + terms[1] * left) / (left * right)


@inner(forceinline=True)
def allows(rules: Rules, left_count: float, count: float, left_weight: float, weight: float) -> bool:
    has_rows = (left_count >= rules.min_samples_leaf) & (left_count <= count - rules.min_samples_leaf)
    return has_rows & (left_weight > rules.min_weight_leaf) & (left_weight < weight - rules.min_weight_leaf)


@inner
def information(share: float) -> float:
    return -share * np.log2(share) if share > 0 else 0.0
