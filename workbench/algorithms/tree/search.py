"""The best split of one node on one feature, from the node's entries in that feature's order."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from workbench.algorithms.kernels import inner
from workbench.algorithms.tree.lanes import fetch, plus
from workbench.algorithms.tree.links import STAY
from workbench.algorithms.tree.ordering import POSITION, sort_keys
from workbench.algorithms.tree.rules import TIE, Rules, allows, information, purity, purity_of_two, term
from workbench.algorithms.tree.tallies import COUNT, FIRST, NOTHING, SECOND, WEIGHT, Line
from workbench.core.arrays import Floats, Ints

MOST_LEVELS_TRIED_IN_FULL = 10

CANDIDATE = np.dtype(
    [
        ("purity", np.float64),  # -inf if no split is allowed
        ("information", np.float64),
        ("threshold", np.float64),
        ("gap_branch", np.int32),
        ("cut", np.int32),  # the last code that goes to the first child
    ]
)


class Node(NamedTuple):
    size: float
    weight: float
    totals: Floats


class Scratch(NamedTuple):
    left: Floats
    levels: Floats
    """(levels, 2 + classes): count, weight and totals."""
    present: Ints
    side: Ints
    branches: Ints
    """After a search on a category: the branch of each code."""
    x_log_x: Floats
    cut_purity: Floats
    """By code, for pictures of every threshold's score; empty while growing."""


@inner(forceinline=True)
def best_threshold(
    line: Line,
    n: int,
    gap_code: int,
    lows: Floats,
    highs: Floats,
    node: Node,
    rules: Rules,
    work: Scratch,
    best: np.record,
) -> None:
    keys, first_gap = line.keys, n
    while first_gap > 0 and keys[first_gap - 1] >> 32 == gap_code:
        first_gap -= 1
    to_beat, best_at, best_weight, best_sweep = -np.inf, -1, 0.0, 0
    # The gaps go right in the first sweep, and left in the second.
    for sweep in range(2 if 0 < first_gap < n else 1):
        span = first_gap if sweep else n, n, min(first_gap - sweep, n - 1)
        # With constants for arguments, the usual case compiles to a loop of its own.
        if rules.entropy or line.slot_bits or len(work.cut_purity):
            both, at, weight = _sweep(line, span, node, rules, work, np.bool_(False))
        else:
            both, at, weight = _sweep(line, span, node, rules, work, np.bool_(True))
        if both > to_beat:
            best.purity, to_beat = both, both + TIE * abs(both)
            best_at, best_weight, best_sweep = at, weight, sweep
    if best_at < 0:
        return
    best.information = best_weight / node.weight
    best.information = information(best.information) + information(1 - best.information)
    best.gap_branch = 1 - best_sweep if first_gap < n else int(2 * best_weight < node.weight)
    best.cut = keys[best_at] >> 32
    if best_at + 1 == first_gap:
        best.threshold = np.inf
    else:
        below, above = highs[best.cut], lows[keys[best_at + 1] >> 32]
        middle = below / 2 + above / 2
        best.threshold = middle if middle < above else below


@inner(forceinline=True)
def _sweep(
    line: Line, span: tuple[int, int, int], node: Node, rules: Rules, work: Scratch, is_usual: bool
) -> tuple[float, int, float]:
    """Entries move left one by one: first `span[0]` to `span[1]`, then those up to `span[2]`, each of which may end
    the left side. Returns the best purity, the last entry on its left, and the weight there."""
    keys, totals, left, table = line.keys, node.totals, work.left, work.x_log_x
    entropy, has_slots = rules.entropy and not is_usual, line.slot_bits > 0 and not is_usual
    first, second, is_pair = totals[0], totals[len(totals) - 1], 1.0 * (len(totals) == 2)
    moved, left_terms, right_terms = NOTHING, 0.0, 0.0
    for slot in range(len(totals) if has_slots else 0):
        left[slot] = 0
        right_terms += term(totals[slot], entropy, table)
    to_beat, best, best_at, best_weight = -np.inf, -np.inf, -1, 0.0
    for step in range(span[0] - span[1], span[2]):
        at = np.uint64(step + span[1] if step < 0 else step)
        entry = fetch(line.entries, at)
        moved = plus(moved, entry)
        if has_slots:
            own = np.uint64(keys[at] & POSITION)
            before, total = left[own], totals[own]
            after = left[own] = before + entry[FIRST]
            left_terms += term(after, entropy, table) - term(before, entropy, table)
            right_terms += term(total - after, entropy, table) - term(total - before, entropy, table)
        if step < 0 or keys[at] >> 32 == keys[at + np.uint64(1)] >> 32:
            continue
        if not allows(rules, moved[COUNT], node.size, moved[WEIGHT], node.weight):
            continue
        if not has_slots:
            left_terms = term(moved[FIRST], entropy, table) + term(moved[SECOND] * is_pair, entropy, table)
            right_terms = term(first - moved[FIRST], entropy, table)
            right_terms += term((second - moved[SECOND]) * is_pair, entropy, table)
        both = purity_of_two((left_terms, right_terms), moved[WEIGHT], node.weight, entropy, rules.l2, table)
        if not is_usual and len(work.cut_purity):
            work.cut_purity[keys[at] >> 32] = max(both, work.cut_purity[keys[at] >> 32])
        if both > to_beat:
            to_beat, best, best_at, best_weight = both + TIE * abs(both), both, step, moved[WEIGHT]
    return best, best_at, best_weight


@inner
def best_of_levels(line: Line, n: int, gap_code: int, node: Node, rules: Rules, work: Scratch, best: np.record) -> None:
    """Fill one row of `work.levels` for each level that occurs, gaps last, list their codes in `work.present`,
    and share them out."""
    levels, n_present = work.levels, 0
    for at in range(n):
        code, slot = line.keys[at] >> 32, line.keys[at] & POSITION
        if n_present == 0 or code != work.present[n_present - 1]:
            work.present[n_present] = code
            for column in range(levels.shape[1]):
                levels[n_present, column] = 0
            n_present += 1
        for lane in range(4 if len(node.totals) == 2 else 3):
            levels[n_present - 1, lane + (slot if lane == FIRST else 0)] += line.entries[at, lane]
    if n_present < 2:
        return
    if rules.multiway:
        _branch_per_level(gap_code, n_present, node.weight, rules, work, best)
    else:
        _best_subset(line, gap_code, n_present, node, rules, work, best)


@inner
def _branch_per_level(
    gap_code: int, n_present: int, weight: float, rules: Rules, work: Scratch, best: np.record
) -> None:
    """Gaps join the heaviest branch. As in C4.5, two branches must reach the least leaf size, not all."""
    levels, has_gaps = work.levels, work.present[n_present - 1] == gap_code
    n_branches, heaviest = n_present - int(has_gaps), 0
    for code in range(gap_code):
        work.branches[code] = STAY
    for level in range(n_branches):
        work.branches[work.present[level]] = level
        if levels[level, WEIGHT] > levels[heaviest, WEIGHT]:
            heaviest = level
    if has_gaps:
        for column in range(levels.shape[1]):
            levels[heaviest, column] += levels[n_branches, column]
    children, bits, large_enough = 0.0, 0.0, 0
    for level in range(n_branches):
        children += purity(levels[level][FIRST:], levels[level, WEIGHT], rules, work.x_log_x)
        bits += information(levels[level, WEIGHT] / weight)
        large_enough += levels[level, COUNT] >= rules.min_samples_leaf
    if large_enough >= 2:
        best.purity, best.information, best.gap_branch = children, bits, heaviest


@inner
def _best_subset(
    line: Line, gap_code: int, n_present: int, node: Node, rules: Rules, work: Scratch, best: np.record
) -> None:
    """Levels change sides one at a time: in order of their mean, which finds the best subset for two classes and
    for regression; through every subset for a few levels; otherwise in order of each class's share in turn."""
    levels, left, side, order, n_slots = work.levels, work.left, work.side, line.keys, len(node.totals)
    in_full = n_slots > 2 and n_present <= MOST_LEVELS_TRIED_IN_FULL
    to_beat, best_weight = -np.inf, 0.0
    for sweep in range(1 if in_full or n_slots <= 2 else n_slots):
        if not in_full:
            _order_by_mean(levels[:n_present], FIRST + sweep, order, line.spare, line.counts)
        left_weight, left_count, best_move = 0.0, 0.0, 0
        for slot in range(n_slots):
            left[slot] = 0
        for level in range(n_present):
            side[level] = 1
        for move in range(1, 1 << (n_present - 1) if in_full else n_present):
            level = trailing_zeros(move) if in_full else order[move - 1] & POSITION  # a Gray code, if in full
            side[level] ^= 1
            sign = 1 - 2 * side[level]
            left_count += sign * levels[level, COUNT]
            left_weight += sign * levels[level, WEIGHT]
            left_terms, right_terms = 0.0, 0.0
            for slot in range(n_slots):
                left[slot] += sign * levels[level, FIRST + slot]
                left_terms += term(left[slot], rules.entropy, work.x_log_x)
                right_terms += term(node.totals[slot] - left[slot], rules.entropy, work.x_log_x)
            if allows(rules, left_count, node.size, left_weight, node.weight):
                terms = left_terms, right_terms
                both = purity_of_two(terms, left_weight, node.weight, rules.entropy, rules.l2, work.x_log_x)
                if both > to_beat:
                    best.purity, to_beat, best_move, best_weight = both, both + TIE * abs(both), move, left_weight
        if best_move:
            for code in range(gap_code + 1):  # levels that this node never saw follow the majority
                work.branches[code] = 2 * best_weight < node.weight
            for place in range(n_present):
                is_left = (best_move ^ best_move >> 1) >> place & 1 if in_full else int(place < best_move)
                work.branches[work.present[place if in_full else order[place] & POSITION]] = 1 - is_left
            best.information = information(best_weight / node.weight) + information(1 - best_weight / node.weight)
            best.gap_branch = work.branches[gap_code]


@inner
def _order_by_mean(levels: Floats, column: int, keys: Ints, spare: Ints, counts: Ints) -> None:
    low, high, steps = np.inf, -np.inf, (1 << 30) - 1
    for level in range(len(levels)):
        mean = levels[level, column] / levels[level, WEIGHT]
        low, high = min(low, mean), max(high, mean)
    for level in range(len(levels)):
        above = levels[level, column] / levels[level, WEIGHT] - low
        keys[level] = (int(above / (high - low) * steps) if high > low else 0) << 32 | level
    sort_keys(keys, spare, counts, len(levels), steps)
