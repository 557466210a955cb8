"""Agglomerative clustering. SciPy's `linkage` gives the same merges, but in one call that cannot be cancelled."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.algorithms.clusters.distances import Distances, measure
from workbench.algorithms.clusters.hierarchy import Hierarchy
from workbench.algorithms.kernels import inner, kernel, prefetch
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints

SINGLE, COMPLETE, AVERAGE, CENTROID, WARD = range(5)
LINKAGES = "single", "complete", "average", "centroid", "ward"
MOST_FEATURES_UNSTORED = 24
"""Up to here, measuring from the centroids again is quicker than looking distances up."""
WORK_PER_CALL = 20_000_000
_LOOK_UP, _AHEAD, _STALE = 60, 16, -1


class _Forest(NamedTuple):
    """The clusters so far. Each is in the slot of its first row, and knows its nearest among the later slots."""

    stored: Floats
    """The costs of all pairs, a row of the upper triangle at a time; or empty."""
    centroids: Floats
    """(features, slots), if no costs are stored."""
    sizes: Floats
    alive: Ints
    nearest: Ints
    bounds: Floats
    """The cost to the nearest, or a lower bound of it where that is stale."""
    scratch: Floats


def bytes_needed(distances: Distances, linkage: str) -> int:
    """For the distances of all pairs, if they have to be stored."""
    is_narrow = linkage == "single" or (
        linkage in ("centroid", "ward") and distances.X.shape[1] <= MOST_FEATURES_UNSTORED
    )
    return 0 if is_narrow and not distances.is_given else 4 * len(distances) * (len(distances) - 1)


def agglomerate(distances: Distances, linkage: str) -> Iterator[float | Hierarchy]:
    """Yields its progress, and then the tree. Centroid and Ward linkage take the distances to be Euclidean."""
    n, rule, is_stored = len(distances), LINKAGES.index(linkage), bool(bytes_needed(distances, linkage))
    pairs, costs, done = np.empty((n - 1, 2), np.int64), np.empty(n - 1), 0
    if rule == SINGLE and not is_stored:
        outside = distances.columns.copy(), np.arange(n), np.zeros(n, np.int64), np.full(n, np.inf), np.empty(n)
        while (done := _span(*outside, distances.is_manhattan, done, pairs, costs)) < n - 1:
            yield 1 - (1 - done / n) ** 2
        order = np.argsort(costs, kind="stable")
        yield Hierarchy(pairs[order], distances.of_costs(costs[order]))
        return

    centroids = np.empty((0, 0)) if is_stored else distances.columns - distances.columns[:, :1]
    stored, nearest, bounds = np.empty(is_stored * n * (n - 1) // 2), np.full(n, _STALE), np.full(n, np.inf)
    forest = _Forest(stored, centroids, np.ones(n), np.arange(n), nearest, bounds, np.empty(n))
    # Ward and centroid linkage work on squared distances, and average linkage on plain ones.
    power = 0.5 if distances.metric == "euclidean" and rule == AVERAGE else 1
    power = 2 if distances.is_given and rule >= CENTROID else power

    def start(rows: slice) -> None:
        block = distances.costs(rows, rows.start)
        _start(block if power == 1 else block**power, rows.start, stored, nearest, bounds)

    parts = blocks(n - 1, n * (1 if distances.is_given else 1 + distances.X.shape[1] / 200), 4e5)
    distances.costs(slice(0, 0))  # works out what the blocks share, or every thread would
    for batch in blocks(len(parts), 1, 16):
        each(start, parts[batch])
        yield 0.3 * batch.stop / len(parts)
    while (done := _merge(forest, rule, done, pairs, costs)) < n - 1:
        yield 1 - 0.7 * (1 - done / n) ** 2
    yield Hierarchy(pairs, distances.of_costs(costs ** (1 / power)))


@inner
def _least(values: Floats) -> int:
    """The place of the first minimum. Counting vectorises, so only promising stretches are searched."""
    place, best = 0, np.inf
    for start in range(0, len(values), 64):
        stretch, n_below = values[start : start + 64], 0
        for i in range(len(stretch)):
            n_below += stretch[i] < best
        for i in range(len(stretch) if n_below else 0):
            if stretch[i] < best:
                place, best = start + i, stretch[i]
    return place


@inner
def _offset(n: int, slot: int) -> int:
    """The cost from this slot to a later one, k, is stored at this plus k."""
    return slot * (2 * n - slot - 3) // 2 - 1


@kernel
def _span(
    columns: Floats,
    rows: Ints,
    nearest: Ints,
    reach: Floats,
    scratch: Floats,
    is_manhattan: bool,
    done: int,
    pairs: Ints,
    costs: Floats,
) -> int:
    """Prim's minimum spanning tree, whose edges are single linkage's merges. The rows in the tree are kept in front."""
    n = len(rows)
    for _ in range(1 + WORK_PER_CALL // ((n - done) * (len(columns) + 4))):
        newest, first = rows[done], done + 1
        to_newest, to_tree, via = scratch[first:], reach[first:], nearest[first:]
        measure(columns, columns[:, done], first, is_manhattan, to_newest)
        for i in range(len(to_tree)):
            via[i] = newest if to_newest[i] < to_tree[i] else via[i]
            to_tree[i] = min(to_newest[i], to_tree[i])
        best = first + _least(to_tree)
        pairs[done, 0], pairs[done, 1], costs[done] = nearest[best], rows[best], reach[best]
        rows[first], rows[best], nearest[best], reach[best] = rows[best], rows[first], nearest[first], reach[first]
        for j in range(len(columns)):
            columns[j, first], columns[j, best] = columns[j, best], columns[j, first]
        if (done := first) == n - 1:
            break
    return done


@kernel
def _start(block: Floats, first: int, stored: Floats, nearest: Ints, bounds: Floats) -> None:
    for row in range(len(block)):
        slot, later = first + row, block[row][row + 1 :]
        best, own = _least(later), stored[_offset(len(bounds), slot) + slot + 1 :]
        nearest[slot], bounds[slot] = slot + 1 + best, later[best]
        for i in range(len(later) if len(stored) else 0):
            own[i] = later[i]


@kernel
def _merge(forest: _Forest, rule: int, done: int, pairs: Ints, costs: Floats) -> int:
    """Joins the closest pair, time after time. A stale neighbour is looked for only when its bound is the lowest."""
    stored, centroids, sizes, alive, nearest, bounds, scratch = forest
    n, work = len(sizes), 0
    while done < n - 1 and work < WORK_PER_CALL:
        a = _least(bounds)
        b = nearest[a]
        work += n * (len(centroids) + 2)
        if b == _STALE:
            later = scratch[a + 1 :]
            if len(stored):
                later = stored[_offset(n, a) + a + 1 : _offset(n, a) + n]
            else:
                _from_centroid(centroids, sizes, rule, a, a + 1, later)
            best = _least(later)
            nearest[a], bounds[a] = a + 1 + best, later[best]
            continue
        pairs[done, 0], pairs[done, 1], costs[done] = a, b, bounds[a]
        if len(stored):
            _join_stored(forest, rule, a, b, alive[: n - done])
            work += (n - done) * _LOOK_UP
        else:
            _join_centroids(forest, rule, a, b)
        nearest[a], bounds[a], bounds[b], done = _STALE, -1, np.inf, done + 1
    return done


@inner
def _join_stored(forest: _Forest, rule: int, a: int, b: int, alive: Ints) -> None:
    """Lance and Williams' update. It also takes b out of `alive`."""
    stored, _, sizes, _, nearest, bounds, _ = forest
    n, size_a, size_b, between, n_kept = len(sizes), sizes[a], sizes[b], bounds[a], 0
    size = size_a + size_b
    stored[_offset(n, a) + b] = np.inf
    for place, k in enumerate(alive):
        soon = alive[min(place + _AHEAD, len(alive) - 1)]
        if soon < b:  # a column of the triangle is scattered in memory
            prefetch(stored, _offset(n, soon) + a)
            prefetch(stored, _offset(n, soon) + b)
        alive[n_kept] = k
        n_kept += k != b
        if k in (a, b):
            continue
        at_a, at_b = _offset(n, min(k, a)) + max(k, a), _offset(n, min(k, b)) + max(k, b)
        to_a, to_b = stored[at_a], stored[at_b]
        if rule == SINGLE:
            cost = min(to_a, to_b)
        elif rule == COMPLETE:
            cost = max(to_a, to_b)
        elif rule == AVERAGE:
            cost = (size_a * to_a + size_b * to_b) / size
        elif rule == CENTROID:
            cost = max((size_a * to_a + size_b * to_b - size_a * size_b * between / size) / size, 0)
        else:
            cost = ((size_a + sizes[k]) * to_a + (size_b + sizes[k]) * to_b - sizes[k] * between) / (size + sizes[k])
        stored[at_a], stored[at_b] = cost, np.inf
        if nearest[k] == a or nearest[k] == b:
            nearest[k] = _STALE
        if k < a and cost < bounds[k]:
            nearest[k], bounds[k] = a, cost
    sizes[a] = size


@inner
def _join_centroids(forest: _Forest, rule: int, a: int, b: int) -> None:
    _, centroids, sizes, _, nearest, bounds, scratch = forest
    sizes[a] += sizes[b]
    for j in range(len(centroids)):
        centroids[j, a] += (centroids[j, b] - centroids[j, a]) * sizes[b] / sizes[a]
    centroids[0, b] = np.inf
    for k in range(b):
        nearest[k] = _STALE if (nearest[k] == a) | (nearest[k] == b) else nearest[k]
    if rule == CENTROID:  # the one linkage in which a merge can bring a cluster closer to another
        _from_centroid(centroids, sizes, rule, a, np.int64(0), scratch[:a])
        for k in range(a):
            if scratch[k] < bounds[k]:
                nearest[k], bounds[k] = a, scratch[k]


@inner
def _from_centroid(centroids: Floats, sizes: Floats, rule: int, slot: int, first: int, costs: Floats) -> None:
    measure(centroids, centroids[:, slot], first, np.bool_(False), costs)
    own, others = sizes[slot], sizes[first:]
    for i in range(len(costs) if rule == WARD else 0):
        costs[i] *= 2 * own * others[i] / (own + others[i])
