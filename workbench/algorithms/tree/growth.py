"""The kernel that grows a tree, best split first. It can stop between any two features and carry on later."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import inner, kernel
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.ordering import pop, push
from workbench.algorithms.tree.search import TIE, Rules, Scratch, purity, search, term
from workbench.algorithms.tree.structure import NEVER
from workbench.core.arrays import Floats, Ints

CURSOR = np.dtype(
    [(name, np.int64) for name in ("n_nodes", "n_searched", "n_tried", "n_usable", "n_queued", "n_routes", "n_leaves")]
    + [("random", np.uint64), ("settled_weight", np.float64)]
)


class Targets(NamedTuple):
    slots: Ints
    """Each row's class; zeros for regression."""
    values: Floats
    """Ones for classification; y less its mean for regression."""
    weights: Floats


class Growth(NamedTuple):
    nodes: np.ndarray
    totals: Floats
    heap: Floats
    routes: Ints
    rows: Ints
    features: Ints
    cursor: np.ndarray


@kernel
def grow(columns: Columns, targets: Targets, rules: Rules, growth: Growth, work: Scratch, budget: int) -> bool:
    """Do about `budget` row visits, or until the arrays need more room. Returns whether the tree is finished."""
    cursor, widest = growth.cursor[0], len(work.branches)
    while (
        budget > 0 and cursor.n_nodes + widest <= len(growth.nodes) and cursor.n_routes + widest <= len(growth.routes)
    ):
        if cursor.n_nodes == 0:
            _add_node(targets, rules, growth, work, cursor.n_nodes, cursor.n_nodes, len(growth.rows))
        elif cursor.n_searched < cursor.n_nodes:
            budget -= _search_next_feature(columns, targets, rules, growth, work)
        elif cursor.n_queued > 0 and cursor.n_leaves < rules.max_leaf_nodes:
            index = pop(growth.heap, cursor.n_queued)
            cursor.n_queued -= 1
            if cursor.n_leaves + growth.nodes[index].n_children - 1 <= rules.max_leaf_nodes:
                _split(columns, targets, rules, growth, work, index)
        else:
            return True
    return False


@inner
def _add_node(targets: Targets, rules: Rules, growth: Growth, work: Scratch, parent: int, start: int, end: int) -> None:
    index = growth.cursor[0].n_nodes
    growth.cursor[0].n_nodes += 1
    node, totals = growth.nodes[index], growth.totals[index]
    weight, squares, is_mixed, first = 0.0, 0.0, False, growth.rows[start]
    for row in growth.rows[start:end]:
        amount = targets.weights[row] * targets.values[row]
        totals[targets.slots[row]] += amount
        weight += targets.weights[row]
        squares += amount * targets.values[row]
        is_mixed |= (targets.slots[row] != targets.slots[first]) | (targets.values[row] != targets.values[first])
    node.parent, node.depth = parent, growth.nodes[parent].depth + 1 if index else 0
    node.start, node.end, node.weight, node.first_child = start, end, weight, NEVER
    impurity = ((0 if rules.entropy else squares) - _node_purity(totals, weight, rules, work)) / weight
    node.impurity = max(impurity, 1e-300) if is_mixed else 0


@inner
def _node_purity(totals: Floats, weight: float, rules: Rules, work: Scratch) -> float:
    terms = 0.0
    for total in totals:
        terms += term(total, rules.entropy, work.x_log_x)
    return purity(terms, weight, rules.entropy, work.x_log_x)


@inner(forceinline=True)
def _search_next_feature(columns: Columns, targets: Targets, rules: Rules, growth: Growth, work: Scratch) -> int:
    cursor, features = growth.cursor[0], growth.features
    index, tried = cursor.n_searched, cursor.n_tried
    node, totals = growth.nodes[index], growth.totals[index]
    rows = growth.rows[node.start : node.end]
    may_split = (
        node.depth < rules.max_depth
        and len(rows) >= max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        and node.impurity > rules.min_impurity
    )
    if may_split and tried < len(features) and (tried < rules.max_features or cursor.n_usable == 0):
        if tried == 0:
            for i in range(len(rows)):
                entry, row = work.entries[i], rows[i]
                entry.slot, entry.weight, entry.count = targets.slots[row], targets.weights[row], 1
                entry.amount = targets.weights[row] * targets.values[row]
        if rules.max_features < len(features):
            cursor.random = cursor.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = tried + np.int64(cursor.random >> np.uint64(33)) % (len(features) - tried)
            features[tried], features[other] = features[other], features[tried]
        search(columns, np.int64(features[tried]), rows, totals, node.weight, rules, work)
        cursor.n_usable += work.candidates[features[tried]].purity > -np.inf
        cursor.n_tried += 1
        return len(rows) + 20 * len(totals)
    for feature in features[: tried if index == 0 else 0]:
        work.root_candidates[feature] = work.candidates[feature]
    if cursor.n_usable and _choose(columns, rules, growth, work, index):
        push(growth.heap, cursor.n_queued, node.gain * node.weight, index)
        cursor.n_queued += 1
    else:
        cursor.settled_weight += node.weight
    cursor.n_searched, cursor.n_tried, cursor.n_usable = index + 1, 0, 0
    return 1


@inner
def _choose(columns: Columns, rules: Rules, growth: Growth, work: Scratch, index: int) -> bool:
    """Write the best candidate into the node. Returns whether it is good enough."""
    cursor, node, totals = growth.cursor[0], growth.nodes[index], growth.totals[index]
    tried, unsplit = growth.features[: cursor.n_tried], _node_purity(totals, node.weight, rules, work)
    slack = TIE * (abs(unsplit) + node.impurity * node.weight)
    average = 0.0
    for feature in tried:
        average += max(work.candidates[feature].purity - unsplit, 0) / cursor.n_usable
    best_score, best = -np.inf, tried[0]
    for feature in tried:
        score = work.candidates[feature].purity - unsplit
        if rules.gain_ratio:
            score = score / work.candidates[feature].information if score >= average - slack else -np.inf
        if score > best_score + slack:
            best_score, best = score, feature
    chosen = work.candidates[best]
    gain = max(chosen.purity - unsplit, 0) / node.weight
    if gain < rules.min_gain or gain * node.weight / growth.nodes[0].weight < rules.min_impurity_decrease:
        return False
    node.feature, node.threshold, node.gap_branch, node.n_children = best, chosen.threshold, chosen.gap_branch, 2
    node.gain, node.split_information = gain, chosen.information
    if columns.is_category[best]:
        search(columns, best, growth.rows[node.start : node.end], totals, node.weight, rules, work)
        node.first_route, node.n_routes = cursor.n_routes, columns.n_bins[best]
        cursor.n_routes += node.n_routes
        for code in range(node.n_routes):
            growth.routes[node.first_route + code] = work.branches[code]
            node.n_children = max(node.n_children, work.branches[code] + 1)
    return True


@inner
def _split(columns: Columns, targets: Targets, rules: Rules, growth: Growth, work: Scratch, index: int) -> None:
    """Sort the node's rows by branch, keeping their order within each, and add a child per branch."""
    node, ends = growth.nodes[index], work.side
    rows, codes = growth.rows[node.start : node.end], columns.codes[node.feature]
    for branch in range(node.n_children):
        ends[branch] = 0
    for i in range(len(rows)):
        code = codes[rows[i]]
        if code == columns.n_bins[node.feature]:
            branch = node.gap_branch
        elif node.n_routes:
            branch = growth.routes[node.first_route + code]
        else:
            branch = columns.values[node.feature, code] > node.threshold
        work.keys[i], work.spare[i] = branch, rows[i]
        ends[branch] += 1
    total = 0
    for branch in range(node.n_children):
        ends[branch], total = total, total + ends[branch]
    for i in range(len(rows)):
        rows[ends[work.keys[i]]] = work.spare[i]
        ends[work.keys[i]] += 1
    first_child, start = growth.cursor[0].n_nodes, np.int64(node.start)
    for branch in range(node.n_children):
        _add_node(targets, rules, growth, work, index, start, node.start + ends[branch])
        start = node.start + ends[branch]
    node.first_child = first_child
    growth.cursor[0].n_leaves += node.n_children - 1
