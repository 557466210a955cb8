"""All that a growing tree keeps from one call of the kernel to the next."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.core.arrays import Floats, Ints

NONE = -1

CURSOR = np.dtype(
    [(name, np.int64) for name in ("n_rows", "n_nodes", "n_searched", "n_queued", "n_routes", "n_leaves")]
    + [(name, np.int64) for name in ("n_drawn", "n_tried", "feature_cost", "n_free", "to_count", "into", "out_of")]
    + [("reading", np.int64), ("random", np.uint64), ("settled_weight", np.float64)]
)
NOTE = np.dtype([("cut", np.int32), ("shelf", np.int32)])
"""What only the grower needs to know about a node."""


class Targets(NamedTuple):
    slots: Ints
    """Each row's class; empty for regression."""
    values: Floats
    """For regression, y less an offset."""
    weights: Floats


class Growth(NamedTuple):
    nodes: np.ndarray
    notes: np.ndarray
    totals: Floats
    heap: Floats
    routes: Ints
    rows: Ints
    """(2, rows). A node's rows are `rows[depth % 2, start:end]`; a split moves them to the other half."""
    entries: Floats
    """(2, rows, 4), in step with `rows`."""
    places: Ints
    """Where each row now is in `rows`, or NONE. Empty if no feature has a list."""
    marks: Ints
    """Of the node being searched: a bit for each feature, clear only if all its rows have the common value."""
    features: Ints
    candidates: np.ndarray
    root_candidates: np.ndarray
    shelves: Floats
    """(shelves, cells, 4)."""
    starts: Ints
    """Each feature's first cell on a shelf."""
    cell_keys: Ints
    """The keys of any histogram's cells."""
    free_shelves: Ints
    cursor: np.ndarray
    board: Ints


@inner(forceinline=True)
def contents(rows: Ints, entries: Floats, node: np.record) -> tuple[Ints, Floats]:
    return rows[node.depth & 1][node.start : node.end], entries[node.depth & 1][node.start : node.end]
