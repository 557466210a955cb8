"""Finding the peaks that fall between a grid's points.

The logarithm of a sum shows only its largest term, so a narrow one leaves no trace a little way off. The logarithm of
that term alone slopes towards it from afar, and the two sides of a condition draw together towards its edge.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from workbench.algorithms.sampling.program import Op, Program
from workbench.core.arrays import Floats

Height = Callable[[Floats, Floats], Floats]
MOST_ZOOMS, MOST_PEAKS = 60, 100
_LENS = np.linspace(-1, 1, 9)
_DISTANCES = 2.0 ** np.arange(-36, 44)
_FLANK = np.array([0.25, 1, 2, 4])


def edges_around_peaks(program: Program, rungs: Floats, notable: Height) -> list[Floats]:
    """For each variable, edges around the places where the log density is above what is `notable` there."""
    axes = range(program.n_variables)
    summits = [at for clue in _clues(program) for at in _summits(clue, rungs, len(axes))]
    # Every x goes with every y, since a condition may tell of one only.
    x, y = map(_with_both_sides, np.reshape(summits, (-1, 2)).T)
    logs = program.log_density(x[:, None], y)
    logs = np.where((logs > notable(x[:, None], y)) & (logs < np.inf), logs, -np.inf)
    edges = [np.empty(0) for _ in axes]
    for _ in range(MOST_PEAKS):
        if (top := logs.max(initial=-np.inf)) == -np.inf:
            break
        i, j = np.unravel_index(logs.argmax(), logs.shape)
        at, is_near = np.array([x[i], y[j]]), [np.full(len(x), True), np.full(len(y), True)]
        for axis, values in zip(axes, (x, y), strict=False):
            below, above = (side * _width(program, at, top, axis, side) * _FLANK for side in (-1, 1))
            edges[axis] = np.append(edges[axis], at[axis] + np.r_[below, 0, above])
            is_near[axis] = (values >= at[axis] + below[-1]) & (values <= at[axis] + above[-1])
        logs[np.ix_(*is_near)] = -np.inf
    return edges


def _clues(program: Program) -> Iterator[Height]:
    n_first, answer, _ = program.outline
    lines = program.code[:n_first].tolist()
    sums = {to: (a, b) for op, a, b, to in lines if op in (Op.LOG_ADD, Op.MAX)}
    for register in sorted({answer, *(term for terms in sums.values() for term in terms if term not in sums)}):
        yield program.part(register).log_density
    for op, a, b, _ in lines:
        if op in (Op.LESS, Op.AT_MOST):
            yield partial(_nearness, program.part(a), program.part(b))


@np.errstate(invalid="ignore")
def _nearness(one: Program, other: Program, x: Floats, y: Floats) -> Floats:
    return -np.abs(one.log_density(x, y) - other.log_density(x, y))


def _summits(height: Height, rungs: Floats, n_variables: int) -> Iterator[Floats]:
    """Climbing from the highest rung on each side of each axis."""
    halves = rungs[rungs <= 0], rungs[rungs >= 0]
    for x, y in product(halves, halves if n_variables == 2 else [np.array([0.5])]):
        at, heights = _best(height, x, y)
        if np.isfinite(heights.max()):
            yield _climbed(height, at, np.maximum(np.abs(at), 1e-3) * [1, n_variables - 1])


def _climbed(height: Height, at: Floats, reach: Floats) -> Floats:
    """A lens of points follows the best of them, and narrows along an axis when that is not at its rim."""
    for _ in range(MOST_ZOOMS):
        before, (at, heights) = at, _best(height, *(at[:, None] + reach[:, None] * _LENS))
        if heights.max() <= heights.min() + 1e-9:
            break
        reach = reach * np.where(np.abs(at - before) > 0.9 * reach, 1.5, 0.3)
    return at


def _best(height: Height, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    heights = np.fmax(height(x[:, None], y), -np.inf)
    i, j = np.unravel_index(np.argmax(heights), heights.shape)
    return np.array([x[i], y[j]]), heights


def _with_both_sides(values: Floats) -> Floats:
    """On the edge of a condition the density may be zero, and high a hair's breadth away."""
    values = np.unique(values.round(9))
    return np.unique(values + np.outer([-1e-8, 1e-8], np.maximum(np.abs(values), 1)))


def _width(program: Program, at: Floats, top: float, axis: int, side: int) -> float:
    line = at[:, None] + side * np.outer(np.eye(2)[axis], _DISTANCES)
    return _DISTANCES[np.argmin(program.log_density(*line) > top - 1)]
