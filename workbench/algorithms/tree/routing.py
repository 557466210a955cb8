"""Sending a node's rows to its children, and making a node of each share."""

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.algorithms.lanes import Four, as_four, as_tuple, fetch, plus, store
from workbench.algorithms.tree.columns import Codes
from workbench.algorithms.tree.ordering import POSITION, sort_keys
from workbench.algorithms.tree.rules import Rules, purity
from workbench.algorithms.tree.state import NONE, Growth, Targets, contents
from workbench.algorithms.tree.structure import NEVER
from workbench.algorithms.tree.tallies import FIRST, NOTHING, SECOND, WEIGHT, Line, read_codes
from workbench.core.arrays import Floats, Ints

ROWS_AT_ONCE = 2048
"""So that they are still in cache when they are added up."""


@inner
def enter_rows(targets: Targets, rows: Ints, entries: Floats, n_slots: int) -> None:
    for i in range(len(rows)):
        weight = targets.weights[rows[i]]
        if len(targets.slots):
            second = weight * ((n_slots == 2) & (targets.slots[rows[i]] == 1))
            store(entries, i, (1.0, weight, weight - second, second))
        else:
            value = targets.values[rows[i]]
            store(entries, i, (1.0, weight, weight * value, weight * value * value))


@inner(forceinline=True)
def add_node(
    targets: Targets, rules: Rules, growth: Growth, x_log_x: Floats, parent: int, start: int, end: int, sums: Four
) -> None:
    """`sums` are those of its entries."""
    index, whole = growth.cursor[0].n_nodes, as_tuple(sums)
    growth.cursor[0].n_nodes += 1
    node, totals, slots = growth.nodes[index], growth.totals[index], targets.slots
    node.parent, node.depth = parent, growth.nodes[parent].depth + 1 if index else 0
    rows, entries = growth.rows[node.depth & 1][start:end], growth.entries[node.depth & 1][start:end]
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
def move_rows(codes: Codes, gap_code: int, growth: Growth, line: Line, index: int, ends: Ints) -> None:
    """Put the node's rows in the other half, by branch. Note where each branch ends, and its sums in `line.entries`."""
    node = growth.nodes[index]
    rows, entries = contents(growth.rows, growth.entries, node)
    new_rows, new_entries = growth.rows[1 - (node.depth & 1)], growth.entries[1 - (node.depth & 1)]
    is_two_way, low, high = node.n_children == 2, np.int64(node.start), np.int64(node.end)
    first_sums, second_sums, at_once = as_four(NOTHING), as_four(NOTHING), ROWS_AT_ONCE if is_two_way else len(rows)
    for start in range(0, len(rows), at_once):
        some, their_entries = rows[start : start + at_once], entries[start:]
        branches, low_before, high_before = line.keys[: len(some)], low, high
        read_codes(codes, np.int64(node.feature), some, branches)
        _to_branches(branches, gap_code, node, growth.notes[index].cut, growth.routes)
        if not is_two_way:
            _move_by_sorting(rows, entries, line, node, new_rows, new_entries, ends)
            return
        for i in range(len(some)):  # filling from both ends needs neither a count nor a jump
            branch = branches[i]
            place = low + (high - 1 - low & -branch)
            new_rows[np.uint64(place)] = some[i]
            store(new_entries, place, fetch(their_entries, i))
            low, high = low + 1 - branch, high - branch
        first_sums = plus(first_sums, total(new_entries[low_before:low]))
        second_sums = plus(second_sums, total(new_entries[high:high_before]))
    ends[0], ends[1] = low, node.end
    store(line.entries, 0, first_sums)
    store(line.entries, 1, second_sums)


@inner(forceinline=True)
def total(entries: Floats) -> Four:
    one, other = fetch(entries, 0) if len(entries) & 1 else as_four(NOTHING), as_four(NOTHING)
    for i in range(len(entries) & 1, len(entries), 2):  # two sums, so that neither waits
        one, other = plus(one, fetch(entries, i)), plus(other, fetch(entries, i + 1))
    return plus(one, other)


@inner(forceinline=True)
def _to_branches(codes: Ints, gap_code: int, node: np.record, cut: int, routes: Ints) -> None:
    gap_branch = np.int64(node.gap_branch)
    if node.n_routes:
        for i in range(len(codes)):
            codes[i] = gap_branch if codes[i] == gap_code else routes[node.first_route + codes[i]]
    else:
        for i in range(len(codes)):
            codes[i] = (cut < codes[i]) & (codes[i] < gap_code + gap_branch)


@inner(forceinline=True)
def _move_by_sorting(
    rows: Ints, entries: Floats, line: Line, node: np.record, new_rows: Ints, new_entries: Floats, ends: Ints
) -> None:
    """The line's keys hold each row's branch."""
    keys = line.keys
    for i in range(len(rows)):
        keys[i] = keys[i] << 32 | i
    sort_keys(keys, line.spare, line.counts, len(rows), np.int64(node.n_children))
    for i in range(len(rows)):
        new_rows[node.start + i] = rows[keys[i] & POSITION]
        store(new_entries, node.start + i, fetch(entries, keys[i] & POSITION))
        ends[keys[i] >> 32] = node.start + i + 1
    start = np.int64(node.start)
    for branch in range(node.n_children):
        store(line.entries, branch, total(new_entries[start : ends[branch]]))
        start = ends[branch]


@inner(forceinline=True)
def _has_two_classes(totals: Floats) -> bool:
    n_present = 0
    for weight in totals:
        n_present += weight > 0
    return n_present > 1


@inner(forceinline=True)
def _varies(values: Floats, rows: Ints) -> bool:
    for row in rows:  # noqa: SIM110
        if values[row] != values[rows[0]]:
            return True
    return False
