"""Features as ranks, or as bins of ranks. The grower then sorts small integers, or simply counts them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.algorithms.blockwise import row_blocks
from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints, Mask

MOST_BINS = 255
"""With the code of a missing value, they fill a byte."""
MOST_ROWS_UNBINNED = 2000
UNLISTED = -1
LEAST_ROWS_LISTED = 256
ROWS_SAMPLED, MOST_SAMPLED_UNCOMMON = 64, 8
_NO_OTHERS = sparse.csc_array((0, 0))


class Codes(NamedTuple):
    """(features, rows), in one of two sizes; the other array is empty. A missing value has the code `n_bins`."""

    small: Ints
    large: Ints


class Lists(NamedTuple):
    """For each feature that is nearly all one value, the rows that differ from it, and their codes."""

    common: Ints
    """That value's code, or UNLISTED."""
    starts: Ints
    rows: Ints
    codes: Ints
    marks: Ints
    """(rows, words): a bit for each feature, clear where the row has the common value. Empty if there are no lists."""


class Survey(NamedTuple):
    common: Floats
    """The value that nearly fills each column; NaN if a sample shows none."""
    others: sparse.csc_array
    """Those columns' other values."""
    marks: Ints


class Columns(NamedTuple):
    codes: Codes
    n_bins: Ints
    lists: Lists
    is_category: Mask
    lows: Floats
    """(features, bins): the least number that each code stands for."""
    highs: Floats
    is_binned: bool


def ranked(X: Floats, is_category: Mask) -> Columns:
    """Every distinct number has its own code."""
    distinct: dict[int, Floats] = {}

    def rank(feature: int, x: Floats, codes: Ints) -> int:
        # NumPy's vectorised sort gives up when it meets NaN.
        n_bins = _rank(x, np.fmin(x, np.inf).argsort(), codes, found := np.empty(len(x)))
        distinct[feature] = found[:n_bins]
        return n_bins

    codes, n_bins, lists = _coded(X, is_category, rank, np.uint32)
    values = np.empty((X.shape[1], n_bins[~is_category].max(initial=1)))
    for feature in list(distinct):
        values[feature, : n_bins[feature]] = distinct.pop(feature)
    return Columns(codes, n_bins, lists, is_category, values, values, False)


def binned(X: Floats, is_category: Mask) -> Columns:
    """Neighbouring numbers share a code, unless the rows or the distinct numbers are few."""
    if len(X) <= MOST_ROWS_UNBINNED:
        return ranked(X, is_category)
    lows, highs = np.full((2, X.shape[1], MOST_BINS + 1), np.inf)

    def cut(feature: int, x: Floats, codes: Ints) -> int:
        low, high = _bins(np.sort(x[~np.isnan(x)]), x[-1], len(X) - len(x))
        lows[feature, : len(low)], highs[feature, : len(low)], found = low, high, np.empty(len(x), np.uint8)
        _find_bins(x, highs[feature], len(low), found)
        codes[:] = found
        return len(low)

    largest = each(lambda rows: np.fmax.reduce(X[rows, is_category], None, initial=0), blocks(len(X), X.shape[1]))
    size = np.uint8 if max(largest) < MOST_BINS else np.uint32
    return Columns(*_coded(X, is_category, cut, size), is_category, lows, highs, True)


def _survey(X: Floats) -> Survey:
    common = np.full(X.shape[1], np.nan)
    if len(X) >= LEAST_ROWS_LISTED:
        sample = X[np.random.default_rng(0).integers(len(X), size=ROWS_SAMPLED)]
        middle = np.sort(sample, axis=0)[ROWS_SAMPLED // 2]
        common = np.where((sample != middle).sum(axis=0) <= MOST_SAMPLED_UNCOMMON, middle, np.nan)
    if not (is_listed := ~np.isnan(common)).any():
        return Survey(common, _NO_OTHERS, np.empty((0, 0), np.int64))
    marks = np.zeros((len(X), -(-X.shape[1] // 64)), np.int64)

    def others(part: slice) -> sparse.csr_array:
        some, differs = X[part], X[part] != common
        marks.view(np.uint8)[part, : -(-X.shape[1] // 8)] = np.packbits(differs, axis=1, bitorder="little")
        rows, features = np.divmod(np.flatnonzero(differs & is_listed), X.shape[1])
        return sparse.csr_array((some[rows, features], features, rows.searchsorted(range(len(some) + 1))), some.shape)

    return Survey(common, sparse.vstack(each(others, row_blocks(*X.shape))).tocsc(), marks)


def _coded(
    X: Floats, is_category: Mask, encode: Callable[[int, Floats, Ints], int], size: type
) -> tuple[Codes, Ints, Lists]:
    """`encode` is given a whole column, or its other values and then its common one."""
    common, others, marks = _survey(X)
    codes: Ints = np.empty(X.shape[::-1], size)
    n_bins, is_listed = np.empty(X.shape[1], np.int64), ~np.isnan(common)
    rows = others.indices.astype(np.uint32)
    lists = Lists(np.full(X.shape[1], UNLISTED), others.indptr.astype(np.int64), rows, np.empty_like(rows), marks)

    def code(feature: int, x: Floats, into: Ints) -> Ints:
        if is_category[feature]:
            n_bins[feature] = np.fmax.reduce(x, initial=0) + 1
            into[:] = np.where(x >= 0, x, n_bins[feature])
        else:
            n_bins[feature] = encode(feature, x, into)
        return into

    def fill(features: slice) -> None:
        for feature in range(features.start, features.stop):
            if not is_listed[feature]:
                code(feature, X[:, feature].copy(), codes[feature])
                continue
            own = slice(lists.starts[feature], lists.starts[feature + 1])
            x = np.concatenate([others.data[own], common[feature : feature + 1]])
            found = code(feature, x, np.empty(len(x), size))
            codes[feature] = lists.common[feature] = found[-1]
            codes[feature][others.indices[own]] = lists.codes[own] = found[:-1]

    each(fill, blocks(X.shape[1], 50 * len(X)))
    both = Codes(*(codes if size is one else np.empty((0, 0), one) for one in (np.uint8, np.uint32)))
    return both, n_bins, lists


def _bins(ordered: Floats, common: float, copies: int) -> tuple[Floats, Floats]:
    """The ends of bins with about equally many rows. A very common number fills just one, and leaves the rest.

    `ordered` lacks so many `copies` of the number `common`.
    """
    lasts = (np.concatenate([ordered[1:], [np.nan]]) - ordered).nonzero()[0]
    if len(lasts) > MOST_BINS:
        sizes = np.diff(lasts, prepend=-1) + copies * (ordered[lasts] == common)
        while sizes.max() > 2 * (fair := sizes.sum() // MOST_BINS):
            sizes = np.minimum(sizes, fair)
        filled = sizes.cumsum()
        lasts = lasts[np.unique(filled.searchsorted(np.arange(1, MOST_BINS + 1) * filled[-1] / MOST_BINS))]
    return ordered[np.concatenate([[0], lasts + 1])[:-1]], ordered[lasts]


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
