"""The kernel that grows a tree. It can stop between any two nodes and carry on later."""

import numpy as np

from workbench.algorithms.board import claim, close, finish, offer, wait_for_offer, wait_until_finished
from workbench.algorithms.kernels import kernel
from workbench.algorithms.lanes import fetch
from workbench.algorithms.tree.choice import choose, draw_features, route, search
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.ordering import pop, push
from workbench.algorithms.tree.routing import add_node, enter_rows, move_rows, total
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.search import Scratch
from workbench.algorithms.tree.shelves import hand_down_shelf, vacate
from workbench.algorithms.tree.state import NONE, Growth, Targets
from workbench.algorithms.tree.tallies import ROWS_IN_CACHE, Line
from workbench.algorithms.tree.uncommon import note_places

PATIENCE = 40_000
"""How often a waiting thread looks at the board: for a millisecond or less, and longer with many rows."""


@kernel
def grow(
    columns: Columns,
    targets: Targets,
    rules: Rules,
    growth: Growth,
    line: Line,
    work: Scratch,
    budget: int,
    large: int,
    wide_share: int,
    leads: bool,
) -> bool:
    """Do about `budget` row visits, or until the arrays need more room. Returns whether the tree is finished.

    A search of over `large` visits goes on the board, where calls that do not lead may help with it. Each share of
    features reads the node's entries anew, so a share is `wide_share` of them if the entries do not stay in cache.
    """
    cursor, widest, board = growth.cursor[0], len(work.branches), growth.board
    # A helper that left while the leader moved the root's rows would miss the rest of this call.
    patience, is_finished = PATIENCE + 4 * cursor.n_rows, False
    while (
        budget > 0 and cursor.n_nodes + widest <= len(growth.nodes) and cursor.n_routes + widest <= len(growth.routes)
    ):
        index = cursor.n_searched
        if not leads and not wait_for_offer(board, patience):
            break
        if not leads or cursor.n_tried < cursor.n_drawn:
            first, last = claim(board, leads)
            if first < last:
                search(columns, targets.slots, rules, growth, line, work, first, last)
                budget -= cursor.feature_cost * (last - first)
                finish(board, last - first)
            elif leads and wait_until_finished(board, patience):
                cursor.n_tried, cursor.to_count = cursor.n_drawn, NONE
            elif leads:
                break
        elif cursor.n_nodes == 0:
            enter_rows(targets, growth.rows[0][: cursor.n_rows], growth.entries[0], growth.totals.shape[1])
            note_places(growth.rows[0], index, cursor.n_rows, growth.places)
            sums = total(growth.entries[0][: cursor.n_rows])
            add_node(targets, rules, growth, work.x_log_x, index, index, cursor.n_rows, sums)
        elif index < cursor.n_nodes and draw_features(columns.lists, rules, growth):
            first, last = cursor.n_tried, cursor.n_drawn
            if cursor.feature_cost * (last - first) > large:
                counted = growth.nodes[max(cursor.to_count, 0)]
                least = wide_share if counted.end - counted.start > 2 * ROWS_IN_CACHE else 2
                share = max(1 if cursor.to_count == NONE else least, large // 4 // cursor.feature_cost)
                offer(board, first, last, share)
            else:
                search(columns, targets.slots, rules, growth, line, work, first, last)
                budget -= cursor.feature_cost * (last - first)
                cursor.n_tried, cursor.to_count = last, NONE
        elif index < cursor.n_nodes:
            node = growth.nodes[index]
            if choose(rules, growth, work.x_log_x):
                if columns.is_category[node.feature]:
                    route(columns, targets.slots, rules, growth, line, work)
                push(growth.heap, cursor.n_queued, index if rules.depth_first else node.gain * node.weight, index)
                cursor.n_queued += 1
            else:
                cursor.settled_weight += node.weight
            if not node.n_children or rules.max_features < len(growth.features):
                vacate(growth.notes[index], growth.free_shelves, cursor)
            cursor.n_searched, cursor.n_drawn, cursor.n_tried = index + 1, 0, 0
        elif cursor.n_queued > 0 and cursor.n_leaves < rules.max_leaf_nodes:
            index = pop(growth.heap, cursor.n_queued)
            cursor.n_queued -= 1
            node = growth.nodes[index]
            if cursor.n_leaves + node.n_children - 1 <= rules.max_leaf_nodes:
                move_rows(columns.codes, columns.n_bins[node.feature], growth, line, index, work.side)
                first_child, start = cursor.n_nodes, np.int64(node.start)
                note_places(growth.rows[1 - (node.depth & 1)], start, np.int64(node.end), growth.places)
                for branch in range(node.n_children):
                    end = work.side[branch]
                    add_node(targets, rules, growth, work.x_log_x, index, start, end, fetch(line.entries, branch))
                    start = end
                node.first_child = first_child
                cursor.n_leaves += node.n_children - 1
                hand_down_shelf(growth, index)
                budget -= node.end - node.start
        else:
            is_finished = True
            break
    if leads:
        close(board)
    return is_finished
