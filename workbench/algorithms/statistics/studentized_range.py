"""The studentized range of k means, for whole tables at once. SciPy's takes milliseconds for each value."""

from functools import lru_cache

import numpy as np
from scipy import interpolate, special

from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats

WIDEST = 52.0
"""A range of this many standard deviations has a probability near the least that a float can hold."""


def tail(q: Floats, k: int, df: Floats) -> Floats:
    """P(Q > q), or NaN where either argument is."""
    p, known = np.full(len(q), np.nan), np.flatnonzero(np.isfinite(q + df))
    parts = [known[block] for block in blocks(len(known), 4000)]
    for part, found in zip(parts, each(lambda part: _tail(q[part], k, df[part]), parts), strict=True):
        p[part] = found
    return p


def critical(alpha: float, k: int, df: Floats) -> Floats:
    """By Newton's method on the logarithms of both axes, where the tail is concave, from Bonferroni's bound."""
    df, place = np.unique(df, return_inverse=True)
    q, nudge = -np.sqrt(2) * special.stdtrit(df, alpha / (k * (k - 1))), 1e-5
    for _ in range(50):
        here = tail(q, k, df)
        step = nudge * np.log(alpha / here) / np.log(tail(q * np.exp(nudge), k, df) / here)
        q = q * np.exp(step)
        if not (np.abs(step) > 1e-5).any():
            break
    return q[place]


def _tail(q: Floats, k: int, df: Floats) -> Floats:
    """The range's tail at q·s, averaged over u = log s by the trapezoid rule, around where the product peaks."""
    width, peak = 1 / np.sqrt(2 * df), -np.log(np.hypot(1, q * np.sqrt(0.5 / df)))
    low, high = peak - 7 * width - 22 / df, peak + 7 * width + np.minimum(-peak, 20 * width**2)
    n = int(np.max((high - low) / np.minimum(0.6 * width, 0.06))) + 2
    u, half = np.linspace(low, high, n), df / 2
    log_density = np.log(2) + half * (np.log(half) - 1) - special.gammaln(half) + df * u - half * np.expm1(2 * u)
    ranges = q * np.exp(u)
    terms = np.exp(log_density + _log_range_tail(k)(np.minimum(ranges, WIDEST))) * (ranges < WIDEST)
    return np.minimum(terms.sum(axis=0) * (high - low) / (n - 1), 1)


@lru_cache(maxsize=32)
def _log_range_tail(k: int) -> interpolate.CubicSpline:
    """log P(the range of k standard normals > w): the greatest is at z, and some other is below z - w."""
    w = np.concatenate([np.arange(0, 10, 0.04), np.linspace(10, WIDEST, 85)])
    z, step = np.linspace(-8, 8, 129, retstep=True)
    z = z + w[:, None] / 2
    top = special.ndtr(z)
    some_below = -np.expm1(special.xlog1py(k - 1, -special.ndtr(z - w[:, None]) / top))
    greatest = k * np.exp(-z * z / 2) / np.sqrt(2 * np.pi) * top ** (k - 1)
    return interpolate.CubicSpline(w, np.log((greatest * some_below).sum(axis=1) * step))
