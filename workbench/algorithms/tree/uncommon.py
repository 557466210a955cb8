"""In a column that is nearly all one value, as a word's is, only the other rows are read.

The common value's tally is what they leave of the node's.
"""

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.algorithms.lanes import Four, as_four, as_tuple, fetch, minus, store
from workbench.algorithms.tree.columns import UNLISTED, Lists
from workbench.algorithms.tree.ordering import POSITION
from workbench.algorithms.tree.routing import total
from workbench.algorithms.tree.rules import TIE, Rules
from workbench.algorithms.tree.state import Growth, Targets
from workbench.algorithms.tree.tallies import COUNT, FIRST, Line, add
from workbench.core.arrays import Floats, Ints

ALL_ROWS, LISTS, LISTS_IN_LARGE_NODES = range(3)
LARGE_NODE = 256
LEAST_SHARE = 100 * TIE
"""A row with less of the weight could be lost in a subtraction."""
LISTED_PER_ROW = 2
"""So many rows of a list are looked through in the time that it takes to fetch one row's code."""
MOST_ROWS_MARKED = 400
"""A larger node seldom lacks a feature."""


def safe_reading(targets: Targets, rules: Rules, n_slots: int, hands_down_shelves: bool) -> int:
    """Where lists give the tree that reading every row does. Whole counts are exact; other sums round differently."""
    weights = targets.weights[targets.weights > 0]
    if len(targets.slots) and (weights == weights.round()).all() and not (rules.entropy and n_slots > 2):
        return LISTS
    # A gain ratio magnifies rounding, and a shelf passes it down to the small nodes.
    if rules.gain_ratio or hands_down_shelves or weights.min() < LEAST_SHARE * weights.sum():
        return ALL_ROWS
    return LISTS_IN_LARGE_NODES


@inner(forceinline=True)
def note_places(rows: Ints, start: int, end: int, places: Ints) -> None:
    for place in range(start, end if len(places) else start):
        places[rows[np.uint64(place)]] = place


@inner(forceinline=True)
def gather_marks(lists: Lists, rows: Ints, marks: Ints) -> None:
    is_small = len(rows) <= MOST_ROWS_MARKED
    for word in range(len(marks)):
        marks[word] = 0 if is_small else -1
    for row in rows[: len(rows) if is_small and len(marks) else 0]:
        for word in range(len(marks)):
            marks[word] |= lists.marks[row, word]


@inner(forceinline=True)
def may_vary(feature: int, marks: Ints) -> bool:
    return len(marks) == 0 or marks[feature >> 6] >> (feature & 63) & 1 == 1


@inner(forceinline=True)
def reads_list(lists: Lists, feature: int, size: int, growth: Growth) -> bool:
    """Rounding decides between equally good splits, which abound in small nodes, and between equal halves."""
    reading = growth.cursor[0].reading
    if reading == ALL_ROWS or lists.common[feature] == UNLISTED:
        return False
    length = lists.starts[feature + 1] - lists.starts[feature]
    return length < LISTED_PER_ROW * size if reading == LISTS else size >= max(LARGE_NODE, 4 * length)


@inner(forceinline=True)
def pick(lists: Lists, feature: int, places: Ints, start: int, rows: Ints, entries: Floats, line: Line) -> int:
    """Copy out those of a node's rows that are listed, with their codes in `line.keys`. Returns how many."""
    n, keys = 0, line.keys
    for at in range(np.uint64(lists.starts[feature]), np.uint64(lists.starts[feature + 1])):
        place = places[lists.rows[at]] - start & POSITION
        keys[np.uint64(n)] = np.int64(lists.codes[at]) << 32 | place
        n += place < len(rows)
    for i in range(n):
        place, keys[i] = keys[i] & POSITION, keys[i] >> 32
        line.picked_rows[i] = rows[np.uint64(place)]
        store(line.picked, i, fetch(entries, place))
    return n


@inner(forceinline=True)
def fill_histogram(line: Line, n_picked: int, common: int, node: np.record, totals: Floats, cells: Floats) -> None:
    rest = _sums(node, totals)
    for i in range(n_picked):
        add(cells, line.keys[i], fetch(line.picked, i))
        rest = minus(rest, fetch(line.picked, i))
    if as_tuple(rest)[COUNT]:
        add(cells, common, rest)


@inner(forceinline=True)
def insert_common(line: Line, length: int, common: int, node: np.record, totals: Floats, amounts: Floats) -> int:
    """Complete a line of picked rows, and return its new length. `amounts` is room for a number per slot."""
    rest = minus(_sums(node, totals), total(line.entries[:length]))
    count = as_tuple(rest)[COUNT]
    if count == 0:
        return length
    n_new = _amounts_left(line, length, totals, amounts) if line.slot_bits else 1
    at = _make_way(line, length, common, n_new)
    if not line.slot_bits:
        line.keys[at] = common << 32
        store(line.entries, at, rest)
        return length + 1
    count -= n_new - 1  # only the whole code's count matters, so every slot but the first claims one row
    for slot in range(len(totals)):
        if amounts[slot]:
            line.keys[at] = common << 32 | slot
            store(line.entries, at, (count, amounts[slot], amounts[slot], 0.0))
            at, count = at + 1, 1.0
    return length + n_new


@inner(forceinline=True)
def _make_way(line: Line, length: int, code: int, n_new: int) -> int:
    """Move the entries of higher codes along, and return where they began."""
    for at in range(length - 1, -1, -1):
        if line.keys[at] >> 32 <= code:
            return at + 1
        line.keys[at + n_new] = line.keys[at]
        store(line.entries, at + n_new, fetch(line.entries, at))
    return 0


@inner(forceinline=True)
def _amounts_left(line: Line, length: int, totals: Floats, amounts: Floats) -> int:
    """Returns how many slots have any."""
    for slot in range(len(totals)):
        amounts[slot] = totals[slot]
    for at in range(length):
        amounts[line.keys[at] & POSITION] -= line.entries[at, FIRST]
    n_slots = 0
    for slot in range(len(totals)):
        amounts[slot] *= amounts[slot] > TIE * totals[slot]
        n_slots += amounts[slot] > 0
    return n_slots


@inner(forceinline=True)
def _sums(node: np.record, totals: Floats) -> Four:
    """Of a node's entries, but for a regression's squares, which no search reads."""
    return as_four((float(node.end - node.start), node.weight, totals[0], totals[len(totals) - 1]))
