"""k-means by Lloyd's algorithm."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import filled, summed
from workbench.algorithms.kernels import REORDER, kernel, plain
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints

_TILE = 128


class Assignment(NamedTuple):
    labels: Ints
    distances: Floats
    """Squared, to the nearest centre."""
    sums: Floats
    """(centres, features)."""
    sizes: Floats


class Clustering(NamedTuple):
    trail: tuple[Floats, ...]
    """The centres at the start and after each move."""
    assigned_to: Floats | None
    """The centres that the rows were last assigned to, which saves keeping a label per row per step."""
    inertia: float
    n_changed: int
    converged: bool

    @property
    def centres(self) -> Floats:
        return self.trail[-1]


def assign(X: Floats, centres: Floats) -> Assignment:
    X, centres = plain(X), plain(centres)
    labels, distances = np.empty(len(X), np.int64), np.empty(len(X))

    def part(rows: slice) -> Floats:
        totals = np.zeros((len(centres), X.shape[1] + 1))
        _assign(X[rows], centres, np.zeros((X.shape[1] + 1, _TILE)), labels[rows], distances[rows], totals)
        return totals

    pieces = blocks(max(len(X), 1), (len(centres) + 8) * (X.shape[1] + 2), 4e6 + 200 * centres.size)
    totals = summed(part, pieces)
    return Assignment(labels, distances, totals[:, :-1], totals[:, -1])


def nearest_and_lead(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre, and how much nearer that is than the next: 0 on a border, up to 1."""
    nearest, (best, second) = np.zeros(len(X), int), np.full((2, len(X)), 1e300)
    for index in range(len(centres)):
        distances = assign(X, centres[index : index + 1]).distances
        nearest[distances < best] = index
        best, second = np.minimum(best, distances), np.minimum(second, np.maximum(best, distances))
    return nearest, (second - best) / np.maximum(second + best, 1e-300)


def spread_starts(X: Floats, k: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: draw a few rows in proportion to their squared distance, and keep the most useful."""
    chosen = [int(random.integers(len(X)))]
    nearest = to_first = assign(X, first := X[chosen]).distances

    def nearest_with(offsets: Floats, rows: slice) -> Floats:
        """|x - c|² = |x - f|² + (c - f)·(c + f - 2x), for the first centre f, which one product gives for every c."""
        distances = to_first[rows, None] + (offsets * (offsets + 2 * first)).sum(axis=1) - X[rows] @ (2 * offsets.T)
        return np.clip(distances, 0, nearest[rows, None])

    for _ in range(k - 1):
        cumulative = np.cumsum(nearest)
        drawn = np.searchsorted(cumulative, random.random(2 + int(np.log(k))) * cumulative[-1])
        outcomes = filled(partial(nearest_with, X[drawn] - first), (len(X), len(drawn)), width=X.shape[1])
        best = int(np.argmin(np.ones(len(X)) @ outcomes))
        chosen.append(drawn[best])
        nearest = outcomes[:, best]
    return X[chosen]


def random_starts(X: Floats, k: int, random: np.random.Generator) -> Floats:
    return X[random.choice(len(X), k, replace=False)]


def lloyd_steps(X: Floats, starts: Floats, max_iter: int, least_move: float) -> Iterator[Clustering]:
    """The start, then each assignment and each move. Ends on an assignment."""
    trail: tuple[Floats, ...] = (starts,)
    labels, is_still = np.full(len(X), -1), False
    now = assign(X, starts)
    yield Clustering(trail, None, float(now.distances.sum()), 0, False)
    while True:
        centres, inertia, n_changed = trail[-1], float(now.distances.sum()), int(np.count_nonzero(now.labels != labels))
        labels, converged = now.labels, n_changed == 0 or is_still
        yield Clustering(trail, centres, inertia, n_changed, converged)
        if converged or len(trail) > max_iter:
            return
        means, empty = now.sums / np.maximum(now.sizes, 1)[:, None], np.flatnonzero(now.sizes == 0)
        if len(empty):
            means[empty] = X[np.argpartition(now.distances, -len(empty))[-len(empty) :]]
        moves = np.square(means - centres).sum(axis=1)
        trail, is_still = (*trail, means), moves.sum() <= least_move
        yield Clustering(trail, centres, max(inertia - now.sizes @ moves, 0), n_changed, False)
        now = assign(X, means)


@kernel(fastmath=REORDER)
def _assign(X: Floats, centres: Floats, tile: Floats, labels: Ints, distances: Floats, totals: Floats) -> None:
    """Rows are turned on their side a tile at a time, so that the loops run along rows and vectorise."""
    n_features, trial = X.shape[1], tile[-1]
    for start in range(0, len(X), _TILE):
        rows, best, nearest = X[start : start + _TILE], labels[start : start + _TILE], distances[start : start + _TILE]
        for i in range(len(rows)):
            best[i], nearest[i] = 0, np.inf
            for j in range(n_features):
                tile[j, i] = rows[i, j]
        for centre in range(len(centres)):
            for i in range(_TILE):
                trial[i] = 0
            for j in range(n_features):
                values, position = tile[j], centres[centre, j]
                for i in range(_TILE):
                    trial[i] += (values[i] - position) ** 2
            for i in range(len(rows)):
                best[i] = centre if trial[i] < nearest[i] else best[i]
                nearest[i] = min(trial[i], nearest[i])
        for i in range(len(rows)):
            total = totals[best[i]]
            total[n_features] += 1
            for j in range(n_features):
                total[j] += rows[i, j]
