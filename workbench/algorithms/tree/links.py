"""A tree cut down to what prediction needs, 16 bytes a node, and the one way to send rows down it."""

import numpy as np

from workbench.algorithms.kernels import inner, kernel
from workbench.core.arrays import Floats, Ints

STAY = -1
"""The route of a category that has no branch: its rows end at the node."""
GAPS_GO_SECOND, IS_CATEGORY, FLAG_BITS = 1, 2, 2

LINK = np.dtype(
    [
        ("threshold", np.float64),  # for a category, a place in the routes: their number, the gaps' branch, then each
        ("test", np.uint32),  # the feature, then the flags; at a leaf, free for any use
        ("first_child", np.uint32),  # 0 at a leaf
    ]
)


@kernel
def link(nodes: np.ndarray, routes: Ints, links: np.ndarray, new_routes: Ints) -> int:
    """Fill `links` and `new_routes`, and return how many of the latter."""
    n_routes = 0
    for at in range(len(nodes)):
        node, one = nodes[at], links[at]
        one.first_child = node.first_child if node.first_child < len(nodes) else 0
        one.threshold, one.test = node.threshold, node.feature << FLAG_BITS | node.gap_branch & GAPS_GO_SECOND
        if node.n_routes and one.first_child:
            one.threshold, one.test = n_routes, one.test | IS_CATEGORY
            new_routes[n_routes], new_routes[n_routes + 1] = node.n_routes, node.gap_branch
            for code in range(node.n_routes):
                new_routes[n_routes + 2 + code] = routes[node.first_route + code]
            n_routes += 2 + node.n_routes
    return n_routes


@kernel
def descend(links: np.ndarray, routes: Ints, X: Floats, rows: Ints, ends: Ints, moving: Ints) -> None:
    """Find the node at which each of these rows ends.

    They go down together, a level at a time, so that the processor neither guesses a branch nor waits for a node.
    """
    for i in range(len(rows)):
        ends[i], moving[i] = 0, i
    n_moving = len(rows) if links[0].first_child else 0
    while n_moving:
        n_before, n_moving = n_moving, 0
        for turn in range(n_before):
            i = moving[turn]
            one = links[ends[i]]
            branch = _branch(one, routes, X[rows[i], np.uint32(one.test >> FLAG_BITS)])
            if branch != STAY:
                child = ends[i] = np.uint32(one.first_child + branch)
                moving[np.uint64(n_moving)] = i
                n_moving += links[child].first_child != 0


@inner(forceinline=True)
def _branch(one: np.record, routes: Ints, value: float) -> np.int64:
    if one.test & IS_CATEGORY:
        at = np.int64(one.threshold)
        return np.int64(routes[np.uint64(at + 2 + int(value) if 0 <= value < routes[np.uint64(at)] else at + 1)])
    return np.int64((value > one.threshold) | np.isnan(value) & (one.test & GAPS_GO_SECOND != 0))
