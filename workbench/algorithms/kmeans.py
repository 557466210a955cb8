"""k-means by Lloyd's algorithm."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.kernels import REORDER, inner, kernel, plain, prefetch
from workbench.algorithms.parallel import blocks
from workbench.algorithms.products import multiply
from workbench.core.arrays import Floats, Ints

_TILE = 128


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


class _Centres(NamedTuple):
    """|x − c|² = |x − o|² + slope·(x − o) + height, for an origin o at the centres' median, to keep the terms small."""

    places: Floats
    origin: Floats
    slopes: Floats
    heights: Floats
    losses: Floats
    """The most that the last move can have taken from the lead of each."""


class _Members:
    """Which centre each row belongs to, kept up as the centres move.

    A row is measured again only once the moves may have used up its centre's lead over the next.
    """

    def __init__(self, X: Floats, k: int) -> None:
        self.X, self.totals = plain(X), np.zeros((k, X.shape[1] + 1))
        self.labels, self.distances, self.leads = np.full(len(X), -1), np.empty(len(X)), np.zeros(len(X))

    def update(self, centres: Floats, moved: Floats) -> tuple[int, float]:
        """How many rows changed centre, and by how much that lowered the inertia."""
        (k, width), origin = centres.shape, np.sort(centres, axis=0)[len(centres) // 2]
        second, largest = np.sort(np.append(moved, 0))[-2:]
        offsets, losses = centres - origin, moved + np.where(moved == largest, second, largest)
        aim = _Centres(plain(centres), origin, plain(-2 * offsets), np.einsum("ij,ij->i", offsets, offsets), losses)

        def part(rows: slice) -> Floats:
            sums, own = np.zeros(self.totals.size + 2), (self.labels[rows], self.distances[rows], self.leads[rows])
            scratch = np.zeros((_TILE, width)), np.empty((k + 3, _TILE)), np.empty((2, _TILE), np.int64)
            sums[-2:] = _assign(self.X[rows], aim, *own, *scratch, sums[:-2].reshape(k, -1))
            return sums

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
        distances = (-2 * offsets) @ X[rows].T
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
    inertia = at_first = float(members.distances.sum())
    yield Clustering(trail, None, inertia, 0, False)
    while True:
        centres, converged, sizes = trail[-1], n_changed == 0 or is_still, members.totals[:, -1]
        yield Clustering(trail, centres, inertia, n_changed, converged)
        if converged or len(trail) > max_iter:
            return
        means, empty = members.totals[:, :-1] / np.maximum(sizes, 1)[:, None], np.flatnonzero(sizes == 0)
        if len(empty):
            means[empty] = X[np.argpartition(assign(X, centres).distances, -len(empty))[-len(empty) :]]
        moves = np.square(means - centres).sum(axis=1)
        trail, is_still, inertia = (*trail, means), moves.sum() <= least_move, max(inertia - sizes @ moves, 0)
        yield Clustering(trail, centres, inertia, n_changed, False)
        n_changed, gain = members.update(means, np.sqrt(moves))
        if (inertia := inertia - gain) < 1e-3 * at_first:  # the running total has lost digits
            inertia = at_first = float(assign(X, means).distances.sum())


@kernel(fastmath=REORDER)
def _assign(
    X: Floats,
    centres: _Centres,
    labels: Ints,
    distances: Floats,
    leads: Floats,
    tile: Floats,
    costs: Floats,
    places: Ints,
    changes: Floats,
) -> tuple[int, float]:
    """Rows in doubt are gathered into a tile, so that one product measures them all against every centre."""
    width, origin, row, n_changed, gain = X.shape[1], centres.origin, 0, 0, 0.0
    norms, nearest, second, rows, best = costs[-1], costs[-2], costs[-3], places[0], places[1]
    while row < len(X):
        n = 0
        while row < len(X) and n < _TILE:
            leads[row] -= centres.losses[max(labels[row], 0)]
            rows[n] = row
            n += not leads[row] > 0
            row += 1
        for i in range(n):
            values, copied, norm = X[rows[i]], tile[i], 0.0
            for j in range(0, width, 8):
                prefetch(X, rows[min(i + 6, n - 1)] * width + j)
            for j in range(width):
                copied[j] = values[j] - origin[j]
                norm += copied[j] * copied[j]
            best[i], nearest[i], second[i], norms[i] = 0, np.inf, np.inf, norm
        multiply(centres.slopes, tile.T, costs[:-3])
        for centre in range(len(changes)):
            trial, height = costs[centre], centres.heights[centre]
            for i in range(n):
                cost, first, next_best = trial[i] + height, nearest[i], second[i]
                best[i] = max(best[i], centre * (cost < first))  # arithmetic, as a conditional store is slow
                beaten = cost if cost > first else first
                nearest[i], second[i] = np.minimum(cost, first), np.minimum(beaten, next_best)
        for i in range(n):
            old, new, values = labels[rows[i]], best[i], X[rows[i]]
            leads[rows[i]] = np.sqrt(second[i] + norms[i]) - np.sqrt(nearest[i] + norms[i])
            if new != old:
                labels[rows[i]], distances[rows[i]] = new, _move(values, 1.0, centres.places[new], changes[new])
                n_changed += 1
                if old >= 0:
                    gain += _move(values, -1.0, centres.places[old], changes[old]) - distances[rows[i]]
    return n_changed, gain


@inner(fastmath=REORDER)
def _move(values: Floats, sign: float, centre: Floats, total: Floats) -> float:
    """Adds a row to a cluster's total, or takes it out, and gives its exact squared distance from the centre."""
    distance = 0.0
    total[len(values)] += sign
    for j in range(len(values)):
        total[j] += sign * values[j]
        distance += (values[j] - centre[j]) ** 2
    return distance
