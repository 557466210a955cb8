"""Driving the growth kernel: its memory, its threads, and a snapshot per split."""

from collections.abc import Iterator
from math import ceil

import numpy as np
from scipy.special import xlogy

from workbench.algorithms.board import IS_CLOSED, empty_board
from workbench.algorithms.estimator import Examples
from workbench.algorithms.kernels import kernel, plain
from workbench.algorithms.lanes import fours
from workbench.algorithms.parallel import THREADS, each
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.growth import grow
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.search import CANDIDATE, CUTS_AT_ONCE, Scratch
from workbench.algorithms.tree.state import CURSOR, NONE, NOTE, Growth, Targets
from workbench.algorithms.tree.structure import NEVER, NODE, Tree
from workbench.algorithms.tree.tallies import Line, empty_line
from workbench.algorithms.tree.uncommon import safe_reading
from workbench.core.arrays import Floats, Ints

ROW_VISITS_PER_CALL = 2_000_000
ROW_VISITS_WORTH_SHARING = 2000
CELLS_WORTH_HELPERS = 20_000
MOST_FEATURES_PER_SHARE = 10
NODES_SHOWN_SINGLY = 10_000
SHELF_BYTES = 128_000_000


class Grower:
    """It can grow one tree after another in the same memory. One that is not `alone` leaves the cores to others."""

    def __init__(self, columns: Columns, examples: Examples, rules: Rules, seed: int = 0, alone: bool = True) -> None:
        y, weights, n_classes = examples.y, plain(examples.weights), examples.n_classes
        n_rows, n_slots, n_features = len(y), max(n_classes, 1), len(columns.n_bins)
        self.columns, self.rules = columns, rules
        self.offset = None if n_classes else float(np.average(y, weights=weights))
        if self.offset is None:
            self.targets = Targets(y.astype(np.uint32), np.empty(0), weights)
        else:
            self.targets = Targets(np.empty(0, np.uint32), y - self.offset, weights)
        counts = np.arange(n_rows + 1.0 if rules.entropy else 0)
        x_log_x = xlogy(counts, counts) / np.log(2)
        threads = min(THREADS, n_features) if alone and n_rows * n_features >= CELLS_WORTH_HELPERS else 1
        self.scratches = [_scratch(columns, n_rows, n_slots, x_log_x) for _ in range(threads)]
        tried = min(rules.max_features, n_features)
        self.wide_share = ceil(tried / (threads * ceil(tried / (threads * MOST_FEATURES_PER_SHARE))))
        self.widest = len(self.scratches[0][1].branches)
        room, starts = 256 + 2 * self.widest, np.append(0, np.cumsum(columns.n_bins + 1))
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
            places=np.empty(len(columns.lists.marks), np.int32),
            marks=np.empty(columns.lists.marks.shape[1], np.int64),
            features=np.empty(n_features, np.int64),
            candidates=np.zeros(n_features, CANDIDATE),
            root_candidates=np.empty(n_features, CANDIDATE),
            shelves=fours(n_shelves * starts[-1]).reshape(n_shelves, starts[-1], 4),
            starts=starts,
            cell_keys=np.arange(columns.n_bins.max() + 1 if n_shelves else 0) << 32,
            free_shelves=np.empty(n_shelves, np.int64),
            cursor=np.zeros(1, CURSOR),
            board=empty_board(),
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

    def ends(self) -> Ints:
        """The leaf of the latest tree that holds each row; 0 for rows that it was not grown on."""
        growth, ends = self.growth, np.zeros(self.growth.rows.shape[1], np.intp)
        _mark_ends(growth.nodes[: growth.cursor["n_nodes"][0]], growth.rows, ends)
        return ends

    def record_cuts(self) -> Floats:
        """An array that will hold the best purity of a cut after each code. For a root with one feature."""
        [(line, work)], cut_purity = self.scratches, np.full(self.columns.n_bins[0] + 1, -np.inf)
        self.scratches = [(line, work._replace(cut_purity=cut_purity))]
        return cut_purity

    def _start(self, rows: Ints, seed: int) -> None:
        growth = self.growth
        growth.rows[0, : len(rows)] = rows
        growth.cursor.view(np.int64)[:] = growth.board[:] = 0
        _reset(growth.cursor, growth.features, growth.free_shelves, growth.root_candidates, len(rows), int(seed))
        if len(growth.places):
            hands_down = len(growth.shelves) > 1 and self.rules.max_depth > 1
            growth.cursor["reading"] = safe_reading(self.targets, self.rules, growth.totals.shape[1], hands_down)
            growth.places[:] = NONE

    def _tree(self, finished: bool) -> Tree:
        growth, cursor = self.growth, self.growth.cursor[0]
        progress = 1.0 if finished else float(cursor["settled_weight"] / growth.nodes["weight"][0])
        n_nodes = int(cursor["n_nodes"])
        return Tree(growth.nodes, growth.totals, growth.routes, n_nodes, self.offset, growth.root_candidates, progress)

    def _advance(self) -> bool:
        """Returns whether the tree is finished."""
        self._make_room()
        self.growth.board[IS_CLOSED] = 0
        return each(self._call, range(len(self.scratches)))[0]

    def _call(self, thread: int) -> bool:
        task = self.columns, self.targets, self.rules, self.growth, *self.scratches[thread]
        large = ROW_VISITS_WORTH_SHARING if len(self.scratches) > 1 else ROW_VISITS_PER_CALL
        return grow(*task, ROW_VISITS_PER_CALL, large, self.wide_share, thread == 0)

    def _make_room(self) -> None:
        """Earlier snapshots keep the old arrays, whose nodes they know are final."""
        growth, widest = self.growth, self.widest
        is_full = growth.cursor["n_nodes"][0] + widest > len(growth.nodes)
        crowded = ["nodes", "notes", "totals", "heap"] if is_full else []
        crowded += ["routes"] if growth.cursor["n_routes"][0] + widest > len(growth.routes) else []
        for name in crowded:
            old = getattr(growth, name)
            new = np.zeros((2 * len(old), *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            self.growth = self.growth._replace(**{name: new})


@kernel
def _reset(cursors: np.ndarray, features: Ints, shelves: Ints, candidates: np.ndarray, n_rows: int, seed: int) -> None:
    """NumPy is slow to set records, which counts when the trees are small."""
    cursor = cursors[0]
    cursor.n_rows, cursor.n_leaves, cursor.random, cursor.n_free, cursor.to_count = n_rows, 1, seed, len(shelves), NONE
    for place in range(len(shelves)):
        shelves[place] = place
    for place in range(len(features)):
        one, features[place] = candidates[place], place
        one.purity, one.information, one.share, one.threshold, one.gap_branch, one.cut = -np.inf, 1, 0, 0, 0, 0


@kernel
def _mark_ends(nodes: np.ndarray, rows: Ints, ends: Ints) -> None:
    for at in range(len(nodes)):
        if nodes[at].first_child == NEVER:
            for row in rows[nodes[at].depth & 1][nodes[at].start : nodes[at].end]:
                ends[row] = at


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
    return empty_line(n_rows, len(columns.n_bins), int(columns.n_bins.max()) + 1, n_slots), work


def sizes_after_splits(nodes: np.ndarray, above: int = 0) -> list[int]:
    """The number of nodes at each step, for the steps that have more than `above`."""
    index, parents = np.arange(above, len(nodes)), nodes["parent"][above:]
    is_last_sibling = index + 1 == nodes["first_child"][parents].astype(int) + nodes["n_children"][parents]
    return (index[is_last_sibling | (index == 0)] + 1).tolist()
