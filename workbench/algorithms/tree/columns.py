"""Features as ranks. The grower then sorts small integers, or simply counts them."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints, Mask


class Columns(NamedTuple):
    codes: Ints
    """(features, rows). A missing value has the code `n_bins`."""
    n_bins: Ints
    is_category: Mask
    values: Floats
    """(features, rows): the number that each code stands for."""


def ranked(X: Floats, is_category: Mask) -> Columns:
    n_rows, n_features = X.shape
    columns = Columns(
        np.empty((n_features, n_rows), np.int32), np.empty(n_features, np.int64), is_category, np.empty(X.shape[::-1])
    )

    def rank(features: slice) -> None:
        for feature in range(features.start, features.stop):
            x = X[:, feature].copy()
            if is_category[feature]:
                columns.n_bins[feature] = np.fmax.reduce(x, initial=0) + 1
                columns.codes[feature] = np.where(x >= 0, x, columns.n_bins[feature])
            else:
                # NumPy's vectorised sort gives up when it meets NaN.
                order = np.argsort(np.fmin(x, np.inf))
                columns.n_bins[feature] = _rank(x, order, columns.codes[feature], columns.values[feature])

    each(rank, blocks(n_features, 50 * n_rows))
    return columns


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
