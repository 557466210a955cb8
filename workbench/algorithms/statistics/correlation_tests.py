"""The p-values and intervals of correlation coefficients."""

from functools import cache

import numpy as np
from scipy import special

from workbench.algorithms.statistics.correlation import Pairs
from workbench.algorithms.statistics.multiple import sided_p
from workbench.core.arrays import Floats, Mask

MOST_EXACT = {"pearson": 0, "spearman": 9, "kendall": 49}
MOST_FOR_SERIES = 1290
"""Up to here, R takes Spearman's p from a series unless there are ties."""
_FISHER_VARIANCE = {"pearson": (1, 3), "spearman": (1.06, 3), "kendall": (0.437, 4)}
"""a / (n − b), for the rank coefficients after Fieller, Hartley and Pearson (1957)."""


@np.errstate(all="ignore")
def tested(kind: str, pairs: Pairs, alternative: str, confidence: float) -> dict[str, Floats]:
    r, n = pairs.estimate, np.where(pairs.n > 2, pairs.n, np.nan)
    if kind == "kendall":
        statistic = np.where(np.isnan(r + n), np.nan, pairs.z)
        less, greater = special.ndtr(statistic), special.ndtr(-statistic)
    else:
        statistic = r * np.sqrt((n - 2) / ((1 - r) * (1 + r)))
        tail = special.stdtr(n - 2, -np.abs(statistic))
        less, greater = np.where(r < 0, tail, 1 - tail), np.where(r < 0, 1 - tail, tail)
    if kind == "spearman":
        statistic = (n**3 - n) * (1 - r) / 6
        series = ~pairs.has_ties & (n <= MOST_FOR_SERIES)
        less[series], greater[series] = (_spearman_tail(sign * r[series], n[series]) for sign in (1, -1))
    exact = is_exact(kind, pairs)
    for size in np.unique(pairs.n[exact]).tolist():
        these, mass = exact & (pairs.n == size), exact_null(kind, size)
        place, below = np.rint((r[these] + 1) / 2 * (len(mass) - 1)).astype(int), np.cumsum(mass)
        less[these], greater[these] = below[place], below[::-1][place]
    scale, lost = _FISHER_VARIANCE[kind]
    level = (1 + confidence) / 2 if alternative == "two-sided" else confidence
    reach = special.ndtri(level) * np.sqrt(scale / np.where(n > lost, n - lost, np.nan))
    low, high = np.tanh(np.arctanh(r) - reach), np.tanh(np.arctanh(r) + reach)
    return {
        "statistic": statistic,
        **({"df": n - 2} if kind == "pearson" else {}),
        "p": sided_p(alternative, less, greater),
        "ci_low": 0 * low - 1 if alternative == "less" else low,
        "ci_high": 0 * high + 1 if alternative == "greater" else high,
    }


def is_exact(kind: str, pairs: Pairs) -> Mask:
    return ~pairs.has_ties & (pairs.n > 2) & (pairs.n <= MOST_EXACT[kind])


@cache
def exact_null(kind: str, n: int) -> Floats:
    """The chances of a rank coefficient's evenly spaced values from −1 to 1, over all orders of `n` rows."""
    if kind == "kendall":
        mass = np.ones(1)
        for placed in range(2, n + 1):  # each new row adds from 0 to placed − 1 inversions
            mass = np.convolve(mass, np.full(placed, 1 / placed))
        return mass
    # For each set of ranks given to the first rows, the orders with each sum of squared differences.
    ways = np.zeros((1 << n, (n**3 - n) // 3 + 1))
    ways[0, 0] = 1
    for used in range(1 << n):
        for rank in (rank for rank in range(n) if not used >> rank & 1):
            step = (rank - used.bit_count()) ** 2
            ways[used | 1 << rank, step:] += ways[used, : ways.shape[1] - step]
    return ways[-1, ::2] / ways[-1].sum()


def _spearman_tail(rho: Floats, n: Floats) -> Floats:
    """The chance of `rho` or less, by the Edgeworth series of Best and Roberts (1975)."""
    x = -(rho + 6 / (n**3 - n)) * np.sqrt(n - 1)
    terms = [
        0.2274 + 0.2531 / n + 0.1745 / n**2,
        -0.0758 + 0.1033 / n + 0.3932 / n**2,
        -0.0879 / n - 0.0151 / n**2,
        0.0072 / n - 0.0831 / n**2,
        0.0131 / n**2,
        -0.00046 / n**2,
    ]
    correction = x / n * sum(term * (x * x) ** power for power, term in enumerate(terms)) * np.exp(-x * x / 2)
    return np.clip(special.ndtr(-x) + correction, 0, 1)
