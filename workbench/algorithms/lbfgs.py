"""L-BFGS as a generator of its iterates. SciPy's reports only through a callback, and takes longer over a step."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg.blas import daxpy

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint

MOST_HALVINGS, SUFFICIENT_FALL = 40, 1e-4


def lbfgs_steps(
    objective: Callable[[Floats], tuple[float, Floats]], x: Floats, memory: int, flatness: Floats | float = 1.0
) -> Iterator[tuple[Floats, float]]:
    """Each iterate and its value, from `x` until no lower point is found. The function must be convex.

    An iterate is the point at which `objective` last gave its value and gradient.
    `flatness` is a guess at the inverse Hessian's diagonal, up to a factor."""
    (value, gradient), history = objective(x), deque[tuple[Floats, Floats, float]](maxlen=memory)
    scale = 1 / max(np.abs(flatness * gradient).max(), 1)
    while True:
        yield x, value
        direction, lengths = -gradient, []
        for move, change, curvature in reversed(history):
            checkpoint()
            lengths.append(move @ direction / curvature)
            direction = daxpy(change, direction, a=-lengths[-1])
        direction *= scale * flatness
        for (move, change, curvature), length in zip(history, reversed(lengths), strict=True):
            checkpoint()
            direction = daxpy(move, direction, a=length - change @ direction / curvature)
        for _ in range(MOST_HALVINGS):
            lower, slope = objective(trial := x + direction)
            if lower <= value + SUFFICIENT_FALL * (gradient @ direction):
                break
            direction /= 2
        change = slope - gradient
        if not (lower < value and (curvature := float(direction @ change)) > 0):
            return
        history.append((direction, change, curvature))
        x, value, gradient, scale = trial, lower, slope, curvature / float(change @ (flatness * change))
