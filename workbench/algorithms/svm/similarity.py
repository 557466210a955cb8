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
        return TiledPoints(rows, (self.kind == "rbf", float(self.gamma), int(self.degree), float(self.coef0)))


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


class TiledPoints:
    def __init__(self, rows: Floats, shape: tuple[bool, float, int, float]) -> None:
        self.rows, self.shape = rows, shape

    @cached_property
    def tiles(self) -> Floats:
        return _tiled(self.rows)

    def subset(self, chosen: Ints) -> "TiledPoints":
        return TiledPoints(self.rows[chosen], self.shape)

    def gram(self, chosen: Ints) -> Floats:
        rows = self.rows[chosen]
        tiles, gram = _tiled(rows), np.empty((len(rows), len(rows)))
        pieces = blocks(len(rows), len(tiles) * TILE * (rows.shape[1] + 20), _WORK_PER_CALL)
        each(lambda part: _fill_gram(tiles, rows[part], *self.shape, _aligned((TILE,), np.float32), gram[part]), pieces)
        return gram

    def sums(self, support: Floats, coefficients: Floats) -> Floats:
        tiles, coefficients = self.tiles, np.ascontiguousarray(coefficients)
        sums, cost = _aligned((len(tiles), coefficients.shape[1], TILE), np.float64), TILE * (support.shape[1] + 20)

        def add(part: slice) -> None:
            row = _aligned((TILE,), np.float32)
            for some in blocks(len(support), cost, 5 * _WORK_PER_CALL):
                _add_sums(tiles[part], support[some], coefficients[some], *self.shape, row, sums[part])

        each(add, blocks(len(tiles), cost * len(support), _WORK_PER_CALL))
        return sums.transpose(1, 0, 2).reshape(coefficients.shape[1], -1)[:, : len(self.rows)]


Points = LinearPoints | TiledPoints


def _tiled(rows: Floats) -> Floats:
    n_whole, n_over = divmod(len(rows), TILE)
    tiles = _aligned((n_whole + bool(n_over), rows.shape[1], TILE), np.float32)
    whole = rows[: n_whole * TILE].reshape(n_whole, TILE, rows.shape[1]).transpose(0, 2, 1)
    each(lambda part: np.copyto(tiles[part], whole[part]), row_blocks(n_whole, TILE * rows.shape[1]))
    tiles[n_whole:, :, :n_over] = rows[n_whole * TILE :].T
    return tiles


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


@inner(fastmath=REORDER)
def _compare(tile: Floats, z: Floats, is_rbf: bool, gamma: float, degree: int, coef0: float, row: Floats) -> None:
    for i in range(TILE):
        row[i] = 0
    for j in range(0, len(z), 4):
        a, b, c, d = tile[j], tile[j + 1], tile[j + 2], tile[j + 3]
        za, zb, zc, zd = z[j], z[j + 1], z[j + 2], z[j + 3]
        if is_rbf:
            for i in range(TILE):
                da, db, dc, dd = a[i] - za, b[i] - zb, c[i] - zc, d[i] - zd
                row[i] += da * da + db * db + dc * dc + dd * dd
        else:
            for i in range(TILE):
                row[i] += a[i] * za + b[i] * zb + c[i] * zc + d[i] * zd
    if is_rbf:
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
    tiles: Floats, rows: Floats, is_rbf: bool, gamma: float, degree: int, coef0: float, row: Floats, gram: Floats
) -> None:
    for t in range(len(tiles)):
        for r in range(len(rows)):
            _compare(tiles[t], rows[r], is_rbf, gamma, degree, coef0, row)
            out = gram[r, t * TILE : (t + 1) * TILE]
            for i in range(len(out)):
                out[i] = row[i]


@kernel(fastmath=REORDER)
def _add_sums(
    tiles: Floats,
    support: Floats,
    coefficients: Floats,
    is_rbf: bool,
    gamma: float,
    degree: int,
    coef0: float,
    row: Floats,
    sums: Floats,
) -> None:
    for t in range(len(tiles)):
        for s in range(len(support)):
            _compare(tiles[t], support[s], is_rbf, gamma, degree, coef0, row)
            for output in range(coefficients.shape[1]):
                weight, out = coefficients[s, output], sums[t, output]
                if weight != 0:
                    for i in range(TILE):
                        out[i] += weight * row[i]
