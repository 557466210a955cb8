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
from workbench.core.arrays import Floats, Ints

TILE, _STRIP, _QUERIES = 256, 32, 64
"""Rows are screened a tile at a time against this many queries, and looked through a strip at a time."""
_WORK_PER_CALL = 4e8


class Scan:
    def __init__(self, points: Floats, rows: Ints, p: float) -> None:
        self.points, self.rows, self.p, width = points, rows, float(p), points.shape[1]
        self.by_squares = p not in (1, inf)
        self.centre = np.median(points[rows[:99]], axis=0)
        self.rounding = (width + 8) * 2.0**-22
        self.stretch = width ** max(0.5 - 1 / p, 0) * (1 + 1e-9)
        """The Euclidean distance is at most this many times the Minkowski one."""
        self.tiles = np.empty((-(-len(rows) // TILE), width + 1, TILE), np.float32)
        """The coordinates, then a term that is added to the row's scores."""
        each(self._fill, row_blocks(len(self.tiles), TILE * width))

    def search(self, queries: Floats, which: Ints, found: Nearest) -> None:
        coarse, terms = self._coarse(queries[which])
        probes = np.ones((len(which), self.tiles.shape[1]), np.float32)
        probes[:, :-1] = -2 * coarse if self.by_squares else coarse
        scores = np.empty((_QUERIES, TILE), np.float32)
        cost = TILE * (probes.shape[1] + 8) * {2: 1, 1: 4, inf: 4}.get(self.p, 200)
        for some in blocks(len(which), cost + 2 * found.rows.shape[1] * TILE, _WORK_PER_CALL):
            n_queries = some.stop - some.start
            for part in blocks(len(self.tiles), n_queries * (cost + found.rows.shape[1] * TILE), _WORK_PER_CALL):
                screen = self.tiles[part], probes[some], terms[some], self.stretch, scores
                _scan(*screen, queries, which[some], self.points, self.rows[part.start * TILE :], self.p, *found)

    def _fill(self, part: slice) -> None:
        rows = self.rows.take(np.arange(part.start * TILE, part.stop * TILE), mode="clip")
        coarse, terms = self._coarse(self.points.take(rows, axis=0))
        self.tiles[part, :-1] = coarse.reshape(-1, TILE, coarse.shape[1]).transpose(0, 2, 1)
        self.tiles[part, -1] = terms.reshape(-1, TILE)

    def _coarse(self, points: Floats) -> tuple[Floats, Floats]:
        """Points that float32 can square, and their terms in the bound. Clipping only ever shortens a distance."""
        coarse = np.clip(points - self.centre, -1e15, 1e15)
        if self.by_squares:
            return coarse, (1 - self.rounding) * np.einsum("ij,ij->i", coarse, coarse)
        return coarse, -self.rounding * np.abs(coarse).sum(axis=1)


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
            if by_squares:
                multiply(probes[first : first + n], tiles[t], scores[:n])
            for i in range(first, first + n):
                query, own = which[i], scores[i - first]
                if not by_squares:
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
