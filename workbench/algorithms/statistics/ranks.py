"""Rank sums, and the tests of Mann and Whitney and of Wilcoxon, with R's choice between exact and normal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.statistics.multiple import sided_p
from workbench.algorithms.statistics.selection import PairSums
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint

EXACT_BELOW = 50
BITS_RANKED = 40
MOST_COMPARED_IN_PAIRS = 50
"""Up to this many columns, comparing each with each is quicker than sorting every row."""


def tie_term(ordered: Floats) -> float:
    """Σ(t³ - t) over the runs of equal values."""
    runs = np.diff(np.flatnonzero(ordered[1:] != ordered[:-1]), prepend=-1, append=len(ordered) - 1)
    runs = runs[runs > 1].astype(float)
    return ((runs * runs - 1) * runs).sum()


def rank_sums(samples: Sequence[Floats]) -> tuple[Floats, float]:
    """Of sorted samples that are ranked together, with their tie term."""
    pooled = np.sort(np.concatenate(samples))
    ties = tie_term(pooled)

    def rank_sum(sample: Floats) -> float:
        below = pooled.searchsorted(sample).sum()
        return (below + pooled.searchsorted(sample, "right").sum() + len(sample)) / 2 if ties else below + len(sample)

    sums = each(rank_sum, samples[:-1])
    return np.array([*sums, len(pooled) * (len(pooled) + 1) / 2 - sum(sums)], float), ties


def row_rank_sums(columns: Sequence[Floats]) -> tuple[Floats, float]:
    """Each column's sum of ranks within rows, and the sum of all the ranks' squared distances from the middle."""
    k = len(columns)

    def part(rows: slice) -> Floats:
        block = np.array([column[rows] for column in columns])
        if k > MOST_COMPARED_IN_PAIRS:
            distances = stats.rankdata(block, axis=0) - (k + 1) / 2
        else:
            distances = (
                np.sum([(block > one).view(np.int8) - (block < one) for one in block], axis=0, dtype=np.int8) / 2
            )
        return np.append(distances.sum(axis=1), np.square(distances).sum())

    totals = np.sum(each(part, blocks(len(columns[0]), 20 * k)), axis=0)
    return totals[:-1] + len(columns[0]) * (k + 1) / 2, totals[-1]


class RankSum(NamedTuple):
    """A count of the `pairs` that are positive, whose distribution under the null hypothesis is symmetric."""

    statistic: float
    pairs: PairSums
    """Their median is the estimate of Hodges and Lehmann."""
    sd: float
    shifted_sd: float
    """Once a shift has broken the ties between the two sides."""
    exact: Floats | None
    """The probabilities of 0, 1, 2…, for small samples without ties."""

    @property
    def z(self) -> float:
        return (self.statistic - self.pairs.size / 2) / (self.sd or np.nan)

    @property
    def rank_biserial(self) -> float:
        return 2 * self.statistic / self.pairs.size - 1

    def p(self, alternative: str) -> float:
        if self.exact is None:
            continuity = 0.5 / (self.sd or np.nan)
            less, greater = special.ndtr([self.z + continuity, continuity - self.z])
        else:
            less, greater = self.exact[: int(self.statistic) + 1].sum(), self.exact[int(self.statistic) :].sum()
        return sided_p(alternative, less, greater)

    def shift(self, alternative: str, confidence: float) -> tuple[float, float, float, float]:
        """The estimate, the ends of its interval, and the confidence, which is lower if the rows are too few for it."""
        count, sides = self.pairs.size, 2 if alternative == "two-sided" else 1
        tail = (1 - confidence) / sides
        if self.exact is None:
            outside = int(np.floor((count - 1) / 2 + special.ndtri(tail) * self.shifted_sd))
            least_tail = special.ndtr((1 - count) / 2 / self.shifted_sd)
        else:
            outside, least_tail = int(np.searchsorted(self.exact.cumsum(), tail * (1 - 1e-12))) - 1, self.exact[0]
        outside = min(max(outside, 0), count - 1)
        places = [sorted({(count - 1) // 2, count // 2}), [outside], [count - 1 - outside]]
        middle, (low,), (high,) = each(self.pairs.at, places)
        return (
            middle.mean(),
            -np.inf if alternative == "less" else low,
            np.inf if alternative == "greater" else high,
            confidence if least_tail <= tail else max(1 - sides * least_tail, 0),
        )


def mann_whitney(first: Floats, second: Floats) -> tuple[RankSum, Floats]:
    """Of two sorted samples; with their rank sums."""
    n, m = len(first), len(second)
    sums, ties = rank_sums([first, second])
    tie_terms = np.array([ties, tie_term(first) + tie_term(second)])
    sds = np.sqrt(n * m / 12 * np.maximum(n + m + 1 - tie_terms / ((n + m) * (n + m - 1)), 0))
    if first[0] == first[-1] == second[0] == second[-1]:
        sds[0] = 0  # whatever the rounding
    exact = _rank_sum_distribution(min(n, m), max(n, m)) if max(n, m) < EXACT_BELOW and not ties else None
    pairs = PairSums(first, -second[::-1], np.zeros(n, int))
    return RankSum(sums[0] - n * (n + 1) / 2, pairs, sds[0], sds[1], exact), sums


def signed_ranks(differences: Floats) -> RankSum:
    """Of sorted differences, not all zero. Zeros are dropped."""
    kept = differences[differences != 0]
    n, n_negative, (mantissas, exponents) = len(kept), kept.searchsorted(0), np.frexp(kept)
    # Twelve digits are ranked, so that thirds and the like tie too, as in the means of rating scales.
    rounded = np.ldexp(np.rint(mantissas * 2.0**BITS_RANKED), exponents - BITS_RANKED)
    checkpoint()
    sums, ties = rank_sums([rounded[n_negative:], -rounded[:n_negative][::-1]])
    sd, shifted_sd = np.sqrt(n * (n + 1) * (2 * n + 1) / 24 - np.array([ties, tie_term(rounded)]) / 48)
    exact = _signed_rank_distribution(n) if n == len(differences) < EXACT_BELOW and not ties else None
    return RankSum(sums[0], PairSums(kept / 2, kept / 2, np.arange(n)), sd, shifted_sd, exact)


def median_interval(ordered: Floats, tail: float) -> tuple[float, float]:
    """From order statistics. An end misses the median with a chance of at most `tail`, or else is infinite."""
    n = len(ordered)
    first = max(int(n / 2 + special.ndtri(tail) * n**0.5 / 2) - 4, 0)
    candidates = np.arange(first, min(first + 9, n))
    safe = candidates[special.bdtr(candidates, n, 0.5) <= tail]
    return (ordered[safe[-1]], ordered[n - 1 - safe[-1]]) if len(safe) else (-np.inf, np.inf)


def _rank_sum_distribution(n: int, m: int) -> Floats:
    ways = np.zeros((n + 1, n * m + 1))  # [i, u]: orders of i firsts and the seconds so far, in which U = u
    ways[:, 0] = 1
    for seconds in range(1, m + 1):
        for i in range(1, n + 1):
            ways[i, seconds : i * seconds + 1] += ways[i - 1, : (i - 1) * seconds + 1]
    return ways[n] / ways[n].sum()


def _signed_rank_distribution(n: int) -> Floats:
    ways = np.zeros(n * (n + 1) // 2 + 1)
    ways[0] = 1
    for rank in range(1, n + 1):
        ways[rank:] = ways[rank:] + ways[:-rank]
    return ways / ways.sum()
