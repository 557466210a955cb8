"""Driving the growth kernel: its memory, and a snapshot per split."""

from collections.abc import Iterator

import numpy as np
from scipy.special import xlogy

from workbench.algorithms.estimator import Examples
from workbench.algorithms.kernels import plain
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.growth import CURSOR, Growth, Targets, grow
from workbench.algorithms.tree.ordering import RADIX_BITS
from workbench.algorithms.tree.search import CANDIDATE, ENTRY, Rules, Scratch
from workbench.algorithms.tree.structure import NODE, Tree

ROW_VISITS_PER_CALL = 500_000
NODES_SHOWN_SINGLY = 10_000


class Grower:
    def __init__(self, columns: Columns, examples: Examples, rules: Rules, seed: int = 0) -> None:
        y, weights, n_classes = examples.y, examples.weights, examples.n_classes
        n_rows, n_slots, n_features = len(y), max(n_classes, 1), len(columns.n_bins)
        weights = plain(weights)
        self.columns, self.rules = columns, rules
        self.offset = None if n_classes else float(np.average(y, weights=weights))
        if self.offset is None:
            self.targets = Targets(y.astype(np.uint32), np.ones(n_rows), weights)
        else:
            self.targets = Targets(np.zeros(n_rows, np.uint32), y - self.offset, weights)
        widest = int(columns.n_bins[columns.is_category].max(initial=1)) + 1
        counts = np.arange(n_rows + 1.0 if rules.entropy else 0)
        self.work = Scratch(
            entries=np.empty(2 * n_rows, ENTRY),
            keys=np.empty(n_rows, np.int64),
            spare=np.empty(n_rows, np.int64),
            counts=np.empty(1 << RADIX_BITS, np.int32),
            left=np.empty(n_slots),
            levels=np.empty((widest, 2 + n_slots)),
            present=np.empty(widest, np.int64),
            side=np.empty(widest, np.int64),
            branches=np.empty(widest, np.int64),
            x_log_x=xlogy(counts, counts) / np.log(2),
            cut_purity=np.empty(0),
            candidates=np.zeros(n_features, CANDIDATE),
            root_candidates=np.full(n_features, np.array((-np.inf, 1, 0, 0), CANDIDATE)),
        )
        room, cursor = 256 + 2 * widest, np.zeros(1, CURSOR)
        cursor["n_leaves"], cursor["random"] = 1, seed
        self.growth = Growth(
            nodes=np.zeros(room, NODE),
            totals=np.zeros((room, n_slots)),
            heap=np.zeros((room, 2)),
            routes=np.zeros(room, np.int32),
            rows=np.arange(n_rows, dtype=np.uint32),
            features=np.arange(n_features),
            cursor=cursor,
        )

    def steps(self) -> Iterator[Tree]:
        """The root alone, then the tree after each split; in a huge tree, after each call of the kernel."""
        shown, finished = 0, False
        while not finished:
            self._make_room()
            finished = grow(self.columns, self.targets, self.rules, self.growth, self.work, ROW_VISITS_PER_CALL)
            nodes, totals, _, routes, _, _, (cursor,) = self.growth
            progress = 1.0 if finished else float(cursor["settled_weight"] / nodes["weight"][0])
            sizes = sizes_after_splits(nodes[: cursor["n_nodes"]], shown)
            for n_nodes in sizes if shown < NODES_SHOWN_SINGLY else sizes[-1:]:
                yield Tree(nodes, totals, routes, n_nodes, self.offset, self.work.root_candidates, progress)
                shown = n_nodes

    def _make_room(self) -> None:
        """Earlier snapshots keep the old arrays, whose nodes they know are final."""
        growth, widest = self.growth, len(self.work.branches)
        crowded = ["nodes", "totals", "heap"] if growth.cursor["n_nodes"][0] + widest > len(growth.nodes) else []
        crowded += ["routes"] if growth.cursor["n_routes"][0] + widest > len(growth.routes) else []
        for name in crowded:
            old = getattr(growth, name)
            new = np.zeros((2 * len(old), *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            self.growth = self.growth._replace(**{name: new})


def sizes_after_splits(nodes: np.ndarray, above: int = 0) -> list[int]:
    """The number of nodes at each step, for the steps that have more than `above`."""
    index, parents = np.arange(above, len(nodes)), nodes["parent"][above:]
    is_last_sibling = index + 1 == nodes["first_child"][parents].astype(int) + nodes["n_children"][parents]
    return (index[is_last_sibling | (index == 0)] + 1).tolist()
