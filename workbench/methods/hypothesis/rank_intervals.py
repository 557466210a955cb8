"""Intervals of the share of the ranks' variation that lies between groups or columns: ε², and Kendall's W.

The noncentral F is right for a small share, but too narrow for a large one. The delta method is the other way round.
So an interval spans both. A small sample often lacks the rare rows that disagree with the rest, and its standard error
knows nothing of them. So the delta method's also allows for as many as could be missed: three, at 95%.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from workbench.algorithms.statistics.variance import FRatio, explained_interval
from workbench.core.arrays import Floats

VALUES_SAMPLED = 100_000
"""The standard error is judged from about this many."""


def of_groups(share: float, ordered: Sequence[Floats], confidence: float) -> dict[str, float]:
    """Of sorted samples."""
    n, k = sum(map(len, ordered)), len(ordered)
    every = -(-n // VALUES_SAMPLED)
    samples = [one[min(every, len(one)) // 2 :: every] for one in ordered]
    group = np.repeat(np.arange(k), list(map(len, samples)))
    _, level, counts = np.unique(np.concatenate(samples), return_inverse=True, return_counts=True)

    def group_means(values: Floats) -> Floats:
        return (np.bincount(group, values) / np.bincount(group))[group]

    ranks = (counts.cumsum() - counts / 2)[level] / len(level) - 0.5
    means = group_means(ranks)
    pulls = np.bincount(level, means - share * ranks) / len(level)
    through_others = (pulls / 2 - pulls.cumsum())[level]  # a value also raises the rank of every larger one
    influence = (2 * means * ranks - share * ranks**2 + 2 * through_others) / np.mean(ranks**2)
    return _interval(share, np.std(influence - group_means(influence)) / n**0.5, 2 / n, k - 1, n - k, confidence)


def of_columns(share: float, columns: Sequence[Floats], confidence: float) -> dict[str, float]:
    """Ranked within rows."""
    n, k = len(columns[0]), len(columns)
    rows = np.random.default_rng(0).choice(n, min(n, max(VALUES_SAMPLED // k, 100)), replace=False)
    ranks = stats.rankdata([column[rows] for column in columns], axis=0) - (k + 1) / 2
    squares = np.square(ranks).sum(axis=0)
    influence = (2 * ranks.mean(axis=1) @ ranks - share * squares) / squares.mean()
    return _interval(share, influence.std() / n**0.5, 1 / n, k - 1, (k - 1) * (n - 1), confidence)


def _interval(share: float, error: float, step: float, df: int, df_error: int, confidence: float) -> dict[str, float]:
    """The delta method works on Fisher's z of the share's root, which one row moves by about a `step`."""
    if not (share < 1 - 1e-12 and df_error):  # a share of 1 has no interval
        return {"ci_low": np.nan, "ci_high": np.nan}
    low, high = explained_interval(FRatio(share / df / (1 - share) * df_error, df, df_error), confidence)
    root = np.sqrt(share)
    # At 0 the delta method has no slope to go by, so the error is that of a correlation of 0.
    z_error = error / (2 * root * (1 - share)) if share > 1e-12 else df_error**-0.5
    reach = special.ndtri((1 + confidence) / 2) * z_error
    sides = np.array([-1, 1])
    seen, missed = np.tanh(np.arctanh(root) + sides * reach) - root, -np.log1p(-confidence) * step
    ends = np.clip(root + sides * np.hypot(seen, missed), 0, 1) ** 2
    return {"ci_low": np.fmin(low, ends[0]), "ci_high": np.fmax(high, ends[1])}
