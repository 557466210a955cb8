"""p-values that allow for two tails, or for many tests."""

from typing import Any

import numpy as np

from workbench.core.arrays import Floats


def sided_p(alternative: str, less: Any, greater: Any) -> Any:
    """From the probabilities of the two tails, as numbers or as arrays."""
    return np.minimum({"less": less, "greater": greater, "two-sided": 2 * np.minimum(less, greater)}[alternative], 1)


def holm(p: Floats) -> Floats:
    """A test without a p does not count.

    >>> holm(np.array([0.04, np.nan, 0.01, 0.03])).round(2).tolist()
    [0.06, nan, 0.03, 0.06]
    """
    order, adjusted = np.argsort(p), np.empty(len(p))
    remaining = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(remaining * p[order]), 1)
    return adjusted
