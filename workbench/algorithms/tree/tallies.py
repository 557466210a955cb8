"""A node's rows in the order of one feature, pooled by code wherever that is quicker than sorting.

An entry is four floats that describe one row, or several that share a code: their count, their weight, and two amounts.
With two classes, the amounts are the classes' weights. Otherwise the first is what the rows add to one total (their
slot), and the second, for regression, is their weighted sum of squares.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from workbench.algorithms.kernels import inner
from workbench.algorithms.lanes import FLAGS_PER_WORD, Four, fetch, fours, plus, store, take_flags
from workbench.algorithms.tree.columns import Codes
from workbench.algorithms.tree.ordering import POSITION, RADIX_BITS, sort_keys
from workbench.core.arrays import Floats, Ints

COUNT, WEIGHT, FIRST, SECOND = range(4)
NOTHING = (0.0, 0.0, 0.0, 0.0)
MOST_CELLS = 1 << 15
ROWS_IN_CACHE = 8192
FEW_ROWS = 10


class Line(NamedTuple):
    """Entries in order, and the room to put them so."""

    entries: Floats
    keys: Ints
    """For each entry, `code << 32 | slot`."""
    spare: Ints
    counts: Ints
    cells: Floats
    """By code and slot. All zero between uses, as are `flags`, which mark the cells in use."""
    flags: Ints
    slot_bits: int
    """Zero for up to two classes, whose entries need no slot."""
    picked: Floats
    """The entries of the rows that are on a feature's list."""
    picked_rows: Ints
    unlisted: Ints
    """Room for features."""


def empty_line(n_rows: int, n_features: int, n_codes: int, n_slots: int) -> Line:
    slot_bits = (n_slots - 1).bit_length() if n_slots > 2 else 0
    n_words, room = -(-min(n_codes << slot_bits, MOST_CELLS) // FLAGS_PER_WORD), n_rows + 1
    keys, spare = np.empty((2, room), np.int64)
    cells, flags = fours(n_words * FLAGS_PER_WORD), np.zeros(n_words * FLAGS_PER_WORD, np.uint8)
    for_lists = fours(room), np.empty(room, np.uint32), np.empty(n_features, np.int64)
    return Line(fours(room), keys, spare, np.empty(1 << RADIX_BITS, np.int32), cells, flags, slot_bits, *for_lists)


@inner(forceinline=True)
def read_codes(codes: Codes, feature: int, rows: Ints, found: Ints) -> None:
    if len(codes.small):
        _gather(codes.small[feature], rows, found)
    else:
        _gather(codes.large[feature], rows, found)


@inner(forceinline=True)
def _gather(column: Ints, rows: Ints, found: Ints) -> None:
    for i in range(len(rows)):
        found[i] = column[rows[i]]


@inner(forceinline=True)
def line_up(n_bins: int, rows: Ints, entries: Floats, slots: Ints, line: Line) -> int:
    """`line.keys` holds the rows' codes. Returns the length of the line."""
    n, bits, keys, cells = len(rows), line.slot_bits, line.keys, line.cells
    n_cells = (n_bins + 1) << bits
    if n <= FEW_ROWS or n_cells > min(len(cells), 4 * FLAGS_PER_WORD * n):
        for i in range(n):
            keys[i] = keys[i] << 32 | i
        sort_keys(keys, line.spare, line.counts, n, n_bins)
        for i in range(n):
            at = keys[i] & POSITION
            store(line.entries, i, fetch(entries, at))
            keys[i] += (slots[rows[at]] if bits else 0) - at
        return n
    for i in range(n if bits else 0):
        keys[i] = keys[i] << bits | slots[rows[i]]
    for i in range(n):
        cell = keys[i]
        add(cells, cell, fetch(entries, i))
        line.flags[np.uint64(cell)] = 1
    length = 0
    for word in range(-(-n_cells // FLAGS_PER_WORD)):
        used = take_flags(line.flags, word * FLAGS_PER_WORD)
        while used:
            cell = word * FLAGS_PER_WORD + trailing_zeros(used)
            used &= used - 1
            keys[np.uint64(length)] = cell >> bits << 32 | cell & (1 << bits) - 1
            store(line.entries, length, fetch(cells, cell))
            store(cells, cell, NOTHING)
            length += 1
    return length


@inner
def fill_histograms(codes: Ints, features: Ints, starts: Ints, rows: Ints, entries: Floats, cells: Floats) -> None:
    """A feature's histogram is `cells[starts[feature]:starts[feature + 1]]`. Two share each pass over the rows."""
    for start in range(0, len(rows), ROWS_IN_CACHE):
        _count(codes, features, starts, rows[start : start + ROWS_IN_CACHE], entries[start:], cells)


@inner(forceinline=True)
def _count(codes: Ints, features: Ints, starts: Ints, rows: Ints, entries: Floats, cells: Floats) -> None:
    while len(features) >= 2:
        a, b, features = features[0], features[1], features[2:]
        at_a, at_b = cells[starts[a] :], cells[starts[b] :]
        for i in range(len(rows)):
            row, entry = rows[i], fetch(entries, i)
            add(at_a, codes[a, row], entry)
            add(at_b, codes[b, row], entry)
    for feature in features:
        column, histogram = codes[feature], cells[starts[feature] :]
        for i in range(len(rows)):
            add(histogram, column[rows[i]], fetch(entries, i))


@inner(forceinline=True)
def add(cells: Floats, cell: int, entry: Four) -> None:
    store(cells, cell, plus(fetch(cells, cell), entry))
