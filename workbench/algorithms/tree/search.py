"""The best split of one node on one feature.

A set of rows has a weight w and a total s_k per class (for regression one total, of w·y). Its purity is
    sum(s_k²) / w                  for Gini and squared error,
    sum(s_k log s_k) - w log w     for entropy,
and a split's gain is the purity of its children less that of the node, over w.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.ordering import POSITION, sort_keys
from workbench.algorithms.tree.structure import STAY
from workbench.core.arrays import Floats, Ints

TIE = 1e-11
"""Purities this close, relatively, are equal, and the earlier split wins."""
MOST_LEVELS_TRIED_IN_FULL = 10
COUNT, WEIGHT, TOTALS = 0, 1, 2

ENTRY = np.dtype([("amount", np.float64), ("weight", np.float64), ("slot", np.uint32), ("count", np.int32)], align=True)
"""One row, or several that share a code and a class: it adds `amount` to total number `slot`."""
CANDIDATE = np.dtype(
    [("purity", np.float64), ("information", np.float64), ("threshold", np.float64), ("gap_branch", np.int64)]
)


class Rules(NamedTuple):
    entropy: bool
    multiway: bool
    gain_ratio: bool
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    max_leaf_nodes: int
    max_features: int
    min_impurity: float
    min_gain: float
    min_impurity_decrease: float


class Scratch(NamedTuple):
    entries: np.ndarray
    """The node's rows, then room for as many pooled entries."""
    keys: Ints
    spare: Ints
    counts: Ints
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
    candidates: np.ndarray
    root_candidates: np.ndarray


@inner(inline="always")
def term(s: float, entropy: bool, x_log_x: Floats) -> float:
    if not entropy:
        return s * s
    if s <= 0:
        return 0.0
    return x_log_x[int(s)] if s < len(x_log_x) and s == int(s) else s * np.log2(s)


@inner(inline="always")
def purity(terms: float, weight: float, entropy: bool, x_log_x: Floats) -> float:
    return terms - term(weight, entropy, x_log_x) if entropy else terms / weight


@inner
def _information(share: float) -> float:
    return -share * np.log2(share) if share > 0 else 0.0


@inner(forceinline=True)
def search(
    columns: Columns, feature: int, rows: Ints, totals: Floats, weight: float, rules: Rules, work: Scratch
) -> None:
    """Fill in `work.candidates[feature]`; its purity is -inf if no split is allowed."""
    work.candidates[feature].purity = -np.inf
    if not columns.is_category[feature]:
        n_keys = _entries_in_order(columns.codes[feature], columns.n_bins[feature], rows, len(totals), work)
        _best_threshold(columns, feature, work.keys[:n_keys], len(rows), totals, weight, rules, work)
        return
    n_bins = columns.n_bins[feature]
    n_present = _tally_levels(columns.codes[feature], n_bins, rows, work)
    if n_present < 2:
        return
    if rules.multiway:
        _branch_per_level(n_bins, n_present, weight, rules, work, work.candidates[feature])
    else:
        _best_subset(n_bins, n_present, len(rows), totals, weight, rules, work, work.candidates[feature])


@inner(forceinline=True)
def _entries_in_order(codes: Ints, n_bins: int, rows: Ints, n_slots: int, work: Scratch) -> int:
    """Fill `work.keys` with the entries by code, pooled if the codes are few. Returns how many."""
    n, entries, keys = len(rows), work.entries, work.keys
    n_cells = (n_bins + 1) * n_slots
    if n_cells > n:
        for i in range(n):
            keys[i] = np.int64(codes[rows[i]]) << 32 | i
        sort_keys(keys, work.spare, work.counts, n, n_bins)
        return n
    cells = entries[n : n + n_cells]
    for at in range(n_cells):
        cells[at].amount, cells[at].weight, cells[at].count, cells[at].slot = 0, 0, 0, at % n_slots
    for i in range(n):
        cell = cells[np.uint64(codes[rows[i]] * n_slots + entries[i].slot)]
        cell.amount += entries[i].amount
        cell.weight += entries[i].weight
        cell.count += 1
    n_keys = 0
    for at in range(n_cells):
        if cells[at].count:
            keys[n_keys] = (at // n_slots) << 32 | (n + at)
            n_keys += 1
    return n_keys


@inner(forceinline=True)
def _best_threshold(
    columns: Columns, feature: int, keys: Ints, n_rows: int, totals: Floats, weight: float, rules: Rules, work: Scratch
) -> None:
    best, left, entropy, table = work.candidates[feature], work.left, rules.entropy, work.x_log_x
    gap_code, values = columns.n_bins[feature], columns.values[feature]
    n = first_gap = len(keys)
    while first_gap > 0 and keys[first_gap - 1] >> 32 == gap_code:
        first_gap -= 1
    to_beat, best_at, best_weight, best_sweep = -np.inf, -1, 0.0, 0
    # Entries move left one by one. The gaps go last in the first sweep, and first in the second.
    for sweep in range(2 if 0 < first_gap < n else 1):
        left_terms, right_terms, left_weight, left_count = 0.0, 0.0, 0.0, 0
        for slot in range(len(totals)):
            left[slot] = 0
            right_terms += term(totals[slot], entropy, table)
        for at in range(sweep * (first_gap - n), min(first_gap - sweep, n - 1)):
            entry = work.entries[np.uint64(keys[at] & POSITION)]
            before, total = left[entry.slot], totals[entry.slot]
            after = left[entry.slot] = before + entry.amount
            left_terms += term(after, entropy, table) - term(before, entropy, table)
            right_terms += term(total - after, entropy, table) - term(total - before, entropy, table)
            left_weight += entry.weight
            left_count += entry.count
            if at < 0 or keys[at] >> 32 == keys[at + 1] >> 32 or left_weight >= weight:
                continue
            if min(left_count, n_rows - left_count) < rules.min_samples_leaf:
                continue
            both = purity(left_terms, left_weight, entropy, table)
            both += purity(right_terms, weight - left_weight, entropy, table)
            if len(work.cut_purity):
                work.cut_purity[keys[at] >> 32] = max(both, work.cut_purity[keys[at] >> 32])
            if both > to_beat:
                best.purity, to_beat = both, both + TIE * abs(both)
                best_at, best_weight, best_sweep = at, left_weight, sweep
    if best_at < 0:
        return
    best.information = _information(best_weight / weight) + _information(1 - best_weight / weight)
    best.gap_branch = 1 - best_sweep if first_gap < n else int(2 * best_weight < weight)
    if best_at + 1 == first_gap:
        best.threshold = np.inf
    else:
        below, above = values[keys[best_at] >> 32], values[keys[best_at + 1] >> 32]
        middle = below / 2 + above / 2
        best.threshold = middle if middle < above else below


@inner
def _tally_levels(codes: Ints, n_bins: int, rows: Ints, work: Scratch) -> int:
    """Fill one row of `work.levels` for each level that occurs, gaps last, and list their codes in `work.present`."""
    place, levels = work.branches, work.levels
    for code in range(n_bins + 1):
        place[code] = STAY
    for row in rows:
        place[codes[row]] = 0
    n_present = 0
    for code in range(n_bins + 1):
        if place[code] != STAY:
            place[code], work.present[n_present] = n_present, code
            for column in range(levels.shape[1]):
                levels[n_present, column] = 0
            n_present += 1
    for i in range(len(rows)):
        level, entry = place[codes[rows[i]]], work.entries[i]
        levels[level, COUNT] += 1
        levels[level, WEIGHT] += entry.weight
        levels[level, TOTALS + entry.slot] += entry.amount
    return n_present


@inner
def _branch_per_level(n_bins: int, n_present: int, weight: float, rules: Rules, work: Scratch, best: np.record) -> None:
    """Gaps join the heaviest branch. As in C4.5, two branches must reach the least leaf size, not all."""
    levels, has_gaps = work.levels, work.present[n_present - 1] == n_bins
    n_branches, heaviest = n_present - int(has_gaps), 0
    for level in range(n_branches):
        if levels[level, WEIGHT] > levels[heaviest, WEIGHT]:
            heaviest = level
    if has_gaps:
        for column in range(levels.shape[1]):
            levels[heaviest, column] += levels[n_branches, column]
    children, information, large_enough = 0.0, 0.0, 0
    for level in range(n_branches):
        terms = 0.0
        for column in range(TOTALS, levels.shape[1]):
            terms += term(levels[level, column], rules.entropy, work.x_log_x)
        children += purity(terms, levels[level, WEIGHT], rules.entropy, work.x_log_x)
        information += _information(levels[level, WEIGHT] / weight)
        large_enough += levels[level, COUNT] >= rules.min_samples_leaf
    if large_enough >= 2:
        best.purity, best.information, best.gap_branch = children, information, heaviest


@inner
def _best_subset(
    n_bins: int,
    n_present: int,
    n_rows: int,
    totals: Floats,
    weight: float,
    rules: Rules,
    work: Scratch,
    best: np.record,
) -> None:
    """Levels change sides one at a time: in order of their mean, which finds the best subset for two classes and
    for regression; through every subset for a few levels; otherwise in order of each class's share in turn."""
    levels, left, side, n_slots = work.levels, work.left, work.side, len(totals)
    in_full = n_slots > 2 and n_present <= MOST_LEVELS_TRIED_IN_FULL
    to_beat = -np.inf
    for sweep in range(1 if in_full or n_slots <= 2 else n_slots):
        if not in_full:
            _order_by_mean(n_present, TOTALS + sweep, work)
        left_weight, left_count = 0.0, 0.0
        for slot in range(n_slots):
            left[slot] = 0
        for level in range(n_present):
            side[level] = 1
        for move in range(1, 1 << (n_present - 1) if in_full else n_present):
            level = 0 if in_full else work.keys[move - 1] & POSITION
            while in_full and not move >> level & 1:  # the Gray code changes one level per subset
                level += 1
            side[level] ^= 1
            sign = 1 - 2 * side[level]
            left_count += sign * levels[level, COUNT]
            left_weight += sign * levels[level, WEIGHT]
            left_terms, right_terms = 0.0, 0.0
            for slot in range(n_slots):
                left[slot] += sign * levels[level, TOTALS + slot]
                left_terms += term(left[slot], rules.entropy, work.x_log_x)
                right_terms += term(totals[slot] - left[slot], rules.entropy, work.x_log_x)
            if min(left_count, n_rows - left_count) < rules.min_samples_leaf or not 0 < left_weight < weight:
                continue
            both = purity(left_terms, left_weight, rules.entropy, work.x_log_x)
            both += purity(right_terms, weight - left_weight, rules.entropy, work.x_log_x)
            if both > to_beat:
                best.purity, to_beat = both, both + TIE * abs(both)
                best.information = _information(left_weight / weight) + _information(1 - left_weight / weight)
                best.gap_branch = int(2 * left_weight < weight)
                for code in range(n_bins + 1):  # levels that this node never saw follow the majority
                    work.branches[code] = best.gap_branch
                for level in range(n_present):
                    work.branches[work.present[level]] = side[level]
                best.gap_branch = work.branches[n_bins]


@inner
def _order_by_mean(n_present: int, column: int, work: Scratch) -> None:
    levels, low, high, steps = work.levels, np.inf, -np.inf, (1 << 30) - 1
    for level in range(n_present):
        mean = levels[level, column] / levels[level, WEIGHT]
        low, high = min(low, mean), max(high, mean)
    for level in range(n_present):
        above = levels[level, column] / levels[level, WEIGHT] - low
        work.keys[level] = (int(above / (high - low) * steps) if high > low else 0) << 32 | level
    sort_keys(work.keys, work.spare, work.counts, n_present, steps)
