"""Ensembles keep a large node's histograms on a shelf.

When it splits, only the smaller child's rows are counted, and the larger child has what is left.
"""

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.algorithms.tree.columns import Codes
from workbench.algorithms.tree.state import NONE, Growth, contents
from workbench.algorithms.tree.tallies import fill_histograms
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
def count(codes: Codes, growth: Growth, features: Ints) -> None:
    """Fill these features' part of the shelf that is waiting, and take that from its parent's."""
    cursor = growth.cursor[0]
    rows, entries = contents(growth.rows, growth.entries, growth.nodes[cursor.to_count])
    cells = growth.shelves[cursor.into]
    rest = cells[:0] if cursor.out_of == NONE else growth.shelves[cursor.out_of]
    if len(codes.small):
        fill_histograms(codes.small, features, growth.starts, rows, entries, cells, rest)
    else:
        fill_histograms(codes.large, features, growth.starts, rows, entries, cells, rest)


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
