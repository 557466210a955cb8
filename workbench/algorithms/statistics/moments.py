"""Means and sums of squares that keep every digit of the data."""

from collections.abc import Sequence
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

DIGITS = 15
EPSILON = float(np.finfo(float).eps)


def subtract(first: Floats, second: Floats | float) -> Floats:
    """The difference as it is on paper, without the error of writing decimals in binary.

    >>> subtract(np.array([0.3, 10.4]), np.array([0.2, 10.3])).tolist()
    [0.1, 0.1]
    """
    plain, size = first - second, np.abs(first) + np.abs(second)
    largest = max(np.max(first), -np.min(first), np.max(second), -np.min(second), 1e-280)
    scale = 10.0 ** max(DIGITS - ceil(log10(largest)), 0)
    rounded = np.rint(plain * scale) / scale
    np.copyto(plain, rounded, where=np.abs(rounded - plain) <= EPSILON * size)
    return plain


def centred(values: Floats, origin: float) -> Floats:
    """Rounding errors matter only if the values share their leading digits with the origin."""
    return subtract(values, origin) if np.abs(values[:100] - origin).max() < 1e-3 * abs(origin) else values - origin


class Moments(NamedTuple):
    n: Ints
    origin: float
    offsets: Floats
    """The means, less the origin. Differences between these lose no digits."""
    squares: Floats
    """The sums of squared deviations from the means: exactly 0 for a constant group."""

    @property
    def means(self) -> Floats:
        return self.origin + self.offsets

    @property
    def variances(self) -> Floats:
        return self.squares / np.where(self.n > 1, self.n - 1, np.nan)

    @property
    def errors(self) -> Floats:
        return np.sqrt(self.variances / self.n)

    @property
    def df(self) -> int:
        return int(self.n.sum()) - len(self.n)

    @property
    def pooled_variance(self) -> float:
        """NaN if nothing varies, since no statistic can then be divided by it."""
        return self.squares.sum() / self.df if self.squares.any() else np.nan


def moments(samples: Sequence[Floats]) -> Moments:
    firsts, shifts, squares = np.array([sample[0] for sample in samples]), [], []
    for sample in samples:
        checkpoint()
        deviations = centred(sample, sample[0])
        shifts.append(deviations.mean())
        deviations -= shifts[-1]
        squares.append(np.square(deviations, out=deviations).sum())
    origin = firsts[np.abs(firsts).argmin()]
    n = np.array([len(sample) for sample in samples])
    return Moments(n, origin, subtract(firsts, origin) + shifts, np.array(squares))
