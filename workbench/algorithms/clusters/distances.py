"""Distances between rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.kernels import inner, kernel
from workbench.algorithms.neighbours.nearest import Metric
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property

_TILE = 512
_WIDE = 40
"""With more features than this, a matrix product beats subtracting."""


@dataclass(frozen=True, eq=False)
class Distances:
    """Between the rows of X. With the metric `precomputed`, X holds the distances themselves.

    Kernels work on *costs*, which order pairs as their distances do but need no root.
    """

    X: Floats
    metric: str = "euclidean"

    def __len__(self) -> int:
        return len(self.X)

    @property
    def is_given(self) -> bool:
        return self.metric == "precomputed"

    @property
    def is_manhattan(self) -> bool:
        return self.metric == "manhattan"

    def among(self, rows: Ints) -> Self:
        return replace(self, X=self.X[np.ix_(rows, rows)] if self.is_given else self.X[rows])

    @cached_property
    def points(self) -> Floats:
        """Rows whose cosine distance is half their squared Euclidean one, or else X."""
        return Metric(2, is_cosine=True).points(self.X) if self.metric == "cosine" else self.X

    @cached_property
    def unit(self) -> float:
        """Dividing by a power of two is exact, and keeps squares from overflowing."""
        return float(2.0 ** np.frexp(max(self.points.max(), -self.points.min()))[1])

    @cached_property
    def columns(self) -> Floats:
        """(features, rows), so that loops run along rows and vectorise."""
        return filled(lambda part: self.points.T[part] / self.unit, self.points.T.shape)

    def of_costs(self, costs: Floats) -> Floats:
        if self.metric == "euclidean":
            return np.sqrt(costs) * self.unit
        return costs * (self.unit**2 / 2 if self.metric == "cosine" else self.unit)

    def costs(self, rows: slice, first: int = 0) -> Floats:
        """From some rows to every row from `first` on."""
        if self.is_given:
            return self.X[rows, first:] / self.unit
        costs = np.empty((rows.stop - rows.start, len(self) - first))
        _measure_block(self.columns, rows.start, first, self.is_manhattan, costs)
        return costs

    def rough(self, rows: slice) -> Floats:
        """In proportion to the distances from some rows to all, and good to about eight digits of the data's spread."""
        if self.is_given or self.is_manhattan or self.X.shape[1] <= _WIDE:
            costs = self.costs(rows)
        else:
            centred, norms = self._centred
            costs = (-2 * centred[:, rows].T) @ centred
            costs += norms
            costs += norms[rows, None]
            np.abs(costs, out=costs)
        return np.sqrt(costs, out=costs) if self.metric == "euclidean" else costs

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        centred = self.columns - self.columns[:, :1]
        return centred, np.einsum("ji,ji->i", centred, centred)


def silhouettes(distances: Distances, labels: Ints) -> Floats:
    """Takes time quadratic in the rows. A row alone in its cluster scores 0."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    grouped, starts = distances.among(order := np.argsort(labels, kind="stable")), np.cumsum(sizes) - sizes
    rows, sums = np.arange(len(labels)), np.empty((len(labels), len(sizes)))
    grouped.rough(slice(0, 0))  # works out what the blocks share, or every thread would
    parts = blocks(len(labels), len(labels), 1e5)
    sums[order] = np.concatenate(each(lambda part: np.add.reduceat(grouped.rough(part), starts, axis=1), parts))
    within = sums[rows, labels] / np.maximum(sizes[labels] - 1, 1)
    sums[rows, labels] = np.inf
    between = (sums / sizes).min(axis=1)
    return (sizes[labels] > 1) * (between - within) / np.maximum(np.maximum(within, between), 1e-300)


def flat_map(matrix: Floats, most_landmarks: int = 200) -> Floats:
    """Places on a plane that keep the given distances well: classical scaling of some rows, extended to the rest."""
    every, unit = -(-len(matrix) // most_landmarks), matrix.max() or 1
    squares = np.square(matrix[:, ::every] / unit)
    products = -0.5 * (squares - squares[::every].mean(axis=0))
    products -= products.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(products[::every])
    return unit * products @ axes[:, :-3:-1] / np.sqrt(np.maximum(variances[:-3:-1], 1e-12))


@inner
def measure(columns: Floats, point: Floats, first: int, is_manhattan: bool, costs: Floats) -> None:
    """From a point to the rows from `first` on. Taking four features at once saves most of the trips to memory."""
    n_in_fours = 0 if is_manhattan else len(point) - len(point) % 4
    for start in range(0, len(costs), _TILE):
        tile, at = costs[start : start + _TILE], first + start
        for i in range(len(tile)):
            tile[i] = 0
        for j in range(0, n_in_fours, 4):
            a, b, c, d = columns[j][at:], columns[j + 1][at:], columns[j + 2][at:], columns[j + 3][at:]
            p, q, r, s = point[j], point[j + 1], point[j + 2], point[j + 3]
            for i in range(len(tile)):
                tile[i] = tile[i] + (a[i] - p) ** 2 + (b[i] - q) ** 2 + (c[i] - r) ** 2 + (d[i] - s) ** 2
        for j in range(n_in_fours, len(point)):
            a, p = columns[j][at:], point[j]
            for i in range(len(tile)):
                tile[i] += abs(a[i] - p) if is_manhattan else (a[i] - p) ** 2


@kernel
def _measure_block(columns: Floats, first_row: int, first: int, is_manhattan: bool, costs: Floats) -> None:
    for start in range(0, costs.shape[1], _TILE):  # the same tile serves every row while it is in the cache
        for row in range(len(costs)):
            measure(
                columns, columns[:, first_row + row], first + start, is_manhattan, costs[row][start : start + _TILE]
            )
