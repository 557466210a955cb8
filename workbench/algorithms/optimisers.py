"""The update rules of gradient descent, for any model whose gradient is known.

A rule is plain arithmetic without side effects, so the same code moves a NumPy or JAX array of weights from Python, and
one weight at a time inside a kernel.

>>> adam, weight, memory = Optimiser.named("adam", rate=0.1), 1.0, (0.0, 0.0)
>>> for count in range(1, 301):
...     weight, memory = update(adam, weight, 2 * (weight - 3), memory, count)
>>> round(weight, 4)
3.0
"""

from typing import Any, NamedTuple

from numba.extending import register_jitable

PLAIN, MOMENTUM, RMSPROP, ADAM, NADAM, ADADELTA = range(6)
MINI_BATCH = 32

Memory = tuple[Any, Any]
"""Two running averages, each shaped like the weights and starting at zero."""


class Optimiser(NamedTuple):
    rule: int
    rate: float
    momentum: float = 0.0
    """The share of the running gradient that each update keeps."""
    decay: float = 0.0
    """The share of the running squares that each update keeps."""
    epsilon: float = 1e-8

    @staticmethod
    def named(name: str, **changes: float | None) -> "Optimiser":
        """With its usual constants, but for those that are given."""
        return OPTIMISERS[name]._replace(**{key: float(one) for key, one in changes.items() if one is not None})  # type: ignore[arg-type]

    @property
    def is_adaptive(self) -> bool:
        """Whether it divides by the gradient's size, so that its rate is a distance rather than a multiple."""
        return self.rule not in (PLAIN, MOMENTUM)

    def stable_rate(self, curvature: float) -> float:
        """On a quadratic loss of this greatest curvature, a rule that is not adaptive diverges at any higher rate."""
        return 2 * (1 + self.momentum * (self.rule == MOMENTUM)) / curvature


OPTIMISERS = {
    "batch": Optimiser(PLAIN, 0.01),
    "stochastic": Optimiser(PLAIN, 0.01),
    "mini-batch": Optimiser(PLAIN, 0.01),
    "momentum": Optimiser(MOMENTUM, 0.01, 0.9),
    "rmsprop": Optimiser(RMSPROP, 0.001, decay=0.9),
    "adam": Optimiser(ADAM, 0.001, 0.9, 0.999),
    "nadam": Optimiser(NADAM, 0.002, 0.9, 0.999),
    "adadelta": Optimiser(ADADELTA, 1.0, decay=0.95, epsilon=1e-6),
}


def rows_per_update(name: str, n_rows: int, batch_size: int | None) -> int:
    """The first three optimisers share a rule, and differ only in this."""
    sizes = {"batch": n_rows, "stochastic": 1, "mini-batch": batch_size or MINI_BATCH}
    return min(sizes.get(name, batch_size or n_rows), n_rows)


@register_jitable(error_model="numpy", _nrt=False, forceinline=True)
def update(optimiser: Optimiser, weights: Any, gradient: Any, memory: Memory, count: float) -> tuple[Any, Memory]:
    """The weights and the memory after update number `count`, which starts at 1."""
    rule, rate, momentum, decay, epsilon = optimiser
    running, squares = memory
    if rule == PLAIN:
        return weights - rate * gradient, memory
    if rule == MOMENTUM:  # Polyak (1964)
        running = momentum * running + gradient
        return weights - rate * running, (running, squares)
    squares = decay * squares + (1 - decay) * gradient * gradient
    if rule == RMSPROP:  # Tieleman and Hinton (2012)
        return weights - rate * gradient / (squares**0.5 + epsilon), (running, squares)
    if rule == ADADELTA:  # Zeiler (2012), whose rate is 1; `running` averages the squared moves
        move = gradient * ((running + epsilon) / (squares + epsilon)) ** 0.5
        return weights - rate * move, (decay * running + (1 - decay) * move * move, squares)
    running = momentum * running + (1 - momentum) * gradient
    if rule == ADAM:  # Kingma and Ba (2015)
        mean = running / (1 - momentum**count)
    else:  # Dozat (2016), with constant momentum
        mean = momentum * running / (1 - momentum ** (count + 1)) + (1 - momentum) * gradient / (1 - momentum**count)
    return weights - rate * mean / ((squares / (1 - decay**count)) ** 0.5 + epsilon), (running, squares)
