"""The best split of one node on one feature, from the node's entries in that feature's order."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from workbench.algorithms.kernels import inner
from workbench.algorithms.lanes import Four, as_four, as_tuple, fetch, plus, store
from workbench.algorithms.tree.links import STAY
from workbench.algorithms.tree.ordering import POSITION, sort_keys
from workbench.algorithms.tree.rules import TIE, Rules, allows, information, purity, purity_of_two, term
from workbench.algorithms.tree.tallies import COUNT, FIRST, SECOND, WEIGHT, Line
from workbench.core.arrays import Floats, Ints

MOST_LEVELS_TRIED_IN_FULL = 10
CUTS_AT_ONCE = 256

CANDIDATE = np.dtype(
    [
        ("purity", np.float64),  # -inf if no split is allowed
        ("information", np.float64),
        ("share", np.float64),  # of the weight, in the first of two branches; it gives `information` when needed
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
    sums: Floats
    flat_sums: Floats
    scores: Floats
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
    entries: Floats,
    keys: Ints,
    gap_code: int,
    lows: Floats,
    highs: Floats,
    node: Node,
    rules: Rules,
    work: Scratch,
    best: np.record,
) -> None:
    """Entries move left in order. The gaps stay right in the first sweep, and start on the left in the second."""
    n = first_gap = len(keys)
    while first_gap > 0 and keys[first_gap - 1] >> 32 == gap_code:
        first_gap -= 1
    to_beat, best_at, best_weight, best_sweep = -np.inf, -1, 0.0, 0
    for sweep in range(2 if 0 < first_gap < n else 1):
        moved = _nothing_moved(node.totals, rules.entropy, work.left, work.x_log_x)
        start, end = first_gap - n if sweep else 0, min(first_gap - sweep, n - 1)
        while start < end:
            stop = min(start + CUTS_AT_ONCE, end if start >= 0 else 0)
            first = start if start >= 0 else start + n
            some, their_keys = entries[first : first + stop - start], keys[first:]
            moved = _move(some, their_keys, moved, node.totals, rules.entropy, work.left, work.x_log_x, work.sums)
            if start >= 0:
                scores = work.scores[: stop - start]
                most = _score(work.flat_sums, their_keys, node, rules, work.x_log_x, scores)
                for at in range(len(scores) if len(work.cut_purity) else 0):
                    work.cut_purity[their_keys[at] >> 32] = max(scores[at], work.cut_purity[their_keys[at] >> 32])
                if most > to_beat:
                    at, enough = 0, most - TIE * abs(most)
                    while scores[np.uint64(at)] < enough:
                        at += 1
                    best.purity, to_beat = scores[at], most + TIE * abs(most)
                    best_at, best_weight, best_sweep = start + at, work.sums[at, WEIGHT], sweep
            start = stop
    if best_at < 0:
        return
    best.share = best_weight / node.weight
    best.gap_branch = 1 - best_sweep if first_gap < n else int(2 * best_weight < node.weight)
    best.cut, following = keys[best_at] >> 32, best_at + 1
    while following < first_gap and entries[following, COUNT] == 0:
        following += 1
    if following == first_gap:
        best.threshold = np.inf
    else:
        below, above = highs[best.cut], lows[keys[following] >> 32]
        middle = below / 2 + above / 2
        best.threshold = middle if middle < above else below


@inner(forceinline=True)
def _nothing_moved(totals: Floats, entropy: bool, left: Floats, table: Floats) -> Four:
    right_terms = 0.0
    for slot in range(len(totals) if len(totals) > 2 else 0):
        left[slot] = 0
        right_terms += term(totals[slot], entropy, table)
    return as_four((0.0, 0.0, 0.0, right_terms))


@inner(forceinline=True)
def _move(
    entries: Floats, keys: Ints, moved: Four, totals: Floats, entropy: bool, left: Floats, table: Floats, sums: Floats
) -> Four:
    """Fill `sums` with all that has moved, after each entry. With slots, its amounts are each side's sum of terms."""
    if len(totals) <= 2:
        if len(entries) & 1:
            moved = plus(moved, fetch(entries, 0))
            store(sums, 0, moved)
        for at in range(len(entries) & 1, len(entries), 2):  # in pairs, so that half as many sums wait for the last
            entry = fetch(entries, at)
            store(sums, at, plus(moved, entry))
            moved = plus(moved, plus(entry, fetch(entries, at + 1)))
            store(sums, at + 1, moved)
        return moved
    for at in range(len(entries)):
        (count, weight, amount, _), slot = as_tuple(fetch(entries, at)), np.uint64(keys[at] & POSITION)
        before, total = left[slot], totals[slot]
        after = left[slot] = before + amount
        to_left = term(after, entropy, table) - term(before, entropy, table)
        to_right = term(total - after, entropy, table) - term(total - before, entropy, table)
        moved = plus(moved, (count, weight, to_left, to_right))
        store(sums, at, moved)
    return moved


@inner(forceinline=True)
def _score(sums: Floats, keys: Ints, node: Node, rules: Rules, table: Floats, scores: Floats) -> float:
    """Fill in the purity of a cut after each entry, and return the greatest."""
    # Without entropy the loop has no jumps, and compiles to vector instructions.
    n_slots = len(node.totals)
    if rules.entropy:
        _score_each(sums, keys, node, n_slots, rules, np.bool_(True), table, scores)
    elif n_slots == 1:
        _score_each(sums, keys, node, np.intp(1), rules, np.bool_(False), table, scores)
    else:
        _score_each(sums, keys, node, n_slots, rules, np.bool_(False), table, scores)
    return _greatest(scores)


@inner(forceinline=True)
def _score_each(
    sums: Floats, keys: Ints, node: Node, n_slots: int, rules: Rules, entropy: bool, table: Floats, scores: Floats
) -> None:
    first_total, second_total = node.totals[0], node.totals[n_slots - 1]
    for at in range(len(scores)):
        four = np.uint64(4 * at)
        count, weight = sums[four], sums[four + np.uint64(WEIGHT)]
        left, right = first, second = sums[four + np.uint64(FIRST)], sums[four + np.uint64(SECOND)]
        if n_slots <= 2:
            left, right = term(first, entropy, table), term(first_total - first, entropy, table)
        if n_slots == 2:
            left, right = left + term(second, entropy, table), right + term(second_total - second, entropy, table)
        both = purity_of_two((left, right), weight, node.weight, entropy, rules.l2, table)
        ends_code = keys[at] >> 32 != keys[np.uint64(at + 1)] >> 32
        scores[at] = both if ends_code & allows(rules, count, node.size, weight, node.weight) else -np.inf


@inner(fastmath={"nnan", "nsz"}, forceinline=True)
def _greatest(scores: Floats) -> float:
    most = -np.inf
    for at in range(len(scores)):
        most = scores[at] if scores[at] > most else most
    return most


@inner
def best_of_levels(
    entries: Floats, keys: Ints, line: Line, gap_code: int, node: Node, rules: Rules, work: Scratch, best: np.record
) -> None:
    """Fill one row of `work.levels` for each level that occurs, gaps last, list their codes in `work.present`,
    and share them out."""
    levels, n_present = work.levels, 0
    for at in range(len(keys)):
        code, slot = keys[at] >> 32, keys[at] & POSITION
        if entries[at, COUNT] == 0:
            continue
        if n_present == 0 or code != work.present[n_present - 1]:
            work.present[n_present] = code
            for column in range(levels.shape[1]):
                levels[n_present, column] = 0
            n_present += 1
        for lane in range(4 if len(node.totals) == 2 else 3):
            levels[n_present - 1, lane + (slot if lane == FIRST else 0)] += entries[at, lane]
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
        best.purity, best.information, best.share, best.gap_branch = children, bits, 0, heaviest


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
            best.share = best_weight / node.weight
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
