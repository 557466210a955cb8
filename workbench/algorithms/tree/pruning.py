"""Choosing which splits to keep."""

import numpy as np

from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree.structure import NEVER, Tree
from workbench.core.arrays import Floats, Mask


def splits_that_help(tree: Tree, held_out: Examples) -> Mask:
    """The splits whose children, as leaves, make less error on held-out rows than their node does."""
    return error_saved(tree, held_out) > 1e-12


def error_saved(tree: Tree, examples: Examples) -> Floats:
    """For each node, how much less error these rows have at its children than at the node."""
    values, parents = tree.node_predictions().values, tree.nodes["parent"]
    saved, rows, at = np.zeros(tree.n_nodes), np.arange(len(examples.y)), tree.apply(examples.X)

    def error(nodes: np.ndarray) -> Floats:
        miss = values[nodes] - examples.y[rows]
        return examples.weights[rows] * (miss != 0 if examples.n_classes else miss**2)

    while at.any():
        rows, at = rows[at > 0], at[at > 0]
        saved += np.bincount(parents[at], error(parents[at]) - error(at), tree.n_nodes)
        at = parents[at]
    return saved


def keeping(tree: Tree, splits: Mask) -> Tree:
    """The tree with only these splits, and of them only the ones that the root still reaches."""
    nodes = tree.nodes[: tree.n_nodes]
    splits, reached, parents = splits & tree.is_split, np.ones(tree.n_nodes, bool), nodes["parent"][1:]
    for _ in range(tree.depth):
        reached[1:] = reached[parents] & splits[parents]
    new_index, kept, splits = np.cumsum(reached) - 1, nodes[reached], splits[reached]
    kept["parent"] = new_index[kept["parent"]]
    kept["first_child"] = np.where(splits, new_index[np.where(splits, kept["first_child"], 0)], NEVER)
    return tree._replace(nodes=kept, totals=tree.totals[: tree.n_nodes][reached], n_nodes=len(kept))
