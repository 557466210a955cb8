"""Compiled forward and backward passes, in float32.

A layer's values are (units + 1, rows), so that loops run along the rows however narrow it is. The last unit is always
1, which makes the bias one more weight: a layer's weights are (units, units before + 1). All layers of weights lie end
to end in one vector, and so do all layers of values.
"""

from functools import lru_cache
from math import exp, log
from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import REORDER, inner, kernel
from workbench.algorithms.optimisers import Optimiser, update
from workbench.algorithms.products import multiply
from workbench.algorithms.svm.similarity import _exp_of_negative
from workbench.core.arrays import Floats, Ints

ACTIVATIONS = "relu", "tanh", "logistic", "identity"
_RELU, _TANH, _LOGISTIC = range(3)
_STEEPEST, _TINY = 30, 1e-18
"""Beyond these, numbers add nothing to a sum and lead to subnormal ones, which are slow."""
f32 = np.float32


class Shape(NamedTuple):
    sizes: Ints
    """Of the inputs, the hidden layers and the outputs."""
    weights_at: Ints
    units_at: Ints
    """Where each layer begins, and the last ends."""
    activation: int
    chunk: int
    """Rows go through this many at a time."""

    @staticmethod
    @lru_cache
    def of(sizes: tuple[int, ...], activation: str) -> "Shape":
        counts = np.array(sizes, np.intp)
        weights_at, units_at = np.cumsum([0, *(counts[1:] * (counts[:-1] + 1))]), np.cumsum([0, *(counts + 1)])
        chunk = int(np.clip(2e8 // weights_at[-1], 16, 256))
        return Shape(counts, weights_at, units_at, ACTIVATIONS.index(activation), chunk)


class Lesson(NamedTuple):
    """What stays the same through a fit."""

    X: Floats
    y: Floats
    weights: Floats
    n_classes: int
    batch_size: int
    penalties: Floats
    """By weight: `alpha`, or zero for a bias."""
    dropout: float
    seed: int


@inner(inline="always")
def _matrix(shape: Shape, vector: Floats, layer: int) -> Floats:
    """The weights that leave this layer."""
    own = vector[shape.weights_at[layer] : shape.weights_at[layer + 1]]
    return own.reshape(shape.sizes[layer + 1], shape.sizes[layer] + 1)


@inner(inline="always")
def _units(shape: Shape, vector: Floats, layer: int, n: int) -> Floats:
    return vector[shape.units_at[layer] * n : shape.units_at[layer + 1] * n].reshape(shape.sizes[layer] + 1, n)


@inner(inline="always")
def _cells(shape: Shape, vector: Floats, layer: int, n: int) -> Floats:
    """Flat, and without the unit that is always 1."""
    return vector[shape.units_at[layer] * n : (shape.units_at[layer + 1] - 1) * n]


@inner(fastmath=REORDER)
def _activate(activation: int, values: Floats, slopes: Floats) -> None:
    if activation == _RELU:
        for i in range(len(values)):
            slopes[i] = f32(1) if values[i] > 0 else f32(0)
            values[i] *= slopes[i]
    elif activation == _TANH:
        for i in range(len(values)):
            small = _exp_of_negative(min(f32(2) * abs(values[i]), f32(_STEEPEST)))
            size = (f32(1) - small) / (f32(1) + small)
            values[i], slopes[i] = size if values[i] > 0 else -size, f32(1) - size * size
    elif activation == _LOGISTIC:
        for i in range(len(values)):
            small = _exp_of_negative(min(abs(values[i]), f32(_STEEPEST)))
            large = f32(1) / (f32(1) + small)
            values[i], slopes[i] = large if values[i] > 0 else small * large, small * large * large
    else:
        for i in range(len(values)):
            slopes[i] = 1


@inner
def _drop(values: Floats, slopes: Floats, dropout: float, seed: int) -> None:
    """Silence some cells and scale the rest up. Each draw is a hash of its place, so that the loop vectorises."""
    u32 = np.uint32
    start = u32(np.uint64(seed) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32))
    least, scale = u32(dropout * 2.0**32), f32(1 / (1 - dropout))
    for i in range(len(values)):
        bits = u32(u32(start + u32(i)) * u32(0x9E3779B1))
        bits = u32(u32(bits ^ bits >> u32(16)) * u32(0x85EBCA6B))
        bits = u32(u32(bits ^ bits >> u32(13)) * u32(0xC2B2AE35))
        factor = scale if bits >= least else f32(0)
        values[i] *= factor
        slopes[i] *= factor


@inner
def _forward(
    shape: Shape, theta: Floats, X: Floats, rows: Ints, n: int, work: Floats, dropout: float, seed: int
) -> None:
    """Fill the values in `work[0]` and their slopes in `work[1]`. There is room for `n` rows."""
    inputs, last = _units(shape, work[0], 0, n), len(shape.sizes) - 1
    for i in range(n):
        row = X[rows[min(i, len(rows) - 1)]]
        for j in range(len(row)):
            inputs[j, i] = row[j]
    for layer in range(last):
        before = _units(shape, work[0], layer, n)
        for i in range(n):
            before[shape.sizes[layer], i] = 1
        values, slopes = _cells(shape, work[0], layer + 1, n), _cells(shape, work[1], layer + 1, n)
        multiply(_matrix(shape, theta, layer), before, values.reshape(shape.sizes[layer + 1], n))
        if layer + 1 < last:
            _activate(shape.activation, values, slopes)
            if dropout > 0:
                _drop(values, slopes, dropout, seed * last + layer)


@kernel
def respond(shape: Shape, theta: Floats, X: Floats, rows: Ints, work: Floats, layer: int, out: Floats) -> None:
    """Fill `out`, (units, rows), with a layer's values.

    A short chunk is padded, so that a row's answer does not depend on how many come with it.
    """
    for first in range(0, len(rows), shape.chunk):
        some = rows[first : first + shape.chunk]
        _forward(shape, theta, X, some, shape.chunk, work, 0.0, np.intp(0))
        values = _units(shape, work[0], layer, shape.chunk)
        for unit in range(len(out)):
            for i in range(len(some)):
                out[unit, first + i] = values[unit, i]


@inner(fastmath=REORDER)
def _errors(lesson: Lesson, rows: Ints, outputs: Floats, errors: Floats) -> float:
    """The rows' summed loss, half the squared error or the log loss; and its slope by each output."""
    loss = 0.0
    for i in range(len(rows)):
        y, weight, first = lesson.y[rows[i]], lesson.weights[rows[i]], outputs[0, i]
        if lesson.n_classes == 0:
            errors[0, i] = weight * (first - y)
            loss += weight * (first - y) * (first - y) / 2
        elif lesson.n_classes == 2:
            odds = exp(-min(abs(first), f32(_STEEPEST)))
            errors[0, i] = weight * ((f32(1) if first > 0 else odds) / (f32(1) + odds) - y)
            loss += weight * (max(first * (1 - 2 * y), 0) + log(f32(1) + odds))
        else:
            top, total = first, f32(0)
            for k in range(lesson.n_classes):
                top = max(top, outputs[k, i])
            for k in range(lesson.n_classes):
                errors[k, i] = exp(max(outputs[k, i] - top, f32(-_STEEPEST)))
                total += errors[k, i]
            for k in range(lesson.n_classes):
                errors[k, i] = weight * (errors[k, i] / total - (k == y))
            loss += weight * (top - outputs[int(y), i] + log(total))
    return loss


@inner(fastmath=REORDER)
def _backward(shape: Shape, theta: Floats, n: int, work: Floats, gradient: Floats) -> None:
    """From the outputs' errors in `work[2]`."""
    for layer in range(len(shape.sizes) - 2, -1, -1):
        errors = _cells(shape, work[2], layer + 1, n).reshape(shape.sizes[layer + 1], n)
        multiply(errors, _units(shape, work[0], layer, n).T, _matrix(shape, gradient, layer))
        if layer:
            multiply(_matrix(shape, theta, layer).T, errors, _units(shape, work[2], layer, n))
            blame, slopes = _cells(shape, work[2], layer, n), _cells(shape, work[1], layer, n)
            for i in range(len(blame)):
                blame[i] *= slopes[i]


@inner(fastmath=REORDER, forceinline=True)
def _flushed(value: float, least: float) -> float:
    return 0.0 if abs(value) < least else value


@inner(fastmath=REORDER)
def _move(lesson: Lesson, optimiser: Optimiser, state: Floats, count: float) -> None:
    """A short last batch is not scaled up, or its rows would count for more than the others."""
    theta, running, squares, total, penalties = state[0], state[1], state[2], state[3], lesson.penalties
    for i in range(len(theta)):
        gradient = (total[i] + penalties[i] * theta[i]) / lesson.batch_size
        moved, memory = update(optimiser, float(theta[i]), gradient, (float(running[i]), float(squares[i])), count)
        theta[i], total[i] = _flushed(moved, _TINY), 0
        running[i], squares[i] = _flushed(memory[0], _TINY**2), _flushed(memory[1], _TINY**2)


@kernel(fastmath=REORDER)
def learn(
    shape: Shape,
    lesson: Lesson,
    optimiser: Optimiser,
    order: Ints,
    place: int,
    until: int,
    done: int,
    state: Floats,
    work: Floats,
) -> tuple[int, int, float]:
    """Go through `order` from `place` to at least `until`, after `done` updates. Returns both anew, and the loss.

    `state` is the weights, the optimiser's two memories, the batch's gradient so far, and room for a chunk's.
    """
    theta, total, gradient, last, loss = state[0], state[3], state[4], len(shape.sizes) - 1, 0.0
    while place < until:
        batch_end = min((place // lesson.batch_size + 1) * lesson.batch_size, len(order))
        rows = order[place : min(place + shape.chunk, batch_end)]
        n, seed = len(rows), lesson.seed + done * len(order) + place
        _forward(shape, theta, lesson.X, rows, n, work, lesson.dropout, seed)
        loss += _errors(lesson, rows, _units(shape, work[0], last, n), _units(shape, work[2], last, n))
        _backward(shape, theta, n, work, gradient)
        for i in range(len(total)):
            total[i] += gradient[i]
        place += n
        if place == batch_end:
            done += 1
            _move(lesson, optimiser, state, float(done))
    return place, done, loss
