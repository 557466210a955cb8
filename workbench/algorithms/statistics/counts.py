"""Pearson's chi-square on a list or a two-way table of counts."""

import numpy as np
from scipy import special, stats

from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints


def chi_square(observed: Ints, expected: Floats) -> Floats:
    """`observed` may be a stack of tables."""
    return ((observed - expected) ** 2 / expected).sum(axis=tuple(range(-expected.ndim, 0)))


def noncentrality_interval(statistic: float, df: int, confidence: float) -> Floats:
    """Effect sizes are square roots of the noncentrality, scaled."""
    levels = np.array([1 + confidence, 1 - confidence]) / 2
    return np.where(special.chdtr(df, statistic) > levels, special.chndtrinc(statistic, df, levels), 0)


def odds_ratio(table: Ints, confidence: float) -> Floats:
    """The cross-product ratio of a 2 × 2 table, and Woolf's interval, which an empty cell leaves undefined."""
    (a, b), (c, d) = table.astype(float)
    reach = special.ndtri((1 + confidence) / 2) * np.sqrt((1 / table).sum()) if table.all() else np.nan
    return a * d / (b * c) * np.exp([0, -reach, reach])


def simulated(observed: Ints, expected: Floats, n_tables: int, seed: int) -> Floats:
    """The statistics of random counts with the same total, or of random tables with the same margins."""

    def statistics(part: slice) -> Floats:
        size, random = part.stop - part.start, np.random.default_rng([seed, part.start])
        if observed.ndim == 1:
            return chi_square(random.multinomial(observed.sum(), expected / expected.sum(), size), expected)
        tables = stats.random_table.rvs(observed.sum(axis=1), observed.sum(axis=0), size=size, random_state=random)
        return chi_square(tables, expected)

    return np.concatenate(each(statistics, blocks(n_tables, observed.size, 5000)))


def simulated_p(statistic: float, statistics: Floats) -> float:
    """The observed table counts as one of them, so p is never zero."""
    return (1 + np.count_nonzero(statistics >= statistic * (1 - 1e-12))) / (1 + len(statistics))
