"""One-way analysis of variance, and tests of equal variances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.moments import Moments, moments
from workbench.core.arrays import Floats

LARGEST_EXACT_NONCENTRALITY = 1e5


class FRatio(NamedTuple):
    statistic: float
    df_between: float
    df_within: float

    @property
    def p(self) -> float:
        return special.fdtrc(self.df_between, self.df_within, self.statistic)


def between_squares(groups: Moments) -> float:
    return groups.n @ (groups.offsets - np.average(groups.offsets, weights=groups.n)) ** 2


def fisher(groups: Moments) -> FRatio:
    df = len(groups.n) - 1
    return FRatio(between_squares(groups) / df / groups.pooled_variance, df, groups.df)


def welch(groups: Moments) -> FRatio:
    k, weights = len(groups.n), groups.n / np.where(groups.squares > 0, groups.variances, np.nan)
    shares = weights / weights.sum()
    unevenness = ((1 - shares) ** 2 / (groups.n - 1)).sum() / (k * k - 1)
    between = weights @ (groups.offsets - shares @ groups.offsets) ** 2 / (k - 1)
    return FRatio(between / (1 + 2 * (k - 2) * unevenness), k - 1, 1 / (3 * unevenness))


def levene(samples: Sequence[Floats]) -> FRatio:
    """About the medians, as Brown and Forsythe advise."""
    distances = moments(each(lambda sample: np.abs(sample - np.median(sample)), samples))
    # The two values of a group of two are equally far from their median, but for rounding.
    is_noise = (distances.n <= 2) | (distances.squares <= distances.n * (1e-12 * distances.means) ** 2)
    return fisher(distances._replace(squares=np.where(is_noise, 0, distances.squares)))


def bartlett(groups: Moments) -> float:
    """χ², on one degree of freedom fewer than there are groups."""
    df, variances = groups.n - 1, np.where(groups.squares > 0, groups.variances, np.nan)
    correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * (len(df) - 1))
    return np.maximum(df @ np.log(groups.pooled_variance / variances), 0) / correction


def explained_interval(ratio: FRatio, confidence: float) -> tuple[float, float]:
    """Of η², from the noncentral F distributions that have the statistic at the edge of a tail."""
    f, df, df_error = ratio
    if not np.isfinite(f):
        return np.nan, np.nan

    def below(noncentrality: float) -> float:
        if noncentrality and f * df < LARGEST_EXACT_NONCENTRALITY:
            return np.nan_to_num(special.ncfdtr(df, df_error, noncentrality, f))  # NaN where it underflows
        mean = df + noncentrality  # Patnaik's approximation, which is exact at 0
        return special.fdtr(mean * (mean / (mean + noncentrality)), df_error, f * df / mean)

    def bound(tail: float) -> float:
        if below(0) <= tail:
            return 0.0
        high = f * df + 10
        while below(high) > tail:
            high *= 2
        noncentrality = optimize.brentq(lambda guess: below(guess) - tail, 0, high, rtol=1e-9)
        return noncentrality / (noncentrality + df_error)

    return bound((1 + confidence) / 2), bound((1 - confidence) / 2)
