"""A tree cut down to what prediction needs, 16 bytes a node, and the one way to send rows down it."""

from typing import Any

import numpy as np

from workbench.algorithms.kernels import inner, kernel
from workbench.core.arrays import Floats, Ints

STAY = -1
"""The route of a category that has no branch: its rows end at the node."""
GAPS_GO_SECOND, IS_CATEGORY, FLAG_BITS = 1, 2, 2

Quartet = tuple[Any, Any, Any, Any]

LINK = np.dtype(
    [
        ("threshold", np.float64),  # for a category, a place in the routes: their number, the gaps' child, then each's
        ("test", np.uint32),  # the feature, then the flags
        ("first_child", np.uint32),  # a leaf leads to itself
    ]
)


@kernel
def link(nodes: np.ndarray, routes: Ints, links: np.ndarray, new_routes: Ints) -> int:
    """Fill `links` and `new_routes`, and return how many of the latter."""
    n_routes = 0
    for at in range(len(nodes)):
        node, one = nodes[at], links[at]
        if node.first_child >= len(nodes):
            one.threshold, one.test, one.first_child = np.inf, 0, at
        elif node.n_routes == 0:
            one.threshold, one.first_child = node.threshold, node.first_child
            one.test = node.feature << FLAG_BITS | node.gap_branch * GAPS_GO_SECOND
        else:
            one.threshold, one.test, one.first_child = n_routes, node.feature << FLAG_BITS | IS_CATEGORY, at
            new_routes[n_routes], new_routes[n_routes + 1] = node.n_routes, node.first_child + node.gap_branch
            for code in range(node.n_routes):
                branch = routes[node.first_route + code]
                new_routes[n_routes + 2 + code] = at if branch == STAY else node.first_child + branch
            n_routes += 2 + node.n_routes
    return n_routes


@kernel
def descend(links: np.ndarray, routes: Ints, X: Floats, rows: Ints, ends: Ints) -> None:
    """Find the node at which each of these rows ends.

    Eight go down together until none moves, so that the processor neither guesses a branch nor waits for one node.
    """
    root, last = np.uint32(0), len(rows) - 1
    for first in range(0, len(rows), 8):
        some, others = _four_from(rows, first, last), _four_from(rows, first + 4, last)
        here = there = root, root, root, root
        while True:
            before = here + there
            here, there = _children(links, routes, X, some, here), _children(links, routes, X, others, there)
            if _sum(here + there) == _sum(before):
                break
        for i in range(8):
            ends[np.uint64(min(first + i, last))] = before[i]


@inner(forceinline=True)
def _sum(nodes: tuple[int, ...]) -> int:
    """A child comes after its parent, so this rises whenever a row moves."""
    return nodes[0] + nodes[1] + nodes[2] + nodes[3] + nodes[4] + nodes[5] + nodes[6] + nodes[7]


@inner(forceinline=True)
def _four_from(rows: Ints, first: int, last: int) -> Quartet:
    return rows[min(first, last)], rows[min(first + 1, last)], rows[min(first + 2, last)], rows[min(first + 3, last)]


@inner(forceinline=True)
def _children(links: np.ndarray, routes: Ints, X: Floats, rows: Quartet, nodes: Quartet) -> Quartet:
    return (
        _child(links[nodes[0]], routes, X[rows[0]]),
        _child(links[nodes[1]], routes, X[rows[1]]),
        _child(links[nodes[2]], routes, X[rows[2]]),
        _child(links[nodes[3]], routes, X[rows[3]]),
    )


@inner(forceinline=True)
def _child(one: np.record, routes: Ints, row: Floats) -> np.uint32:
    value = row[np.uint32(one.test >> FLAG_BITS)]
    if one.test & IS_CATEGORY:
        at = np.int64(one.threshold)
        return np.uint32(routes[np.uint64(at + 2 + int(value) if 0 <= value < routes[np.uint64(at)] else at + 1)])
    if np.isnan(value):
        return np.uint32(one.first_child + (one.test & GAPS_GO_SECOND))
    return np.uint32(one.first_child + (value > one.threshold))
