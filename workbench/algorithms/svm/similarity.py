"""The kernel function K(x, z), and weighted sums of it. ("Kernel" elsewhere here means a compiled function.)"""

from math import prod
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import filled, row_blocks
from workbench.algorithms.kernels import REORDER, inner, kernel
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property

TILE = 256
"""Points are compared with one support vector this many at a time, feature by feature, while they sit in cache."""
_WORK_PER_CALL = 4e7
MOST_SPARSE_SHARE = 0.03


class Similarity(NamedTuple):
    kind: str
    gamma: float
    degree: int
    coef0: float
    centre: Floats
    """Subtracted from every point, where that leaves the solution unchanged, so that float32 keeps its digits."""

    def points(self, X: Floats) -> "Points":
        if self.kind == "linear":
            return LinearPoints(filled(lambda part: X[part] - self.centre, X.shape))
        rows = np.zeros((len(X), -(-X.shape[1] // 4) * 4), np.float32)
        each(
            lambda part: np.clip(X[part] - self.centre, -1e18, 1e18, out=rows[part, : X.shape[1]]), row_blocks(*X.shape)
        )
        zero, sample = np.full(rows.shape[1], np.nan, np.float32), X[:: len(X) // 100 + 1]
        if np.count_nonzero(sample) < MOST_SPARSE_SHARE * sample.size:
            zero[:] = np.pad(np.clip(-self.centre, -1e18, 1e18), (0, len(zero) - X.shape[1]))
        return TiledPoints(rows, (zero, self.kind == "rbf", float(self.gamma), int(self.degree), float(self.coef0)))


class LinearPoints:
    def __init__(self, rows: Floats) -> None:
        self.rows = rows

    def subset(self, chosen: Ints) -> "LinearPoints":
        return LinearPoints(self.rows[chosen])

    def gram(self, chosen: Ints) -> Floats:
        rows = self.rows[chosen]
        return rows @ rows.T

    def sums(self, support: Floats, coefficients: Floats) -> Floats:
        """(outputs, points): the sum over s of coefficients[s, output] K(support[s], point)."""
        return (coefficients.T @ support) @ self.rows.T


class Tiles(NamedTuple):
    """Features go in fours. If most are zero, as words are, the points that have any of a four are also listed."""

    cells: Floats
    """(tiles, features, TILE)."""
    starts: Ints
    """(tiles, fours + 1): where each four's part of the list begins."""
    lanes: Ints
    """A listed point's place in its tile."""
    offsets: Floats
    """(listed, 4), from zero."""

    def some(self, part: slice) -> "Tiles":
        return self._replace(cells=self.cells[part], starts=self.starts[part])


class TiledPoints:
    def __init__(self, rows: Floats, shape: tuple[Floats, bool, float, int, float]) -> None:
        """`shape` begins with the centred row of zeros, or with NaN if zeros are too few to be worth skipping."""
        self.rows, self.shape = rows, shape

    @cached_property
    def tiles(self) -> Tiles:
        return _listed(_tiled(self.rows), len(self.rows), self.shape[0])

    def subset(self, chosen: Ints) -> "TiledPoints":
        return TiledPoints(self.rows[chosen], self.shape)

    def gram(self, chosen: Ints) -> Floats:
        rows = self.rows[chosen]
        tiles, gram = _listed(_tiled(rows), len(rows), self.shape[0]), np.empty((len(rows), len(rows)))
        pieces = blocks(len(rows), len(tiles.cells) * TILE * (rows.shape[1] + 20), _WORK_PER_CALL)
        each(
            lambda part: _fill_gram(*tiles, rows[part], *self.shape, _aligned((TILE,), np.float32), gram[part]), pieces
        )
        return gram

    def sums(self, support: Floats, coefficients: Floats) -> Floats:
        tiles, coefficients = self.tiles, np.ascontiguousarray(coefficients)
        n_tiles = len(tiles.cells)
        sums, cost = _aligned((n_tiles, coefficients.shape[1], TILE), np.float64), TILE * (support.shape[1] + 20)

        def add(part: slice) -> None:
            row = _aligned((TILE,), np.float32)
            for some in blocks(len(support), cost, 5 * _WORK_PER_CALL):
                _add_sums(*tiles.some(part), support[some], coefficients[some], *self.shape, row, sums[part])

        each(add, blocks(n_tiles, cost * len(support), _WORK_PER_CALL))
        return sums.transpose(1, 0, 2).reshape(coefficients.shape[1], -1)[:, : len(self.rows)]


Points = LinearPoints | TiledPoints


def _tiled(rows: Floats) -> Floats:
    n_whole, n_over = divmod(len(rows), TILE)
    tiles = _aligned((n_whole + bool(n_over), rows.shape[1], TILE), np.float32)
    whole = rows[: n_whole * TILE].reshape(n_whole, TILE, rows.shape[1]).transpose(0, 2, 1)
    each(lambda part: np.copyto(tiles[part], whole[part]), row_blocks(n_whole, TILE * rows.shape[1]))
    tiles[n_whole:, :, :n_over] = rows[n_whole * TILE :].T
    return tiles


def _listed(cells: Floats, n_rows: int, zero: Floats) -> Tiles:
    n_fours = len(zero) // 4
    if np.isnan(zero[0]):
        starts = np.zeros((len(cells), n_fours + 1), np.intp)
        return Tiles(cells, starts, np.empty(0, np.uint8), np.empty((0, 4), np.float32))

    def listed(tile: int) -> tuple[Ints, Ints, Floats]:
        by_four, origin = cells[tile].reshape(n_fours, 4, TILE), zero.reshape(n_fours, 4)
        is_listed = (by_four != origin[:, :, None]).any(axis=1)[:, : n_rows - tile * TILE]
        fours, lanes = np.divmod(np.flatnonzero(is_listed), is_listed.shape[1])
        return (
            fours.searchsorted(np.arange(n_fours + 1)),
            lanes.astype(np.uint8),
            by_four[fours, :, lanes] - origin[fours],
        )

    starts, lanes, offsets = (np.concatenate(one) for one in zip(*each(listed, range(len(cells))), strict=True))
    starts = starts.reshape(len(cells), -1)
    return Tiles(cells, starts + starts[:, -1:].cumsum(axis=0) - starts[:, -1:], lanes, offsets)


def _aligned(shape: tuple[int, ...], dtype: type) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    spare: Floats = np.zeros(prod(shape) + 16, dtype)
    return spare[-spare.ctypes.data % 64 // spare.itemsize :][: prod(shape)].reshape(shape)


@inner(inline="always")
def _exp_of_negative(x: np.float32) -> np.float32:
    """exp(-x) to float32 precision, from arithmetic alone so that loops over it vectorise."""
    f = np.float32
    power = min(x, f(80)) * f(-1.4426950408889634)
    whole = np.floor(power + f(0.5))
    r = (power - whole) * f(0.6931471805599453)
    series = f(1) + r * (f(1) + r * (f(1 / 2) + r * (f(1 / 6) + r * (f(1 / 24) + r * (f(1 / 120) + r * f(1 / 720))))))
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)


@inner(fastmath={"contract"}, forceinline=True)
def _plus_squares(total: float, a: float, b: float, c: float, d: float) -> float:
    """In a fixed order: one digit's difference sends SMO down another path, and saved runs must refit as they were."""
    return total + a * a + b * b + c * c + d * d


@inner
def _add_listed(lanes: Ints, offsets: Floats, start: int, stop: int, row: Floats) -> None:
    for k in range(np.uint64(start), np.uint64(stop)):
        row[lanes[k]] = _plus_squares(row[lanes[k]], offsets[k, 0], offsets[k, 1], offsets[k, 2], offsets[k, 3])


@inner(fastmath=REORDER, forceinline=True)
def _compare(
    tile: Floats,
    starts: Ints,
    lanes: Ints,
    offsets: Floats,
    z: Floats,
    zero: Floats,
    is_rbf: bool,
    gamma: float,
    degree: int,
    coef0: float,
    row: Floats,
) -> None:
    """Where z has four zeros only the listed points differ from it. Terms keep their order, and so their rounding."""
    for i in range(TILE):
        row[i] = 0
    done = starts[0]
    for j in range(0, len(z), 4):
        za, zb, zc, zd = z[j], z[j + 1], z[j + 2], z[j + 3]
        if za == zero[j] and zb == zero[j + 1] and zc == zero[j + 2] and zd == zero[j + 3]:
            continue
        a, b, c, d = tile[j], tile[j + 1], tile[j + 2], tile[j + 3]
        if is_rbf:
            if done < starts[j // 4]:
                _add_listed(lanes, offsets, done, starts[j // 4], row)
            done = starts[j // 4 + 1]
            for i in range(TILE):
                row[i] = _plus_squares(row[i], a[i] - za, b[i] - zb, c[i] - zc, d[i] - zd)
        else:
            for i in range(TILE):
                row[i] += a[i] * za + b[i] * zb + c[i] * zc + d[i] * zd
    if is_rbf:
        _add_listed(lanes, offsets, done, starts[len(starts) - 1], row)
        for i in range(TILE):
            row[i] = _exp_of_negative(np.float32(gamma) * row[i])
        return
    for i in range(TILE):
        base, power = gamma * row[i] + coef0, 1.0
        for bit in range(4):  # a fixed count, so that the loop over points vectorises
            power *= base if degree >> bit & 1 else 1.0
            base *= base
        row[i] = power


@kernel(fastmath=REORDER)
def _fill_gram(
    tiles: Floats,
    starts: Ints,
    lanes: Ints,
    offsets: Floats,
    rows: Floats,
    zero: Floats,
    is_rbf: bool,
    gamma: float,
    degree: int,
    coef0: float,
    row: Floats,
    gram: Floats,
) -> None:
    for t in range(len(tiles)):
        for r in range(len(rows)):
            _compare(tiles[t], starts[t], lanes, offsets, rows[r], zero, is_rbf, gamma, degree, coef0, row)
            out = gram[r, t * TILE : (t + 1) * TILE]
            for i in range(len(out)):
                out[i] = row[i]


@kernel(fastmath=REORDER)
def _add_sums(
    tiles: Floats,
    starts: Ints,
    lanes: Ints,
    offsets: Floats,
    support: Floats,
    coefficients: Floats,
    zero: Floats,
    is_rbf: bool,
    gamma: float,
    degree: int,
    coef0: float,
    row: Floats,
    sums: Floats,
) -> None:
    for t in range(len(tiles)):
        for s in range(len(support)):
            _compare(tiles[t], starts[t], lanes, offsets, support[s], zero, is_rbf, gamma, degree, coef0, row)
            for output in range(coefficients.shape[1]):
                weight, out = coefficients[s, output], sums[t, output]
                if weight != 0:
                    for i in range(TILE):
                        out[i] += weight * row[i]
