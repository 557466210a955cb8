"""The forward passes and the loss, in JAX, which derives the backward passes from them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.nn import relu, sigmoid

from workbench.algorithms.deep.designs import PADDING, Convolutional, Design, Recurrent, pooling
from workbench.algorithms.optimisers import Optimiser, update

LONGEST_GRADIENT = 5.0
"""A longer one is shortened, since gradients through many steps can explode (Pascanu and others, 2013)."""
QUICKLY = {"xla_cpu_use_fusion_emitters": False, "xla_backend_optimization_level": 1}
"""These nearly halve the time to compile, and the code is as fast."""

Weights = dict[str, Array]
State = tuple[Array, Array]
"""The hidden state, and an LSTM's memory."""


def compiled(name: str, design: Any, shapes: tuple[tuple[tuple[int, ...], Any], ...]) -> Callable[..., Any]:
    """One of the last three functions, for the CPU and for arguments of these shapes and types."""
    cpu = jax.sharding.SingleDeviceSharding(jax.devices("cpu")[0])
    arguments = [jax.ShapeDtypeStruct(shape, dtype, sharding=cpu) for shape, dtype in shapes]
    function: Any = {"respond": respond, "slope": slope, "move": move}[name]
    lowered = jax.jit(partial(function, design)).lower(*arguments)
    try:
        return lowered.compile(QUICKLY)
    except jax.errors.JaxRuntimeError:  # the options are not a stable part of JAX
        return lowered.compile()


def _convolved(design: Convolutional, weights: Weights, x: Array) -> tuple[Array, list[Array]]:
    x, maps = jnp.nan_to_num(x), []
    for layer in range(1, len(design.filters) + 1):
        filters, layout = weights[f"filters {layer}"], ("NHWC", "HWIO", "NHWC")
        sums = lax.conv_general_dilated(x, filters, (1, 1), "SAME", dimension_numbers=layout)
        maps.append(x := relu(sums + weights[f"bias {layer}"]))
        n, height, width, depth = x.shape
        down, across = pooling(height), pooling(width)
        x = jnp.pad(x, ((0, 0), (0, -height % down), (0, -width % across), (0, 0)))
        x = x.reshape(n, x.shape[1] // down, down, -1, across, depth).max(axis=(2, 4))
    return x.reshape(len(x), -1), maps


def _plain(state: State, given: Array, recalled: Array) -> State:
    return jnp.tanh(given + recalled), state[1]


def _gru(state: State, given: Array, recalled: Array) -> State:
    """Cho and others (2014), with the reset gate after the product."""
    n = 2 * state[0].shape[1]
    keep, reset = jnp.split(sigmoid(given[:, :n] + recalled[:, :n]), 2, axis=1)
    return keep * state[0] + (1 - keep) * jnp.tanh(given[:, n:] + reset * recalled[:, n:]), state[1]


def _lstm(state: State, given: Array, recalled: Array) -> State:
    """Hochreiter and Schmidhuber (1997), with a forget gate."""
    keep, admit, show, new = jnp.split(given + recalled, 4, axis=1)
    memory = sigmoid(keep) * state[1] + sigmoid(admit) * jnp.tanh(new)
    return sigmoid(show) * jnp.tanh(memory), memory


def _unrolled(design: Recurrent, weights: Weights, x: Array) -> tuple[Array, list[Array]]:
    """A step that is padding, or all gaps, leaves the state as it was."""
    cell, x = {"gru": _gru, "lstm": _lstm, "plain": _plain}[design.cell], x.swapaxes(0, 1)
    if design.takes_tokens:
        x, is_there = weights["embedding"][x], x != PADDING
    else:
        x, is_there = jnp.nan_to_num(x), ~jnp.isnan(x).all(axis=2)

    def step(state: State, now: tuple[Array, Array]) -> tuple[State, Array]:
        given, counts = now
        hidden, memory = cell(state, given, state[0] @ weights["recurrent"])
        state = jnp.where(counts, hidden, state[0]), jnp.where(counts, memory, state[1])
        return state, state[0]

    empty = jnp.zeros((x.shape[1], design.units), x.dtype)
    (last, _), hidden = lax.scan(step, (empty, empty), (x @ weights["input"] + weights["bias"], is_there[..., None]))
    return last, [hidden.swapaxes(0, 1)]


def _losses(n_classes: int, outputs: Array, y: Array) -> Array:
    """Log losses, or half the squared errors."""
    if n_classes > 2:
        return -(jax.nn.log_softmax(outputs) * (y[:, None] == jnp.arange(n_classes))).sum(axis=1)
    return jax.nn.softplus((1 - 2 * y) * outputs[:, 0]) if n_classes else jnp.square(outputs[:, 0] - y) / 2


def respond(design: Design, theta: Array, x: Array, kept: Array | float = 1.0) -> tuple[Array, list[Array]]:
    """The outputs; and each layer's feature maps, or each step's hidden state. `kept` is dropout's factors."""
    body: Any = _convolved if isinstance(design, Convolutional) else _unrolled
    found, inside = body(design, weights := design.named(theta), x)
    return (found * kept) @ weights["output"] + weights["output bias"], inside


def slope(design: Design, theta: Array, x: Array, y: Array, shares: Array, kept: Array) -> tuple[Array, Array]:
    """The examples' summed loss, and its gradient."""
    return jax.value_and_grad(lambda at: shares @ _losses(design.n_classes, respond(design, at, x, kept)[0], y))(theta)


def move(
    rule: int, theta: Array, running: Array, squares: Array, total: Array, penalties: Array, numbers: Array
) -> tuple[Array, Array, Array]:
    """One update. `numbers` are the batch's size, the update's count and the optimiser's constants."""
    size, count, *constants = numbers
    gradient = (total + penalties * theta) / size
    gradient *= jnp.minimum(1, LONGEST_GRADIENT / jnp.linalg.norm(gradient))
    theta, (running, squares) = update(Optimiser(rule, *constants), theta, gradient, (running, squares), count)
    return theta, running, squares
