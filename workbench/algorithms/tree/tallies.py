"""A node's rows in the order of one feature, pooled by code wherever that is quicker than sorting.

An entry is four floats that describe one row, or several that share a code: their count, their weight, and two amounts.
With two classes, the amounts are the classes' weights. Otherwise the first is what the rows add to one total (their
slot), and the second, for regression, is their weighted sum of squares.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from workbench.algorithms.kernels import inner
from workbench.algorithms.tree.columns import Codes, code_at
from workbench.algorithms.tree.lanes import FLAGS_PER_WORD, fetch, fours, minus, plus, store, take_flags
from workbench.algorithms.tree.ordering import POSITION, RADIX_BITS, sort_keys
from workbench.core.arrays import Floats, Ints

COUNT, WEIGHT, FIRST, SECOND = range(4)
NOTHING = (0.0, 0.0, 0.0, 0.0)
MOST_CELLS = 1 << 15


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


def empty_line(n_rows: int, n_codes: int, n_slots: int) -> Line:
    slot_bits = (n_slots - 1).bit_length() if n_slots > 2 else 0
    n_words, room = -(-min(n_codes << slot_bits, MOST_CELLS) // FLAGS_PER_WORD), n_rows + 1
    keys, spare = np.empty((2, room), np.int64)
    cells, flags = fours(n_words * FLAGS_PER_WORD), np.zeros((n_words, FLAGS_PER_WORD), np.uint8)
    return Line(fours(room), keys, spare, np.empty(1 << RADIX_BITS, np.int32), cells, flags, slot_bits)


@inner(forceinline=True)
def line_up(codes: Codes, feature: int, n_bins: int, rows: Ints, entries: Floats, slots: Ints, line: Line) -> int:
    """Returns the length of the line."""
    n, bits, keys, cells = len(rows), line.slot_bits, line.keys, line.cells
    n_cells = (n_bins + 1) << bits
    if n_cells > min(len(cells), 4 * FLAGS_PER_WORD * n):
        for i in range(n):
            keys[i] = np.int64(code_at(codes, feature, rows[i])) << 32 | i
        sort_keys(keys, line.spare, line.counts, n, n_bins)
        for i in range(n):
            at = keys[i] & POSITION
            store(line.entries, i, fetch(entries, at))
            keys[i] += (slots[rows[at]] if bits else 0) - at
        return n
    for i in range(n):
        cell = np.int64(code_at(codes, feature, rows[i]))
        if bits:
            cell = cell << bits | slots[rows[i]]
        store(cells, cell, plus(fetch(cells, cell), fetch(entries, i)))
        line.flags.flat[np.uint64(cell)] = 1
    length = 0
    for word in range(-(-n_cells // FLAGS_PER_WORD)):
        used = take_flags(line.flags, word)
        while used:
            cell = word * FLAGS_PER_WORD + trailing_zeros(used)
            used &= used - 1
            keys[np.uint64(length)] = cell >> bits << 32 | cell & (1 << bits) - 1
            store(line.entries, length, fetch(cells, cell))
            store(cells, cell, NOTHING)
            length += 1
    return length


@inner(forceinline=True)
def line_up_histogram(histogram: Floats, line: Line) -> int:
    length = 0
    for code in range(len(histogram)):
        entry = fetch(histogram, code)
        store(line.entries, length, entry)
        line.keys[np.uint64(length)] = code << 32
        length += entry[COUNT] > 0
    return length


@inner
def fill_histograms(
    codes: Codes, first: int, last: int, starts: Ints, rows: Ints, entries: Floats, cells: Floats
) -> None:
    """A feature's histogram is `cells[starts[feature]:starts[feature + 1]]`. Four share each pass over the rows."""
    for cell in range(starts[first], starts[last]):
        store(cells, cell, NOTHING)
    grouped = last - (last - first) % 4
    for feature in range(first, grouped, 4):
        places = starts[feature], starts[feature + 1], starts[feature + 2], starts[feature + 3]
        for i in range(len(rows)):
            row, entry = rows[i], fetch(entries, i)
            for one in range(4):
                cell = places[one] + code_at(codes, feature + one, row)
                store(cells, cell, plus(fetch(cells, cell), entry))
    for feature in range(grouped, last):
        place = starts[feature]
        for i in range(len(rows)):
            cell = place + code_at(codes, feature, rows[i])
            store(cells, cell, plus(fetch(cells, cell), fetch(entries, i)))


@inner
def subtract(cells: Floats, part: Floats, start: int, end: int) -> None:
    for cell in range(start, end):
        store(cells, cell, minus(fetch(cells, cell), fetch(part, cell)))
