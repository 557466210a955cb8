"""Driving the growth kernel: its memory, its threads, and a snapshot per split."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import xlogy

from workbench.algorithms.estimator import Examples
from workbench.algorithms.kernels import kernel, plain
from workbench.algorithms.parallel import THREADS, each
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.growth import CURSOR, FINISHED, NEEDS_SEARCH, NONE, NOTE, Growth, Targets, grow
from workbench.algorithms.tree.lanes import fours
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.search import CANDIDATE, CUTS_AT_ONCE, Scratch
from workbench.algorithms.tree.spares import Spares
from workbench.algorithms.tree.structure import NEVER, NODE, Tree
from workbench.algorithms.tree.tallies import Line, empty_line
from workbench.core.arrays import Floats, Ints

ROW_VISITS_PER_CALL = 2_000_000
ROW_VISITS_WORTH_SHARING = 300_000
NODES_SHOWN_SINGLY = 10_000
SHELF_BYTES = 128_000_000


class Grower:
    """It can grow one tree after another in the same memory. One that is not `alone` leaves the cores to others."""

    def __init__(self, columns: Columns, examples: Examples, rules: Rules, seed: int = 0, alone: bool = True) -> None:
        y, weights, n_classes = examples.y, plain(examples.weights), examples.n_classes
        n_rows, n_slots, n_features = len(y), max(n_classes, 1), len(columns.n_bins)
        self.columns, self.rules, self.threads = columns, rules, THREADS if alone else 1
        self.offset = None if n_classes else float(np.average(y, weights=weights))
        if self.offset is None:
            self.targets = Targets(y.astype(np.uint32), np.empty(0), weights)
        else:
            self.targets = Targets(np.empty(0, np.uint32), y - self.offset, weights)
        counts = np.arange(n_rows + 1.0 if rules.entropy else 0)
        self.spares = Spares(partial(_scratch, columns, n_rows, n_slots, xlogy(counts, counts) / np.log(2)))
        with self.spares.lent() as (self.line, self.work):
            room, starts = 256 + 2 * len(self.work.branches), np.append(0, np.cumsum(columns.n_bins + 1))
        n_shelves = 0
        if columns.is_binned and n_slots <= 2 and not rules.multiway:
            n_shelves = min(rules.max_leaf_nodes, 2 ** min(rules.max_depth, 8), SHELF_BYTES // (32 * starts[-1]))
            n_shelves = min(n_shelves, 1) if rules.max_features < n_features else n_shelves
        self.growth = Growth(
            nodes=np.zeros(room, NODE),
            notes=np.zeros(room, NOTE),
            totals=np.zeros((room, n_slots)),
            heap=np.zeros((room, 2)),
            routes=np.zeros(room, np.int32),
            rows=np.empty((2, n_rows), np.uint32),
            entries=fours(2 * n_rows).reshape(2, n_rows, 4),
            features=np.empty(n_features, np.int64),
            candidates=np.zeros(n_features, CANDIDATE),
            root_candidates=np.empty(n_features, CANDIDATE),
            shelves=fours(n_shelves * starts[-1]).reshape(n_shelves, starts[-1], 4),
            starts=starts,
            cell_keys=np.arange(columns.n_bins.max() + 1 if n_shelves else 0) << 32,
            free_shelves=np.empty(n_shelves, np.int64),
            cursor=np.zeros(1, CURSOR),
        )
        self._start(np.arange(n_rows), seed)

    def steps(self) -> Iterator[Tree]:
        """The root alone, then the tree after each split; in a huge tree, after each call of the kernel."""
        shown, finished = 0, False
        while not finished:
            finished = self._advance()
            tree = self._tree(finished)
            sizes = sizes_after_splits(tree.nodes[: tree.n_nodes], shown)
            for shown in sizes if shown < NODES_SHOWN_SINGLY else sizes[-1:]:  # noqa: B020
                yield tree._replace(n_nodes=shown)

    def regrown(self, rows: Ints, weights: Floats, values: Floats | None = None, seed: int = 0) -> Tree:
        """A whole tree on these rows, which the next will overwrite. `values` replace the target of a regression."""
        self.targets = self.targets._replace(weights=plain(weights))
        if values is not None:
            self.targets, self.offset = self.targets._replace(values=plain(values)), 0.0
        self._start(rows, seed)
        while not self._advance():
            pass
        return self._tree(finished=True)

    def leaves(self) -> list[tuple[int, Ints]]:
        """Each leaf of the latest tree, and its rows."""
        tree = self._tree(finished=True)
        leaves = np.flatnonzero(~tree.is_split)
        places = tree.nodes[["depth", "start", "end"]][leaves].tolist()
        rows = (self.growth.rows[depth % 2, start:end] for depth, start, end in places)
        return list(zip(leaves.tolist(), rows, strict=True))

    def add_to_rows(self, scores: Floats, by_node: Floats) -> None:
        """Add the amount of each leaf of the latest tree to the scores of its rows."""
        _add_to_rows(self.growth.nodes[: len(by_node)], self.growth.rows, by_node, scores)

    def record_cuts(self) -> Floats:
        """An array that will hold the best purity of a cut after each code. For a root with one feature."""
        self.work = self.work._replace(cut_purity=np.full(self.columns.n_bins[0] + 1, -np.inf))
        self.spares = Spares(lambda: (self.line, self.work))
        return self.work.cut_purity

    def _start(self, rows: Ints, seed: int) -> None:
        growth = self.growth
        growth.rows[0, : len(rows)] = rows
        growth.features[:], growth.free_shelves[:] = np.arange(len(growth.features)), np.arange(len(growth.shelves))
        growth.root_candidates[:], growth.cursor[:] = (-np.inf, 1, 0, 0, 0, 0), 0
        cursor = growth.cursor[0]
        cursor["n_rows"], cursor["n_leaves"], cursor["random"] = len(rows), 1, seed
        cursor["n_free"], cursor["to_count"] = len(growth.shelves), NONE

    def _tree(self, finished: bool) -> Tree:
        growth, cursor = self.growth, self.growth.cursor[0]
        progress = 1.0 if finished else float(cursor["settled_weight"] / growth.nodes["weight"][0])
        n_nodes = int(cursor["n_nodes"])
        return Tree(growth.nodes, growth.totals, growth.routes, n_nodes, self.offset, growth.root_candidates, progress)

    def _advance(self) -> bool:
        """Returns whether the tree is finished."""
        self._make_room()
        state = self._call(self.line, self.work, (0, 0))
        if state == NEEDS_SEARCH:
            cursor = self.growth.cursor[0]
            first, last, cost = (int(cursor[name]) for name in ("n_tried", "n_drawn", "feature_cost"))
            size = max(1, min(-(-(last - first) // self.threads), 4 * ROW_VISITS_PER_CALL // cost))
            each(self._search, [(start, min(start + size, last)) for start in range(first, last, size)])
            cursor["n_tried"], cursor["to_count"] = last, NONE
        return state == FINISHED

    def _search(self, share: tuple[int, int]) -> None:
        with self.spares.lent() as (line, work):
            self._call(line, work, share)

    def _call(self, line: Line, work: Scratch, share: tuple[int, int]) -> int:
        limits = ROW_VISITS_PER_CALL, ROW_VISITS_WORTH_SHARING if self.threads > 1 else ROW_VISITS_PER_CALL
        return grow(self.columns, self.targets, self.rules, self.growth, line, work, *limits, share)

    def _make_room(self) -> None:
        """Earlier snapshots keep the old arrays, whose nodes they know are final."""
        growth, widest = self.growth, len(self.work.branches)
        is_full = growth.cursor["n_nodes"][0] + widest > len(growth.nodes)
        crowded = ["nodes", "notes", "totals", "heap"] if is_full else []
        crowded += ["routes"] if growth.cursor["n_routes"][0] + widest > len(growth.routes) else []
        for name in crowded:
            old = getattr(growth, name)
            new = np.zeros((2 * len(old), *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            self.growth = self.growth._replace(**{name: new})


@kernel
def _add_to_rows(nodes: np.ndarray, rows: Ints, by_node: Floats, scores: Floats) -> None:
    for at in range(len(nodes)):
        if nodes[at].first_child == NEVER:
            for row in rows[nodes[at].depth & 1][nodes[at].start : nodes[at].end]:
                scores[row] += by_node[at]


def _scratch(columns: Columns, n_rows: int, n_slots: int, x_log_x: Floats) -> tuple[Line, Scratch]:
    widest = int(columns.n_bins[columns.is_category].max(initial=1)) + 1
    present, side, branches = np.empty((3, widest), np.int64)
    work = Scratch(
        sums := fours(CUTS_AT_ONCE),
        sums.reshape(-1),
        np.empty(CUTS_AT_ONCE),
        np.empty(n_slots),
        np.empty((widest, 2 + n_slots)),
        present,
        side,
        branches,
        x_log_x,
        np.empty(0),
    )
    return empty_line(n_rows, int(columns.n_bins.max()) + 1, n_slots), work


def sizes_after_splits(nodes: np.ndarray, above: int = 0) -> list[int]:
    """The number of nodes at each step, for the steps that have more than `above`."""
    index, parents = np.arange(above, len(nodes)), nodes["parent"][above:]
    is_last_sibling = index + 1 == nodes["first_child"][parents].astype(int) + nodes["n_children"][parents]
    return (index[is_last_sibling | (index == 0)] + 1).tolist()
