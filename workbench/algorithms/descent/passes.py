"""Compiled passes over the rows. Weights are (outputs, terms): one output, or one for each of three or more classes."""

from math import exp, log
from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import REORDER, inner, kernel, prefetch
from workbench.algorithms.optimisers import PLAIN, Optimiser, update
from workbench.core.arrays import Floats, Ints

_LEAST_LOGIT = -200.0
"""Smaller odds add nothing to a sum, and lead to subnormal numbers, which are slow."""
_ROWS_AHEAD = 12
"""Shuffled rows come from all over memory. Asking for each this early hides the wait."""


class Rows(NamedTuple):
    """The loss is the mean of `weights` times half the squared error, or times the log loss."""

    design: Floats
    """(rows, terms); the first term is the intercept."""
    y: Floats
    weights: Floats
    n_classes: int


@inner(fastmath=REORDER, forceinline=True)
def _add_gradient(rows: Rows, row: int, theta: Floats, gradient: Floats, errors: Floats) -> tuple[float, float, bool]:
    """Returns `a` and `b` of the row's loss, a + log b, which descent need not pay for; and whether it is a mistake."""
    design, y, (n_outputs, n_terms) = rows.design, rows.y[row], theta.shape
    top = -np.inf
    for output in range(n_outputs):
        score = 0.0
        for term in range(n_terms):
            score += theta[output, term] * design[row, term]
        errors[output], top = score, max(top, score)
    if rows.n_classes == 0:
        errors[0] -= y
        loss, total, is_wrong = errors[0] * errors[0] / 2, 1.0, True
    elif rows.n_classes == 2:
        odds, against = exp(max(-abs(top), _LEAST_LOGIT)), top * (1 - 2 * y)
        loss, total, is_wrong = max(against, 0.0), 1 + odds, against >= 0
        errors[0] = (1.0 if top > 0 else odds) / total - y
    else:
        loss, total = top - errors[int(y)], 0.0
        is_wrong = loss > 0
        for output in range(n_outputs):
            errors[output] = exp(max(errors[output] - top, _LEAST_LOGIT))
            total += errors[output]
        for output in range(n_outputs):
            errors[output] = errors[output] / total - (output == y)
    for output in range(n_outputs):
        pull = errors[output] * rows.weights[row]
        for term in range(n_terms):
            gradient[output, term] += pull * design[row, term]
    return loss, total, is_wrong


@kernel(fastmath=REORDER)
def measure(rows: Rows, start: int, stop: int, theta: Floats, gradient: Floats, errors: Floats) -> tuple[float, int]:
    """Add these rows' gradients to `gradient`. Returns their summed loss, and how many are classified wrongly."""
    loss, mistakes = 0.0, 0
    for row in range(start, stop):
        plain, total, is_wrong = _add_gradient(rows, row, theta, gradient, errors)
        loss += rows.weights[row] * (plain + log(total))
        mistakes += is_wrong
    return loss, mistakes


@kernel(fastmath=REORDER)
def descend(
    rows: Rows,
    order: Ints,
    size: int,
    seed: int,
    optimiser: Optimiser,
    done: int,
    until: int,
    state: Floats,
    errors: Floats,
) -> None:
    """Make the updates after number `done`, up to `until`, on `size` rows each.

    `state` is the weights, the optimiser's two memories, and zeros in which to sum a gradient.
    """
    theta, running, squares, gradient = state[0], state[1], state[2], state[3]
    n_rows = len(order)
    start = done % -(-n_rows // size) * size
    for count in range(done + 1, until + 1):
        if start == 0 and size < n_rows:
            _shuffle(order, (seed << 31) + count)
        stop = min(start + size, n_rows)
        for place in range(start, stop):
            ahead = order[min(place + _ROWS_AHEAD, n_rows - 1)]
            for term in range(0, min(theta.shape[1] + 7, 40), 8):
                prefetch(rows.design, ahead * theta.shape[1] + term)
            prefetch(rows.y, ahead)
            prefetch(rows.weights, ahead)
            _add_gradient(rows, order[place], theta, gradient, errors)
        # A short last batch is not scaled up, or its rows would count for more than the others.
        for k in range(theta.shape[0]):
            for j in range(theta.shape[1]):
                theta[k, j], memory = update(
                    optimiser, theta[k, j], gradient[k, j] / size, (running[k, j], squares[k, j]), float(count)
                )
                gradient[k, j] = 0
                if optimiser.rule != PLAIN:
                    running[k, j], squares[k, j] = memory
        start = stop if stop < n_rows else 0


@inner
def _shuffle(order: Ints, seed: int) -> None:
    """Fisher and Yates's shuffle, on the high bits of a linear congruential generator."""
    state = np.uint64(seed)
    for last in range(len(order) - 1, 0, -1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = np.intp((state >> np.uint64(32)) * np.uint64(last + 1) >> np.uint64(32))
        order[last], order[other] = order[other], order[last]
