"""Features as ranks, or as bins of ranks. The grower then sorts small integers, or simply counts them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints, Mask

MOST_BINS = 255
"""With the code of a missing value, they fill a byte."""
MOST_ROWS_UNBINNED = 2000


class Codes(NamedTuple):
    """(features, rows), in one of two sizes; the other array is empty. A missing value has the code `n_bins`."""

    small: Ints
    large: Ints


class Columns(NamedTuple):
    codes: Codes
    n_bins: Ints
    is_category: Mask
    lows: Floats
    """(features, bins): the least number that each code stands for."""
    highs: Floats
    is_binned: bool


def ranked(X: Floats, is_category: Mask) -> Columns:
    """Every distinct number has its own code."""
    values = np.empty(X.shape[::-1])

    def rank(feature: int, x: Floats, codes: Ints) -> int:
        # NumPy's vectorised sort gives up when it meets NaN.
        return _rank(x, np.argsort(np.fmin(x, np.inf)), codes, values[feature])

    return Columns(*_coded(X, is_category, rank, np.uint32), is_category, values, values, False)


def binned(X: Floats, is_category: Mask) -> Columns:
    """Neighbouring numbers share a code, unless the rows or the distinct numbers are few."""
    if len(X) <= MOST_ROWS_UNBINNED:
        return ranked(X, is_category)
    lows, highs = np.full((2, X.shape[1], MOST_BINS + 1), np.inf)

    def cut(feature: int, x: Floats, codes: Ints) -> int:
        low, high = _bins(np.sort(x[~np.isnan(x)]))
        lows[feature, : len(low)], highs[feature, : len(low)], found = low, high, np.empty(len(x), np.uint8)
        _find_bins(x, highs[feature], len(low), found)
        codes[:] = found
        return len(low)

    largest = each(lambda rows: np.fmax.reduce(X[rows, is_category], None, initial=0), blocks(len(X), X.shape[1]))
    size = np.uint8 if max(largest) < MOST_BINS else np.uint32
    return Columns(*_coded(X, is_category, cut, size), is_category, lows, highs, True)


def _coded(X: Floats, is_category: Mask, encode: Callable[[int, Floats, Ints], int], size: type) -> tuple[Codes, Ints]:
    codes: Ints = np.empty(X.shape[::-1], size)
    n_bins = np.empty(X.shape[1], np.int64)

    def fill(features: slice) -> None:
        for feature in range(features.start, features.stop):
            x = X[:, feature].copy()
            if is_category[feature]:
                n_bins[feature] = np.fmax.reduce(x, initial=0) + 1
                codes[feature] = np.where(x >= 0, x, n_bins[feature])
            else:
                n_bins[feature] = encode(feature, x, codes[feature])

    each(fill, blocks(X.shape[1], 50 * len(X)))
    return Codes(*(codes if size is one else np.empty((0, 0), one) for one in (np.uint8, np.uint32))), n_bins


def _bins(ordered: Floats) -> tuple[Floats, Floats]:
    """The ends of bins with about equally many rows. A very common number fills just one, and leaves the rest."""
    lasts = np.flatnonzero(np.diff(ordered, append=np.nan) != 0)
    if len(lasts) > MOST_BINS:
        sizes = np.diff(lasts, prepend=-1)
        while sizes.max() > 2 * (fair := sizes.sum() // MOST_BINS):
            sizes = np.minimum(sizes, fair)
        filled = sizes.cumsum()
        lasts = lasts[np.unique(filled.searchsorted(np.arange(1, MOST_BINS + 1) * filled[-1] / MOST_BINS))]
    return ordered[np.append(0, lasts + 1)[:-1]], ordered[lasts]


@kernel
def _find_bins(x: Floats, highs: Floats, n_bins: int, codes: Ints) -> None:
    for row in range(len(x)):
        code = 0
        for step in (128, 64, 32, 16, 8, 4, 2, 1):
            code += step * (highs[np.uint64(code + step - 1)] < x[row])
        codes[row] = n_bins if np.isnan(x[row]) else code


@kernel
def _rank(x: Floats, order: Ints, codes: Ints, values: Floats) -> int:
    n_bins = 0
    for row in order:
        if np.isnan(x[row]):
            codes[row] = n_bins
            continue
        if n_bins == 0 or x[row] > values[n_bins - 1]:
            values[n_bins] = x[row]
            n_bins += 1
        codes[row] = n_bins - 1
    return n_bins
