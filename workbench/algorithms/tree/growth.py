"""The kernel that grows a tree. It can stop between any two nodes and carry on later.

Ensembles keep a large node's histograms on a shelf. When it splits, only the smaller child's rows are counted, and the
larger child has what is left.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.board import claim, close, finish, offer, wait_for_offer, wait_until_finished
from workbench.algorithms.kernels import inner, kernel
from workbench.algorithms.lanes import as_four, as_tuple, fetch, plus, store
from workbench.algorithms.tree.columns import Codes, Columns
from workbench.algorithms.tree.ordering import POSITION, pop, push, sort_keys
from workbench.algorithms.tree.rules import TIE, Rules, information, purity
from workbench.algorithms.tree.search import Node, Scratch, best_of_levels, best_threshold
from workbench.algorithms.tree.structure import NEVER
from workbench.algorithms.tree.tallies import (
    COUNT,
    FIRST,
    NOTHING,
    SECOND,
    WEIGHT,
    Line,
    fill_histograms,
    line_up,
    read_codes,
)
from workbench.core.arrays import Floats, Ints

NONE = -1
PATIENCE = 40_000
"""How often a waiting thread looks at the board: for a millisecond or less."""

CURSOR = np.dtype(
    [(name, np.int64) for name in ("n_rows", "n_nodes", "n_searched", "n_queued", "n_routes", "n_leaves")]
    + [(name, np.int64) for name in ("n_drawn", "n_tried", "feature_cost", "n_free", "to_count", "into", "out_of")]
    + [("random", np.uint64), ("settled_weight", np.float64)]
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


@kernel
def grow(
    columns: Columns,
    targets: Targets,
    rules: Rules,
    growth: Growth,
    line: Line,
    work: Scratch,
    budget: int,
    large: int,
    leads: bool,
) -> bool:
    """Do about `budget` row visits, or until the arrays need more room. Returns whether the tree is finished.

    A search of over `large` visits goes on the board, where calls that do not lead may help with it.
    """
    cursor, widest, board = growth.cursor[0], len(work.branches), growth.board
    patience, is_finished = PATIENCE + cursor.n_rows // 2, False
    while (
        budget > 0 and cursor.n_nodes + widest <= len(growth.nodes) and cursor.n_routes + widest <= len(growth.routes)
    ):
        index = cursor.n_searched
        if not leads and not wait_for_offer(board, patience):
            break
        if not leads or cursor.n_tried < cursor.n_drawn:
            first, last = claim(board, leads)
            if first < last:
                _search(columns, targets.slots, rules, growth, line, work, first, last)
                budget -= cursor.feature_cost * (last - first)
                finish(board, last - first)
            elif leads and wait_until_finished(board, patience):
                cursor.n_tried, cursor.to_count = cursor.n_drawn, NONE
            elif leads:
                break
        elif cursor.n_nodes == 0:
            _enter_rows(targets, growth.rows[0][: cursor.n_rows], growth.entries[0], growth.totals.shape[1])
            _add_node(targets, rules, growth, work.x_log_x, index, index, cursor.n_rows)
        elif index < cursor.n_nodes and _draw_features(rules, growth):
            first, last = cursor.n_tried, cursor.n_drawn
            if cursor.feature_cost * (last - first) > large:
                offer(board, first, last, max(1 if cursor.to_count == NONE else 2, large // 4 // cursor.feature_cost))
            else:
                _search(columns, targets.slots, rules, growth, line, work, first, last)
                budget -= cursor.feature_cost * (last - first)
                cursor.n_tried, cursor.to_count = last, NONE
        elif index < cursor.n_nodes:
            node = growth.nodes[index]
            if _choose(rules, growth, work.x_log_x):
                if columns.is_category[node.feature]:
                    _route(columns, targets.slots, rules, growth, line, work)
                push(growth.heap, cursor.n_queued, index if rules.depth_first else node.gain * node.weight, index)
                cursor.n_queued += 1
            else:
                cursor.settled_weight += node.weight
            if not node.n_children or rules.max_features < len(growth.features):
                _vacate(growth.notes[index], growth.free_shelves, cursor)
            cursor.n_searched, cursor.n_drawn, cursor.n_tried = index + 1, 0, 0
        elif cursor.n_queued > 0 and cursor.n_leaves < rules.max_leaf_nodes:
            index = pop(growth.heap, cursor.n_queued)
            cursor.n_queued -= 1
            node = growth.nodes[index]
            if cursor.n_leaves + node.n_children - 1 <= rules.max_leaf_nodes:
                _move_rows(columns.codes, columns.n_bins[node.feature], growth, line, index, work.side)
                first_child, start = cursor.n_nodes, np.int64(node.start)
                for branch in range(node.n_children):
                    _add_node(targets, rules, growth, work.x_log_x, index, start, work.side[branch])
                    start = work.side[branch]
                node.first_child = first_child
                cursor.n_leaves += node.n_children - 1
                _hand_down_shelf(growth, index)
                budget -= node.end - node.start
        else:
            is_finished = True
            break
    if leads:
        close(board)
    return is_finished


@inner
def _enter_rows(targets: Targets, rows: Ints, entries: Floats, n_slots: int) -> None:
    for i in range(len(rows)):
        weight = targets.weights[rows[i]]
        if len(targets.slots):
            second = weight * ((n_slots == 2) & (targets.slots[rows[i]] == 1))
            store(entries, i, (1.0, weight, weight - second, second))
        else:
            value = targets.values[rows[i]]
            store(entries, i, (1.0, weight, weight * value, weight * value * value))


@inner(forceinline=True)
def _add_node(
    targets: Targets, rules: Rules, growth: Growth, x_log_x: Floats, parent: int, start: int, end: int
) -> None:
    index = growth.cursor[0].n_nodes
    growth.cursor[0].n_nodes += 1
    node, totals, slots = growth.nodes[index], growth.totals[index], targets.slots
    node.parent, node.depth = parent, growth.nodes[parent].depth + 1 if index else 0
    rows, entries = growth.rows[node.depth & 1][start:end], growth.entries[node.depth & 1][start:end]
    one, other = fetch(entries, 0) if len(rows) & 1 else as_four(NOTHING), as_four(NOTHING)
    for i in range(len(rows) & 1, len(rows), 2):  # two sums, so that neither waits
        one, other = plus(one, fetch(entries, i)), plus(other, fetch(entries, i + 1))
    whole = as_tuple(plus(one, other))
    if len(totals) > 2:
        for slot in range(len(totals)):
            totals[slot] = 0
        for i in range(len(rows)):
            totals[slots[rows[i]]] += entries[i, FIRST]
    else:
        totals[len(totals) - 1], totals[0] = whole[SECOND], whole[FIRST]
    is_mixed = _has_two_classes(totals) if len(slots) else _varies(targets.values, rows)
    squares = 0.0 if rules.entropy else whole[WEIGHT] if len(slots) else whole[SECOND]
    impurity = (squares - purity(totals, whole[WEIGHT], rules, x_log_x)) / whole[WEIGHT]
    node.start, node.end, node.weight, node.first_child = start, end, whole[WEIGHT], NEVER
    node.impurity, growth.notes[index].shelf = max(impurity, 1e-300) if is_mixed else 0, NONE
    node.feature, node.n_routes, node.n_children, node.gain = 0, 0, 0, 0


@inner(forceinline=True)
def _has_two_classes(totals: Floats) -> bool:
    n_present = 0
    for total in totals:
        n_present += total > 0
    return n_present > 1


@inner(forceinline=True)
def _varies(values: Floats, rows: Ints) -> bool:
    for row in rows:  # noqa: SIM110
        if values[row] != values[rows[0]]:
            return True
    return False


@inner(forceinline=True)
def _draw_features(rules: Rules, growth: Growth) -> bool:
    """Draw those that the next node should try now, if any: `max_features`, then more until one allows a split."""
    cursor, features = growth.cursor[0], growth.features
    index, tried = cursor.n_searched, cursor.n_tried
    node, note = growth.nodes[index], growth.notes[index]
    size = node.end - node.start
    if (
        tried == len(features)
        or node.depth >= rules.max_depth
        or size < max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        or node.impurity <= rules.min_impurity
        or (index > 0 and cursor.n_leaves >= rules.max_leaf_nodes)
    ):
        return False
    for feature in features[:tried]:
        if growth.candidates[feature].purity > -np.inf:
            return False
    cursor.n_drawn = tried + 1 if tried else min(rules.max_features, len(features))
    for place in range(tried, cursor.n_drawn if rules.max_features < len(features) else 0):
        cursor.random = cursor.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = place + np.int64(cursor.random >> np.uint64(33)) % (len(features) - place)
        features[place], features[other] = features[other], features[place]
    is_stale = tried > 0
    if note.shelf == NONE and _deserves_shelf(size, growth):
        cursor.n_free -= 1
        note.shelf, is_stale = growth.free_shelves[cursor.n_free], True
    if note.shelf != NONE and is_stale:
        cursor.to_count, cursor.into, cursor.out_of = index, note.shelf, NONE
    if note.shelf == NONE:
        cursor.feature_cost = size + 20 * growth.totals.shape[1]
    else:
        counted = growth.nodes[max(cursor.to_count, 0)]
        cursor.feature_cost = growth.starts[len(features)] // len(features)
        cursor.feature_cost += 0 if cursor.to_count == NONE else (counted.end - counted.start) // 4
    return True


@inner(forceinline=True)
def _deserves_shelf(size: int, growth: Growth) -> bool:
    return growth.cursor[0].n_free > 0 and size * len(growth.features) >= growth.shelves.shape[1]


@inner(forceinline=True)
def _hand_down_shelf(growth: Growth, index: int) -> None:
    cursor, shelf, first = growth.cursor[0], growth.notes[index].shelf, growth.nodes[index].first_child
    left, right = growth.nodes[first], growth.nodes[first + 1]
    larger = int(right.end - right.start > left.end - left.start)
    cursor.to_count = NONE
    if shelf != NONE and _deserves_shelf(max(right.end - right.start, left.end - left.start), growth):
        cursor.n_free -= 1
        cursor.to_count, cursor.into, cursor.out_of = first + 1 - larger, growth.free_shelves[cursor.n_free], shelf
        growth.notes[cursor.to_count].shelf, growth.notes[first + larger].shelf = cursor.into, shelf
    else:
        _vacate(growth.notes[index], growth.free_shelves, cursor)


@inner
def _vacate(note: np.record, free_shelves: Ints, cursor: np.record) -> None:
    if note.shelf != NONE:
        free_shelves[cursor.n_free], note.shelf = note.shelf, NONE
        cursor.n_free += 1


@inner
def _search(
    columns: Columns, slots: Ints, rules: Rules, growth: Growth, line: Line, work: Scratch, first: int, last: int
) -> None:
    """Find the next node's candidates on `features[first:last]`."""
    cursor, starts = growth.cursor[0], growth.starts
    if cursor.to_count != NONE:
        node, cells = growth.nodes[cursor.to_count], growth.shelves[cursor.into]
        rows, entries = _contents(growth.rows, growth.entries, node)
        rest = cells[:0] if cursor.out_of == NONE else growth.shelves[cursor.out_of]
        if len(columns.codes.small):
            fill_histograms(columns.codes.small, growth.features[first:last], starts, rows, entries, cells, rest)
        else:
            fill_histograms(columns.codes.large, growth.features[first:last], starts, rows, entries, cells, rest)
    node, shelf = growth.nodes[cursor.n_searched], growth.notes[cursor.n_searched].shelf
    rows, entries = _contents(growth.rows, growth.entries, node)
    whole = Node(float(len(rows)), node.weight, growth.totals[cursor.n_searched])
    # No later feature can beat a split that leaves no impurity, though the root lists them all.
    unsplit, is_settled = purity(whole.totals, node.weight, rules, work.x_log_x), False
    perfect = unsplit + node.impurity * node.weight - _slack(unsplit, node) / 2
    for feature in growth.features[first:last]:
        best, n_bins = growth.candidates[feature], columns.n_bins[feature]
        best.purity = -np.inf
        if is_settled:
            continue
        if shelf == NONE:
            cells, keys = line.entries, line.keys[: line_up(columns.codes, feature, n_bins, rows, entries, slots, line)]
        else:
            cells = growth.shelves[shelf][starts[feature] : starts[feature + 1]]
            keys = growth.cell_keys[: n_bins + (cells[n_bins, COUNT] > 0)]
        if columns.is_category[feature]:
            best_of_levels(cells, keys, line, n_bins, whole, rules, work, best)
        else:
            best_threshold(cells, keys, n_bins, columns.lows[feature], columns.highs[feature], whole, rules, work, best)
        is_settled = best.purity >= perfect and cursor.n_searched > 0 and not rules.gain_ratio


@inner(forceinline=True)
def _slack(unsplit: float, node: np.record) -> float:
    return TIE * (abs(unsplit) + node.impurity * node.weight)


@inner(forceinline=True)
def _contents(rows: Ints, entries: Floats, node: np.record) -> tuple[Ints, Floats]:
    return rows[node.depth & 1][node.start : node.end], entries[node.depth & 1][node.start : node.end]


@inner(forceinline=True)
def _choose(rules: Rules, growth: Growth, x_log_x: Floats) -> bool:
    """Write the best candidate into the next node. Returns whether there is one, and it is good enough."""
    index, candidates = growth.cursor[0].n_searched, growth.candidates
    node, tried = growth.nodes[index], growth.features[: growth.cursor[0].n_tried]
    unsplit = purity(growth.totals[index], node.weight, rules, x_log_x)
    slack, gains, n_usable = _slack(unsplit, node), 0.0, 0
    for feature in tried:
        gains += max(candidates[feature].purity - unsplit, 0)
        n_usable += candidates[feature].purity > -np.inf
        if index == 0 or rules.gain_ratio:
            _inform(candidates[feature])
        if index == 0:
            growth.root_candidates[feature] = candidates[feature]
    best_score, best = -np.inf, NONE
    for feature in tried:
        score = candidates[feature].purity - unsplit
        if rules.gain_ratio:
            score = score / candidates[feature].information if score >= gains / n_usable - slack else -np.inf
        if score > best_score + slack:
            best_score, best = score, feature
    if best == NONE:
        return False
    chosen = candidates[best]
    _inform(chosen)
    gain = max(chosen.purity - unsplit, 0) / node.weight
    if gain < rules.min_gain or gain * node.weight / growth.nodes[0].weight < rules.min_impurity_decrease:
        return False
    node.feature, node.threshold, node.gap_branch, node.n_children = best, chosen.threshold, chosen.gap_branch, 2
    node.gain, node.split_information, growth.notes[index].cut = gain, chosen.information, chosen.cut
    return True


@inner
def _inform(candidate: np.record) -> None:
    if candidate.share:
        candidate.information = information(candidate.share) + information(1 - candidate.share)


@inner(forceinline=True)
def _route(columns: Columns, slots: Ints, rules: Rules, growth: Growth, line: Line, work: Scratch) -> None:
    """Search the next node's chosen category again, and keep the branch of each code."""
    cursor, place = growth.cursor[0], 0
    node = growth.nodes[cursor.n_searched]
    while growth.features[place] != node.feature:
        place += 1
    _search(columns, slots, rules, growth, line, work, np.int64(place), np.int64(place + 1))
    node.first_route, node.n_routes = cursor.n_routes, columns.n_bins[node.feature]
    cursor.n_routes += node.n_routes
    for code in range(node.n_routes):
        growth.routes[node.first_route + code] = work.branches[code]
        node.n_children = max(node.n_children, work.branches[code] + 1)


@inner(forceinline=True)
def _move_rows(codes: Codes, gap_code: int, growth: Growth, line: Line, index: int, ends: Ints) -> None:
    """Put the node's rows in the other half, by branch, and note where each branch ends."""
    node, cut = growth.nodes[index], growth.notes[index].cut
    rows, entries = _contents(growth.rows, growth.entries, node)
    new_rows, new_entries = growth.rows[1 - (node.depth & 1)], growth.entries[1 - (node.depth & 1)]
    branches, gap_branch = line.keys[: len(rows)], np.int64(node.gap_branch)
    read_codes(codes, np.int64(node.feature), rows, branches)
    if node.n_routes:
        for i in range(len(rows)):
            branches[i] = gap_branch if branches[i] == gap_code else growth.routes[node.first_route + branches[i]]
    else:
        for i in range(len(rows)):
            branches[i] = (cut < branches[i]) & (branches[i] < gap_code + gap_branch)
    if node.n_children == 2:  # filling from both ends needs neither a count nor a jump
        low, high = np.int64(node.start), node.end - 1
        for i in range(len(rows)):
            branch = branches[i]
            place = low + (high - low & -branch)
            new_rows[np.uint64(place)] = rows[i]
            store(new_entries, place, fetch(entries, i))
            low, high = low + 1 - branch, high - branch
        ends[0], ends[1] = low, node.end
        return
    for i in range(len(rows)):
        branches[i] = branches[i] << 32 | i
    sort_keys(line.keys, line.spare, line.counts, len(rows), np.int64(node.n_children))
    for i in range(len(rows)):
        new_rows[node.start + i] = rows[branches[i] & POSITION]
        store(new_entries, node.start + i, fetch(entries, branches[i] & POSITION))
        ends[branches[i] >> 32] = node.start + i + 1
