"""Distances, and the list of each query's nearest rows so far. Every search ends here, so all of them agree."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.kernels import REORDER, inner, kernel
from workbench.core.arrays import Floats, Ints

NO_ROW = np.iinfo(np.intp).max
_POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": inf, "cosine": 2.0}
_LARGEST = 1e100
"""Squares of it can still be summed."""


class Metric(NamedTuple):
    """A Minkowski distance between points. Cosine distance ranks rows as the Euclidean one does on the unit sphere."""

    p: float
    is_cosine: bool = False

    @staticmethod
    def named(name: str, p: float) -> "Metric":
        return Metric(float(p) if name == "minkowski" else _POWERS[name], name == "cosine")

    def points(self, X: Floats) -> Floats:
        return filled(lambda part: self._points(X[part]), (len(X), X.shape[1] + self.is_cosine))

    def reported(self, distances: Floats) -> Floats:
        """From distances between points to distances between rows."""
        return distances**2 / 2 if self.is_cosine else distances

    def lengths(self, offsets: Floats) -> Floats:
        """Along the last axis."""
        largest = np.abs(offsets).max(axis=-1, keepdims=True, initial=1e-300)
        return largest[..., 0] * np.linalg.norm(offsets / largest, self.p, axis=-1)

    def _points(self, X: Floats) -> Floats:
        X = np.clip(X, -_LARGEST, _LARGEST)
        if not self.is_cosine:
            return X
        # A row of zeros has no direction, so it gets one of its own, at right angles to all others.
        X = np.column_stack([X, ~X.any(axis=1)])
        return X / self.lengths(X)[:, None]


class Nearest(NamedTuple):
    """Both are (queries, k), nearest first. Of rows at one distance, the lower comes first."""

    distances: Floats
    rows: Ints

    @staticmethod
    def empty(n_queries: int, k: int) -> "Nearest":
        return Nearest(np.full((n_queries, k), inf), np.full((n_queries, k), NO_ROW))

    def first(self, k: int) -> "Nearest":
        return Nearest(self.distances[:, :k], self.rows[:, :k])


@inner(fastmath=REORDER, forceinline=True)
def _distance(queries: Floats, query: int, points: Floats, row: int, p: float) -> float:
    total = largest = 0.0
    if p == 2:
        for j in range(points.shape[1]):
            total += (queries[query, j] - points[row, j]) ** 2
        return sqrt(total)
    for j in range(points.shape[1]):
        gap = abs(queries[query, j] - points[row, j])
        total, largest = total + gap, max(largest, gap)
    if p == 1:
        return total
    if p == inf or largest == 0:
        return largest
    total = 0.0
    for j in range(points.shape[1]):
        gap = abs(queries[query, j] - points[row, j])
        if gap > 0:
            total += (gap / largest) ** p
    return largest * total ** (1 / p)


@inner(forceinline=True)
def offer(queries: Floats, query: int, points: Floats, row: int, p: float, distances: Floats, rows: Ints) -> None:
    """Put the row in its place in the query's list, if it has one."""
    distance, k = _distance(queries, query, points, row, p), rows.shape[1]
    place = k
    while place and (
        distance < distances[query, place - 1]
        or (distance == distances[query, place - 1] and row < rows[query, place - 1])
    ):
        if place < k:
            distances[query, place], rows[query, place] = distances[query, place - 1], rows[query, place - 1]
        place -= 1
    if place < k:
        distances[query, place], rows[query, place] = distance, row


@kernel
def consider(
    queries: Floats, which: Ints, points: Floats, candidates: Ints, p: float, distances: Floats, rows: Ints
) -> None:
    """Offer each of the queries `which` its own row of `candidates`."""
    for i in range(len(which)):
        for j in range(candidates.shape[1]):
            offer(queries, which[i], points, candidates[i, j], p, distances, rows)
