"""The two-sample Kolmogorov–Smirnov statistic, and its exact distribution given the ties."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint

EXACT_BELOW = 10_000
"""The product of the two sizes, as in R."""


class Gap(NamedTuple):
    steps: int
    """D, times the product of the sizes."""
    at: float
    is_last_of_tie: Mask
    """For each of the pooled values, in order."""


def widest_gap(first: Floats, second: Floats, alternative: str) -> Gap:
    """Of two sorted samples."""
    pooled = np.concatenate([first, second])
    order = pooled.argsort(kind="stable")
    pooled = pooled[order]
    is_last = np.append(pooled[1:] != pooled[:-1], True)
    gaps = np.where(order < len(first), len(second), -len(first)).cumsum() * is_last
    sizes = _sizes(gaps, alternative)
    widest = sizes.argmax()
    return Gap(int(sizes[widest]), pooled[widest], is_last)


def exact_tail(thresholds: Ints, n: int, m: int, is_last_of_tie: Mask, alternative: str) -> Floats:
    """P(D·n·m ≥ threshold): the pooled values are dealt in order, and a deal stops once its gap is that wide."""
    few, sign = min(n, m), 1 if n <= m else -1
    taken, reached = np.arange(few + 1), np.zeros(len(thresholds))
    chances = np.zeros((len(thresholds), few + 1))  # of having dealt so many to the smaller sample
    chances[:, 0] = 1
    for dealt, is_last in enumerate(is_last_of_tie):
        checkpoint()
        moving = chances * ((few - taken) / (n + m - dealt))
        chances *= (n + m - few - dealt + taken) / (n + m - dealt)
        chances[:, 1:] += moving[:, :-1]
        if is_last:
            stops = _sizes(sign * (taken * (n + m) - (dealt + 1) * few), alternative) >= thresholds[:, None]
            reached += (chances * stops).sum(axis=1)
            chances[stops] = 0
    return np.minimum(reached, 1)


def _sizes(gaps: Ints, alternative: str) -> Ints:
    return np.abs(gaps) if alternative == "two-sided" else gaps if alternative == "greater" else -gaps
