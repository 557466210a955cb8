"""Post-pruning. Each method gives every split a strength, and removes the splits up to some strength, weakest first."""

from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np
from scipy import special

from workbench.algorithms.estimator import Examples, Prediction
from workbench.algorithms.tree.pruning import error_saved, keeping
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint

ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The trees from the grown one down to its root. A place on the path is a number of splits removed."""

    grown: Tree
    strengths: Floats
    """By node. No split is stronger than its parent."""

    @cached_property
    def order(self) -> Ints:
        splits = np.flatnonzero(self.grown.is_split)[::-1]  # so that a tie removes the child first
        return splits[np.argsort(self.strengths[splits], kind="stable")]

    @cached_property
    def leaves(self) -> Ints:
        """At each place."""
        return self.grown.n_leaves - np.cumsum([0, *self.grown.nodes["n_children"][self.order] - 1])

    def place_at(self, strength: float) -> int:
        return int(np.searchsorted(self.strengths[self.order], strength + ROUNDING * abs(strength), "right"))

    def place_with(self, leaves: int) -> int:
        return int(np.argmax(self.leaves <= leaves))

    def errors(self, examples: Examples) -> Floats:
        """At each place: the share of these rows that are wrong, or their mean squared error."""
        miss = self.grown.node_predictions().values[0] - examples.y
        at_root = examples.weights @ (miss != 0 if examples.n_classes else miss**2)
        saved = np.cumsum([0, *error_saved(self.grown, examples)[self.order[::-1]]])[::-1]
        return np.maximum(at_root - saved, 0) / examples.weights.sum()


@dataclass(frozen=True, eq=False)
class Pruned:
    path: PruningPath
    place: int
    limit: float
    """The strength up to which the method removes splits."""
    judged: Floats | None
    """At each place, the error on rows that did not grow the tree, if the method used any."""
    progress: float

    @cached_property
    def tree(self) -> Tree:
        splits = np.ones(self.path.grown.n_nodes, bool)
        splits[self.path.order[: self.place]] = False
        return keeping(self.path.grown, splits)

    @property
    def newest_leaf(self) -> int:
        """In `tree`, the node whose split went last. Nodes keep their order, less the children of removed splits."""
        removed, node = self.path.grown.nodes[self.path.order[: self.place]], self.path.order[self.place - 1]
        return int(node - removed["n_children"][removed["first_child"] < node].sum())

    def predict(self, X: Floats) -> Prediction:
        return self.tree.predict(X)


def cost_complexity(tree: Tree) -> PruningPath:
    """A strength is the price per leaf, α, at which a split stops paying: scikit-learn's `ccp_alpha`."""
    nodes = tree.nodes[: tree.n_nodes]
    return _weakest_links(tree, nodes["gain"] * nodes["weight"] / nodes["weight"][0])


def reduced_error(tree: Tree, judging: Examples) -> PruningPath:
    """A strength is the error that a split's best subtree saves on the judging rows, per leaf that it adds."""
    saved = error_saved(tree, judging)
    return _weakest_links(tree, np.where(np.abs(saved) > ROUNDING * np.abs(saved).max(), saved, 0))


def pessimistic(tree: Tree, confidence: float) -> PruningPath:
    """As in C4.5, each node is charged the upper confidence limit of its error rate, for classes."""
    nodes, totals = tree.nodes[: tree.n_nodes], tree.totals[: tree.n_nodes]
    rows = nodes["end"] - nodes["start"]
    right = rows * totals.max(axis=1) / nodes["weight"]
    costs = rows * special.betaincinv(np.maximum(rows - right, 0) + 1, right, 1 - confidence)
    return _weakest_links(tree, costs - _over_children(tree, costs))


def significance(tree: Tree) -> PruningPath:
    """A strength is minus the least p in a split's subtree: of χ² for classes, and of F for numbers."""
    nodes, totals = tree.nodes[: tree.n_nodes], tree.totals[: tree.n_nodes]
    rows, branches = nodes["end"] - nodes["start"], np.maximum(nodes["n_children"] - 1, 1)
    if tree.offset is None:
        shares = totals / nodes["weight"][:, None]
        expected = shares[nodes["parent"]]
        parts = rows * (np.square(shares - expected) / np.where(expected > 0, expected, 1)).sum(axis=1)
        p = special.chdtrc(branches * np.maximum(np.count_nonzero(totals, axis=1) - 1, 1), _over_children(tree, parts))
    else:
        unexplained = np.clip(1 - nodes["gain"] / np.maximum(nodes["impurity"], 1e-300), 0, 1)
        df = rows - branches - 1
        p = np.where(df > 0, special.betainc(np.maximum(df, 1) / 2, branches / 2, unexplained), 1)
    least = np.where(tree.is_split, p, 1)
    for level in _levels(tree)[:0:-1]:
        np.minimum.at(least, nodes["parent"][level], least[level])
    return PruningPath(tree, -least)


def _weakest_links(tree: Tree, gains: Floats) -> PruningPath:
    """Breiman's. Going up the tree, a split absorbs the subtrees below it that gain more per leaf than it does."""
    nodes, strengths = tree.nodes[: tree.n_nodes], np.zeros(tree.n_nodes)
    splits = np.flatnonzero(tree.is_split)[::-1]
    below: dict[int, list[tuple[float, float, int]]] = {}
    facts = (one[splits].tolist() for one in (gains, nodes["n_children"] - 1, nodes["parent"]))
    for node, gain, added, parent in zip(splits.tolist(), *facts, strict=True):
        checkpoint()
        heap = below.pop(node, [])
        while heap and -heap[0][0] > gain / added:
            _, more_gain, more_added = heappop(heap)
            gain, added = gain + more_gain, added + more_added
        strengths[node] = gain / added
        heappush(heap, (-gain / added, gain, added))
        smaller, below[parent] = sorted([heap, below.get(parent, [])], key=len)
        for entry in smaller:
            heappush(below[parent], entry)
    for level in _levels(tree)[1:]:
        strengths[level] = np.minimum(strengths[level], strengths[nodes["parent"][level]])
    return PruningPath(tree, strengths)


def _over_children(tree: Tree, values: Floats) -> Floats:
    return np.bincount(tree.nodes["parent"][1 : tree.n_nodes], values[1:], tree.n_nodes)


def _levels(tree: Tree) -> list[Ints]:
    depths = tree.nodes["depth"][: tree.n_nodes]
    return np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths))[:-1])
