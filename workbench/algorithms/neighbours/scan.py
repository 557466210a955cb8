"""Comparing queries with every row.

A float32 screen gives a lower bound on each distance, rounding included. Only the few rows that pass it are measured
in full, so the answer is that of float64.
"""

from math import inf

import numpy as np

from workbench.algorithms.blockwise import row_blocks
from workbench.algorithms.kernels import REORDER, inner, kernel
from workbench.algorithms.neighbours.nearest import Nearest, offer
from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.products import multiply
from workbench.core.arrays import Floats, Ints, Mask

TILE, _STRIP, _QUERIES = 256, 32, 64
"""Rows are screened a tile at a time against this many queries, and looked through a strip at a time."""
_WORK_PER_CALL = 4e8
_SPARSE = 8
"""Rows are sparse, as those of words are, if under one coordinate in this many is off the centre."""


class Scan:
    def __init__(self, points: Floats, rows: Ints, p: float) -> None:
        self.points, self.rows, self.p, width = points, rows, float(p), points.shape[1]
        self.by_squares = p not in (1, inf)
        self.centre = np.median(points[rows[:99]], axis=0)
        self.is_sparse = self.by_squares and _is_sparse(points[rows[:99]] != self.centre)
        if self.is_sparse:  # the emptiest rows are near every query, so after them few others pass the screen
            counts = each(lambda part: (points[rows[part]] != self.centre).sum(axis=1), row_blocks(len(rows), width))
            self.rows = rows[np.concatenate(counts).argsort(kind="stable")]
        self.rounding = (width + 8) * 2.0**-22
        self.stretch = width ** max(0.5 - 1 / p, 0) * (1 + 1e-9)
        """The Euclidean distance is at most this many times the Minkowski one."""
        self.tiles = np.zeros((-(-len(rows) // TILE), width + 1, TILE), np.float32)
        """The coordinates, then a term that is added to the row's scores."""
        each(self._fill, row_blocks(len(self.tiles), TILE * width))

    def search(self, queries: Floats, which: Ints, found: Nearest) -> None:
        lone = np.zeros((len(which), self.tiles.shape[1], 1), np.float32)
        terms, probes = self._coarse(queries, which, -2.0 if self.by_squares else 1.0, lone), lone[..., 0]
        probes[:, -1] = 1
        scores, (starts, columns) = np.empty((_QUERIES, TILE), np.float32), self._columns_used(probes)
        cost = TILE * (probes.shape[1] + 8) * {2: 1, 1: 4, inf: 4}.get(self.p, 200)
        for some in blocks(len(which), cost + 2 * found.rows.shape[1] * TILE, _WORK_PER_CALL):
            n_queries = some.stop - some.start
            for part in blocks(len(self.tiles), n_queries * (cost + found.rows.shape[1] * TILE), _WORK_PER_CALL):
                screen = (
                    self.tiles[part],
                    probes[some],
                    starts[some.start :],
                    columns,
                    terms[some],
                    self.stretch,
                    scores,
                )
                _scan(*screen, queries, which[some], self.points, self.rows[part.start * TILE :], self.p, *found)

    def _columns_used(self, probes: Floats) -> tuple[Ints, Ints]:
        """Where each probe's list starts, and the lists of the columns that are not zero. Empty unless they are few."""
        if not self.is_sparse or not _is_sparse(used := probes != 0):
            return np.empty(0, np.intp), np.empty(0, np.intp)
        owners, columns = np.divmod(np.flatnonzero(used), probes.shape[1])
        return owners.searchsorted(np.arange(len(probes) + 1)), columns

    def _fill(self, part: slice) -> None:
        rows = self.rows.take(np.arange(part.start * TILE, part.stop * TILE), mode="clip")
        self.tiles[part, -1] = self._coarse(self.points, rows, 1.0, self.tiles[part]).reshape(-1, TILE)

    def _coarse(self, points: Floats, rows: Ints, factor: float, tiles: Floats) -> Floats:
        """Put these rows into tiles of zeros, and return their terms in the bound."""
        sizes = np.empty(len(rows))
        _coarsen(points, rows, self.centre, factor, self.by_squares, tiles, sizes)
        return sizes * (1 - self.rounding if self.by_squares else -self.rounding)


def _is_sparse(used: Mask) -> bool:
    return _SPARSE * int(np.count_nonzero(used)) < used.size


@kernel
def _coarsen(
    points: Floats, rows: Ints, centre: Floats, factor: float, by_squares: bool, tiles: Floats, sizes: Floats
) -> None:
    """Coordinates that float32 can square. Clipping only ever shortens a distance."""
    for i in range(len(rows)):
        point, tile, place, size = points[rows[i]], tiles[i // tiles.shape[2]], i % tiles.shape[2], 0.0
        for j in range(len(centre)):
            if point[j] != centre[j]:
                x = min(max(point[j] - centre[j], -1e15), 1e15)
                tile[j, place] = factor * x
                size += x * x if by_squares else abs(x)
        sizes[i] = size


@inner(fastmath=True)
def _gaps(tile: Floats, probe: Floats, is_sum: bool, scores: Floats) -> None:
    """The sum, or the largest, of the absolute differences."""
    for i in range(TILE):
        scores[i] = 0
    for j in range(len(tile) - 1):
        column, at = tile[j], probe[j]
        if is_sum:
            for i in range(TILE):
                scores[i] += abs(column[i] - at)
        else:
            for i in range(TILE):
                scores[i] = max(scores[i], abs(column[i] - at))
    terms = tile[len(tile) - 1]
    for i in range(TILE):
        scores[i] += terms[i]


@inner(fastmath=True, forceinline=True)
def _products(tile: Floats, probe: Floats, columns: Ints, scores: Floats) -> None:
    """`probe @ tile`, where only these `columns` of the probe are not zero."""
    for i in range(TILE):
        scores[i] = 0
    for j in columns:
        column, at = tile[j], probe[j]
        for i in range(TILE):
            scores[i] += column[i] * at


@inner(forceinline=True)
def _any_within(scores: Floats, n: int, limit: np.float32) -> bool:
    found = False
    for i in range(n):  # without a break, so that it vectorises
        found |= scores[i] <= limit
    return found


@inner(forceinline=True)
def _limit(reach: float, term: float, by_squares: bool, stretch: float) -> np.float32:
    """The highest score of a row that may be within reach."""
    return np.float32(((reach * stretch) ** 2 if by_squares else reach) * (1 + 2.0**-22) - term + 1e-30)


@kernel(fastmath=REORDER)
def _scan(
    tiles: Floats,
    probes: Floats,
    starts: Ints,
    columns: Ints,
    terms: Floats,
    stretch: float,
    scores: Floats,
    queries: Floats,
    which: Ints,
    points: Floats,
    tile_rows: Ints,
    p: float,
    distances: Floats,
    rows: Ints,
) -> None:
    by_squares, last = p != 1 and p != inf, rows.shape[1] - 1
    for t in range(len(tiles)):
        for first in range(0, len(which), _QUERIES):
            n = min(_QUERIES, len(which) - first)
            if by_squares and not len(columns):
                multiply(probes[first : first + n], tiles[t], scores[:n])
            for i in range(first, first + n):
                query, own = which[i], scores[i - first]
                if len(columns):
                    _products(tiles[t], probes[i], columns[starts[i] : starts[i + 1]], own)
                elif not by_squares:
                    _gaps(tiles[t], probes[i], p == 1, own)
                limit = _limit(distances[query, last], terms[i], by_squares, stretch)
                if not _any_within(own, TILE, limit):
                    continue
                for strip in range(0, TILE, _STRIP):
                    if _any_within(own[strip:], _STRIP, limit):
                        for place in range(strip, min(strip + _STRIP, len(tile_rows) - t * TILE)):
                            if own[place] <= limit:
                                offer(queries, query, points, tile_rows[t * TILE + place], p, distances, rows)
                                limit = _limit(distances[query, last], terms[i], by_squares, stretch)
