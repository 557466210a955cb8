"""The singular value decomposition, through the products of the shorter side."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from workbench.algorithms.blockwise import filled, row_blocks, summed
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats

MOST_AT_ONCE = 700
"""Up to this many, all components are found by one call, which is too short to need cancelling."""
TILE = 256
TRUSTED = 1e-7
"""Products lose half the digits, so a squared value below this share of the largest is found in another round."""
NEGLIGIBLE = 1e-23
"""A share of the sum of squares that is only rounding."""


class Decomposition(NamedTuple):
    values: Floats
    """The singular values that are not zero, largest first."""
    vectors: Floats
    """(components, columns). The largest entry of each is positive."""
    left_over: Floats
    """The sum of squares that 0, 1, 2… components leave unexplained."""

    @property
    def is_whole(self) -> bool:
        return not self.left_over[-1]

    @property
    def shares(self) -> Floats:
        return self.values**2 / self.left_over[0]

    def explained(self, rank: int) -> float:
        return float(1 - self.left_over[rank] / self.left_over[0])

    def fewest_for(self, share: float) -> int:
        return int(np.count_nonzero(self.left_over[:-1] > (1 - share) * (1 + 1e-12) * self.left_over[0])) or 1


def decompose(X: Floats, wanted: int) -> Decomposition:
    """At least the `wanted` leading components, if there are so many."""
    is_wide = X.shape[1] > X.shape[0]
    squares, axes, rest = _leading(X.T if is_wide else X, wanted)
    values = np.sqrt(squares)
    vectors = (product(X.T, axes / values) if is_wide else axes).T
    each(lambda part: _turn_positive(vectors[part]), row_blocks(*vectors.shape))
    return Decomposition(values, vectors, np.cumsum([rest, *squares[::-1]])[::-1])


def product(X: Floats, right: Floats) -> Floats:
    """Laid out by column, which is quicker to make, and is how tables and pictures take it."""
    columns = np.empty((right.shape[1], len(X)))
    each(lambda part: np.matmul(right.T, X[part].T, out=columns[:, part]), row_blocks(*X.shape))
    return columns.T


def _turn_positive(vectors: Floats) -> None:
    sizes = np.abs(vectors)
    largest = (sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)  # the first, if they tie
    vectors *= np.sign(vectors[np.arange(len(vectors)), largest])[:, None]


def _leading(tall: Floats, wanted: int) -> tuple[Floats, Floats, float]:
    """Squared values, their axes, and the sum of squares that remains."""
    width, gram = tall.shape[1], _gram(tall)
    wanted = width if width <= MOST_AT_ONCE else wanted
    squares, axes, floor = np.empty(0), np.empty((width, 0)), NEGLIGIBLE * gram.trace()
    while (rest := gram.trace()) > floor:
        gram /= rest
        shares, found = _eigen(gram, wanted - len(squares))
        trusted = np.flatnonzero((shares > TRUSTED * shares[0]) & (shares * rest > floor))[: width - len(squares)]
        found = _without(found[:, trusted].T, axes).T  # or rounding would bring the earlier components back
        squares, axes = np.append(squares, rest * shares[trusted]), np.hstack([axes, found])
        if len(squares) == width or not len(trusted):
            break
        if len(squares) >= wanted and (unexplained := 1 - shares[trusted].sum()) > TRUSTED:
            return squares, axes, rest * unexplained
        gram = _gram(_without(tall, axes))
    return squares, axes, 0


def _without(tall: Floats, axes: Floats) -> Floats:
    return filled(lambda part: tall[part] - tall[part] @ axes @ axes.T, tall.shape)


def _gram(tall: Floats) -> Floats:
    n_rows, width = tall.shape
    gram, parts = np.empty((width, width)), blocks(n_rows, min(width, TILE), 1e6)

    def fill(tile: tuple[slice, slice]) -> None:
        down, across = tile
        gram[down, across] = summed(lambda part: tall[part, down].T @ tall[part, across], parts)
        gram[across, down] = gram[down, across].T

    each(fill, list(combinations_with_replacement(blocks(width, 1, TILE), 2)))
    return gram


def _eigen(gram: Floats, wanted: int) -> tuple[Floats, Floats]:
    """Largest first."""
    if len(gram) <= max(MOST_AT_ONCE, 3 * wanted):
        values, vectors = np.linalg.eigh(gram)
    else:
        parts = blocks(len(gram), len(gram), 5e5)

        def times(vector: Floats) -> Floats:
            return np.concatenate(each(lambda part: gram[part] @ vector, parts))

        values, vectors = eigsh(LinearOperator(gram.shape, times, dtype=float), max(wanted, 1), tol=1e-12, rng=0)
    order = np.argsort(-values, kind="stable")
    return values[order], vectors[:, order]
