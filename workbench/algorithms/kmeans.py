"""k-means by Lloyd's algorithm."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.clusters.distances import measure
from workbench.algorithms.kernels import REORDER, kernel, plain, prefetch
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints

_TILE = 128
"""Its lines are padded, since lengths that are powers of two collide in the cache."""


class Assignment(NamedTuple):
    labels: Ints
    distances: Floats
    """Squared, to the nearest centre."""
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


class _Members:
    """Which centre each row belongs to, kept up as the centres move.

    A row is measured again only once the moves may have used up its centre's lead over the next.
    """

    def __init__(self, X: Floats, k: int) -> None:
        self.X, self.totals = plain(X), np.zeros((k, X.shape[1] + 1))
        self.labels, self.distances, self.leads = np.full(len(X), -1), np.empty(len(X)), np.zeros(len(X))

    def update(self, centres: Floats, moved: Floats) -> tuple[int, float]:
        """How many rows changed centre, and by how much that lowered the inertia."""
        (k, width), centres = centres.shape, plain(centres)
        second, largest = np.sort(np.append(moved, 0))[-2:]
        losses = moved + np.where(moved == largest, second, largest)

        def part(rows: slice) -> Floats:
            changes, own = np.zeros((k, width + 1)), (self.labels[rows], self.distances[rows], self.leads[rows])
            scratch = np.zeros((width + 3, _TILE + 8)), np.empty((2, _TILE), np.int64)
            outcome = _assign(self.X[rows], centres, losses, *own, *scratch, changes)
            return np.append(changes, outcome)

        sums = summed(part, blocks(max(len(self.X), 1), (k + 8) * (width + 2), 8e6 + 200 * centres.size))
        self.totals += sums[:-2].reshape(self.totals.shape)
        return int(sums[-2]), float(sums[-1])


def assign(X: Floats, centres: Floats) -> Assignment:
    (members := _Members(X, len(centres))).update(centres, np.zeros(len(centres)))
    return Assignment(members.labels, members.distances, members.totals[:, -1])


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

    outcomes = np.empty((2 + int(np.log(k)), len(X)))

    def try_out(offsets: Floats, rows: slice) -> Floats:
        """|x - c|² = |x - f|² + (c - f)·(c + f - 2x), for the first centre f, which one product gives for every c."""
        distances = np.ascontiguousarray((X[rows] @ (-2 * offsets.T)).T)
        distances += (offsets * (offsets + 2 * first)).sum(axis=1)[:, None]
        distances += to_first[rows]
        return np.minimum(np.maximum(distances, 0, out=distances), nearest[rows], out=outcomes[:, rows]).sum(axis=1)

    for _ in range(k - 1):
        cumulative = np.cumsum(nearest)
        drawn = np.searchsorted(cumulative, random.random(len(outcomes)) * cumulative[-1])
        best = int(np.argmin(summed(partial(try_out, X[drawn] - first), row_blocks(*X.shape))))
        chosen.append(drawn[best])
        nearest = outcomes[best].copy()
    return X[chosen]


def random_starts(X: Floats, k: int, random: np.random.Generator) -> Floats:
    return X[random.choice(len(X), k, replace=False)]


def lloyd_steps(X: Floats, starts: Floats, max_iter: int, least_move: float) -> Iterator[Clustering]:
    """The start, then each assignment and each move. Ends on an assignment."""
    trail: tuple[Floats, ...] = (starts,)
    members, is_still = _Members(X, len(starts)), False
    n_changed, _ = members.update(starts, np.zeros(len(starts)))
    inertia = float(members.distances.sum())
    yield Clustering(trail, None, inertia, 0, False)
    while True:
        centres, converged, sizes = trail[-1], n_changed == 0 or is_still, members.totals[:, -1]
        if is_over := converged or len(trail) > max_iter:
            inertia = float(assign(X, centres).distances.sum())  # free of the running total's rounding
        yield Clustering(trail, centres, inertia, n_changed, converged)
        if is_over:
            return
        means, empty = members.totals[:, :-1] / np.maximum(sizes, 1)[:, None], np.flatnonzero(sizes == 0)
        if len(empty):
            means[empty] = X[np.argpartition(assign(X, centres).distances, -len(empty))[-len(empty) :]]
        moves = np.square(means - centres).sum(axis=1)
        trail, is_still, inertia = (*trail, means), moves.sum() <= least_move, max(inertia - sizes @ moves, 0)
        yield Clustering(trail, centres, inertia, n_changed, False)
        n_changed, gain = members.update(means, np.sqrt(moves))
        inertia = max(inertia - gain, 0)


@kernel(fastmath=REORDER)
def _assign(
    X: Floats,
    centres: Floats,
    losses: Floats,
    labels: Ints,
    distances: Floats,
    leads: Floats,
    tile: Floats,
    places: Ints,
    changes: Floats,
) -> tuple[int, float]:
    """Rows in doubt are turned on their side a tile at a time, so that the loops run along rows and vectorise."""
    width, row, n_changed, gain = X.shape[1], 0, 0, 0.0
    trial, nearest, second, rows, best = tile[-1], tile[-2], tile[-3], places[0], places[1]
    while row < len(X):
        n = 0
        while row < len(X) and n < _TILE:
            leads[row] -= losses[max(labels[row], 0)]
            rows[n] = row
            n += not leads[row] > 0
            row += 1
        for i in range(n):
            best[i], nearest[i], second[i], values = 0, np.inf, np.inf, X[rows[i]]
            for j in range(0, width, 8):
                prefetch(X, rows[min(i + 6, n - 1)] * width + j)
            for j in range(width):
                tile[j, i] = values[j]
        for centre in range(len(centres)):
            measure(tile, centres[centre], 0, False, trial[:n])
            for i in range(n):
                cost, first, next_best = trial[i], nearest[i], second[i]
                best[i] = max(best[i], centre * (cost < first))  # arithmetic, as a conditional store is slow
                beaten = cost if cost > first else first
                nearest[i], second[i] = np.minimum(cost, first), np.minimum(beaten, next_best)
        for i in range(n):
            old, new, values = labels[rows[i]], best[i], X[rows[i]]
            labels[rows[i]], distances[rows[i]] = new, nearest[i]
            leads[rows[i]] = np.sqrt(second[i]) - np.sqrt(nearest[i])
            if new == old:
                continue
            n_changed += 1
            changes[new, width] += 1
            for j in range(width):
                changes[new, j] += values[j]
            if old >= 0:
                changes[old, width] -= 1
                gain -= nearest[i]
                for j in range(width):
                    changes[old, j] -= values[j]
                    gain += (values[j] - centres[old, j]) ** 2
    return n_changed, gain
