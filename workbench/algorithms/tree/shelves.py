"""Ensembles keep a large node's histograms on a shelf.

When it splits, only the smaller child's rows are counted, and the larger child has what is left.
"""

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.algorithms.lanes import fetch, minus, store
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.state import NONE, Growth, contents
from workbench.algorithms.tree.tallies import NOTHING, Line, fill_histograms
from workbench.algorithms.tree.uncommon import fill_histogram, may_vary, pick, reads_list
from workbench.core.arrays import Ints


@inner(forceinline=True)
def plan_count(growth: Growth, index: int, is_stale: bool) -> None:
    """Before a node is searched: give it a shelf if it deserves one, and note what must be counted and at what cost."""
    cursor, note, n_features = growth.cursor[0], growth.notes[index], len(growth.features)
    size = growth.nodes[index].end - growth.nodes[index].start
    if note.shelf == NONE and _deserves_shelf(size, growth):
        cursor.n_free -= 1
        note.shelf, is_stale = growth.free_shelves[cursor.n_free], True
    if note.shelf != NONE and is_stale:
        cursor.to_count, cursor.into, cursor.out_of = index, note.shelf, NONE
    if note.shelf == NONE:
        cursor.feature_cost = size + 20 * growth.totals.shape[1]
    else:
        counted = growth.nodes[max(cursor.to_count, 0)]
        cursor.feature_cost = growth.starts[n_features] // n_features
        cursor.feature_cost += 0 if cursor.to_count == NONE else (counted.end - counted.start) // 4


@inner(forceinline=True)
def count(columns: Columns, growth: Growth, line: Line, features: Ints) -> None:
    """Fill these features' part of the shelf that is waiting, and take that from its parent's."""
    cursor, starts, lists, n_unlisted = growth.cursor[0], growth.starts, columns.lists, 0
    node, totals, cells = growth.nodes[cursor.to_count], growth.totals[cursor.to_count], growth.shelves[cursor.into]
    rows, entries = contents(growth.rows, growth.entries, node)
    for feature in features:
        for cell in range(starts[feature], starts[feature + 1]):
            store(cells, cell, NOTHING)
        if len(growth.shelves) == 1 and not may_vary(feature, growth.marks):  # with more, the children need it
            continue
        if reads_list(lists, feature, len(rows), growth):
            n_picked = pick(lists, feature, growth.places, node.start, rows, entries, line)
            fill_histogram(line, n_picked, lists.common[feature], node, totals, cells[starts[feature] :])
        else:
            line.unlisted[n_unlisted] = feature
            n_unlisted += 1
    if len(columns.codes.small):
        fill_histograms(columns.codes.small, line.unlisted[:n_unlisted], starts, rows, entries, cells)
    else:
        fill_histograms(columns.codes.large, line.unlisted[:n_unlisted], starts, rows, entries, cells)
    if cursor.out_of != NONE:
        whole = growth.shelves[cursor.out_of]
        for feature in features:
            for cell in range(starts[feature], starts[feature + 1]):
                store(whole, cell, minus(fetch(whole, cell), fetch(cells, cell)))


@inner(forceinline=True)
def hand_down_shelf(growth: Growth, index: int) -> None:
    cursor, shelf, first = growth.cursor[0], growth.notes[index].shelf, growth.nodes[index].first_child
    left, right = growth.nodes[first], growth.nodes[first + 1]
    larger = int(right.end - right.start > left.end - left.start)
    cursor.to_count = NONE
    if shelf != NONE and _deserves_shelf(max(right.end - right.start, left.end - left.start), growth):
        cursor.n_free -= 1
        cursor.to_count, cursor.into, cursor.out_of = first + 1 - larger, growth.free_shelves[cursor.n_free], shelf
        growth.notes[cursor.to_count].shelf, growth.notes[first + larger].shelf = cursor.into, shelf
    else:
        vacate(growth.notes[index], growth.free_shelves, cursor)


@inner
def vacate(note: np.record, free_shelves: Ints, cursor: np.record) -> None:
    if note.shelf != NONE:
        free_shelves[cursor.n_free], note.shelf = note.shelf, NONE
        cursor.n_free += 1


@inner(forceinline=True)
def _deserves_shelf(size: int, growth: Growth) -> bool:
    return growth.cursor[0].n_free > 0 and size * len(growth.features) >= growth.shelves.shape[1]
