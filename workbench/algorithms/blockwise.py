"""Whole-matrix operations, a block of rows at a time, so that they use every core and can be cancelled."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from workbench.algorithms.parallel import Item, blocks, each
from workbench.core.arrays import Floats, Ints

CELLS_PER_BLOCK = 250_000


def row_blocks(n_rows: int, width: int) -> list[slice]:
    return blocks(n_rows, width, max(CELLS_PER_BLOCK, 64 * width))


def filled(rows: Callable[[slice], Floats], shape: tuple[int, int], dtype: type = np.float64, width: int = 0) -> Floats:
    """A matrix made of `rows(part)`. `width` is that of the rows being read, if they are wider."""
    matrix: Floats = np.empty(shape, dtype)

    def fill(part: slice) -> None:
        matrix[part] = rows(part)

    each(fill, row_blocks(shape[0], max(shape[1], width)))
    return matrix


def summed(term: Callable[[Item], Floats], parts: list[Item]) -> Floats:
    """Added in order, and a few at a time, so that large terms do not pile up in memory."""
    if len(parts) == 1:
        return each(term, parts)[0]
    terms = (one for start in range(0, len(parts), 16) for one in each(term, parts[start : start + 16]))
    return reduce(np.add, terms)


def take_rows(X: Floats, rows: Ints) -> Floats:
    """`rows` are in order, without repeats."""
    return X if len(rows) == len(X) else filled(lambda part: X.take(rows[part], axis=0), (len(rows), X.shape[1]))


def moments(X: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Each column's mean and variance."""
    shares = np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
    parts, first = row_blocks(*X.shape), X[0]
    # Measuring from the first row makes a constant column's variance exactly zero.
    mean = first + summed(lambda part: shares[part] @ (X[part] - first), parts)
    return mean, summed(lambda part: shares[part] @ np.square(X[part] - mean), parts)
