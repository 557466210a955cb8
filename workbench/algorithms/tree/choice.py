"""Which features a node tries, and which of their splits it takes."""

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.algorithms.tree.columns import Columns, Lists
from workbench.algorithms.tree.rules import TIE, Rules, information, purity
from workbench.algorithms.tree.search import Node, Scratch, best_of_levels, best_threshold
from workbench.algorithms.tree.shelves import count, plan_count
from workbench.algorithms.tree.state import NONE, Growth, contents
from workbench.algorithms.tree.tallies import COUNT, Line, line_up, read_codes
from workbench.algorithms.tree.uncommon import gather_marks, insert_common, may_vary, pick, reads_list
from workbench.core.arrays import Floats, Ints


@inner(forceinline=True)
def draw_features(lists: Lists, rules: Rules, growth: Growth) -> bool:
    """Draw those that the next node should try now, if any: `max_features`, then more until one allows a split."""
    cursor, features = growth.cursor[0], growth.features
    index, tried = cursor.n_searched, cursor.n_tried
    node = growth.nodes[index]
    size = node.end - node.start
    if (
        tried == len(features)
        or node.depth >= rules.max_depth
        or size < max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        or node.impurity <= rules.min_impurity
        or (index > 0 and cursor.n_leaves >= rules.max_leaf_nodes)
    ):
        return False
    for feature in features[tried - 1 if tried > rules.max_features else 0 : tried]:
        if growth.candidates[feature].purity > -np.inf:
            return False
    if tried:
        last = len(features) - 1
        while not may_vary(_draw(cursor, features, cursor.n_tried), growth.marks) and cursor.n_tried < last:
            growth.candidates[features[cursor.n_tried]].purity = -np.inf
            cursor.n_tried += 1
        cursor.n_drawn = cursor.n_tried + 1
    else:
        gather_marks(lists, contents(growth.rows, growth.entries, node)[0], growth.marks)
        cursor.n_drawn = min(rules.max_features, len(features))
        for place in range(cursor.n_drawn if rules.max_features < len(features) else 0):
            _draw(cursor, features, place)
    plan_count(growth, index, tried > 0)
    return True


@inner(forceinline=True)
def _draw(cursor: np.record, features: Ints, place: int) -> int:
    """Bring one of the features from this place onwards to it."""
    cursor.random = cursor.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    other = place + np.int64(cursor.random >> np.uint64(33)) % (len(features) - place)
    features[place], features[other] = features[other], features[place]
    return features[place]


@inner
def search(
    columns: Columns, slots: Ints, rules: Rules, growth: Growth, line: Line, work: Scratch, first: int, last: int
) -> None:
    """Find the next node's candidates on `features[first:last]`."""
    cursor, starts = growth.cursor[0], growth.starts
    if cursor.to_count != NONE:
        count(columns, growth, line, growth.features[first:last])
    node, shelf = growth.nodes[cursor.n_searched], growth.notes[cursor.n_searched].shelf
    whole = Node(float(node.end - node.start), node.weight, growth.totals[cursor.n_searched])
    # No later feature can beat a split that leaves no impurity, though the root lists them all.
    unsplit, is_settled = purity(whole.totals, node.weight, rules, work.x_log_x), False
    perfect = unsplit + node.impurity * node.weight - _slack(unsplit, node) / 2
    for feature in growth.features[first:last]:
        best, n_bins = growth.candidates[feature], columns.n_bins[feature]
        best.purity = -np.inf
        if is_settled or not may_vary(feature, growth.marks):
            continue
        if shelf == NONE:
            cells, keys = line.entries, line.keys[: _line_up_node(columns, feature, slots, growth, line, work.left)]
        else:
            cells = growth.shelves[shelf][starts[feature] : starts[feature + 1]]
            keys = growth.cell_keys[: n_bins + (cells[n_bins, COUNT] > 0)]
        if len(keys) < 2:
            continue
        if columns.is_category[feature]:
            best_of_levels(cells, keys, line, n_bins, whole, rules, work, best)
        else:
            best_threshold(cells, keys, n_bins, columns.lows[feature], columns.highs[feature], whole, rules, work, best)
        is_settled = best.purity >= perfect and cursor.n_searched > 0 and not rules.gain_ratio


@inner(forceinline=True)
def _line_up_node(columns: Columns, feature: int, slots: Ints, growth: Growth, line: Line, amounts: Floats) -> int:
    index, lists = growth.cursor[0].n_searched, columns.lists
    node = growth.nodes[index]
    rows, entries = contents(growth.rows, growth.entries, node)
    is_listed = reads_list(lists, feature, len(rows), growth)
    if is_listed:
        n_picked = pick(lists, feature, growth.places, node.start, rows, entries, line)
        if not n_picked:
            return 0
        rows, entries = line.picked_rows[:n_picked], line.picked
    else:
        read_codes(columns.codes, feature, rows, line.keys)
    length = line_up(columns.n_bins[feature], rows, entries, slots, line)
    if is_listed:
        return insert_common(line, length, lists.common[feature], node, growth.totals[index], amounts)
    return length


@inner(forceinline=True)
def choose(rules: Rules, growth: Growth, x_log_x: Floats) -> bool:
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


@inner(forceinline=True)
def route(columns: Columns, slots: Ints, rules: Rules, growth: Growth, line: Line, work: Scratch) -> None:
    """Search the next node's chosen category again, and keep the branch of each code."""
    cursor, place = growth.cursor[0], 0
    node = growth.nodes[cursor.n_searched]
    while growth.features[place] != node.feature:
        place += 1
    search(columns, slots, rules, growth, line, work, np.int64(place), np.int64(place + 1))
    node.first_route, node.n_routes = cursor.n_routes, columns.n_bins[node.feature]
    cursor.n_routes += node.n_routes
    for code in range(node.n_routes):
        growth.routes[node.first_route + code] = work.branches[code]
        node.n_children = max(node.n_children, work.branches[code] + 1)


@inner(forceinline=True)
def _slack(unsplit: float, node: np.record) -> float:
    return TIE * (abs(unsplit) + node.impurity * node.weight)


@inner
def _inform(candidate: np.record) -> None:
    if candidate.share:
        candidate.information = information(candidate.share) + information(1 - candidate.share)
