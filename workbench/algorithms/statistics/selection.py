"""Order statistics of all the sums of two sorted lists, in memory that grows only as the lists do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.algorithms.statistics.moments import EPSILON
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

FEW_SUMS = 20_000
MOST_EXACT, QUANTILES = 100_000, 30_000
"""A longer list is stood in for by this many of its quantiles."""


class PairSums(NamedTuple):
    """Every x[i] + y[j] with j ≥ starts[i], which is 0 or i. Both lists ascend."""

    x: Floats
    y: Floats
    starts: Ints

    @property
    def size(self) -> int:
        return len(self.x) * len(self.y) - int(self.starts.sum())

    def at(self, places: Sequence[int]) -> Floats:
        """The sums at one place of their sorted order, or at two neighbouring ones, counting from 0.

        Each row keeps a range of candidates. A sample of them gives two sums that very likely bracket the place, and
        counting the sums below each narrows the ranges. The answer does not depend on the sample.
        """
        if max(len(self.x), len(self.y)) > MOST_EXACT:
            x, y = _thinned(self.x), _thinned(self.y)
            few = PairSums(x, y, np.arange(len(x)) * self.starts.any())
            return few.at([int((places[0] + 0.5) / self.size * few.size)])
        x, y, wanted = self.x[::-1], self.y, np.array(places)  # so that what is sought in y ascends, which is faster
        low, high, random, before = self.starts[::-1], np.full(len(x), len(y)), np.random.default_rng(0), np.inf
        n_drawn = max(FEW_SUMS, len(x) // 4)
        while True:
            checkpoint()
            ends = np.cumsum(high - low)
            total = int(ends[-1])
            if total <= 8 * n_drawn:
                sums = np.repeat(x, high - low) + y[np.arange(total) + np.repeat(high - ends, high - low)]
                checkpoint()
                return np.partition(sums, wanted)[wanted]
            drawn = ((np.arange(n_drawn) + random.random(n_drawn)) * (total / n_drawn)).astype(int).clip(max=total - 1)
            rows = ends.searchsorted(drawn, "right")
            sample = x[rows] + y[drawn + (high - ends)[rows]]
            # Ties can keep a bracket from narrowing. A single pivot always removes its own.
            margin = 1.5 * n_drawn**0.5 if total < before / 2 else 0
            picks = np.clip(wanted[0] / total * n_drawn + np.array([-margin, margin]), 0, n_drawn - 1).astype(int)
            least, most = np.partition(sample, picks)[picks]
            checkpoint()
            slack = 2 * EPSILON * (np.abs(x) + max(abs(least), abs(most)))
            left = y.searchsorted(least - x - slack).clip(low, high)
            checkpoint()
            right = y.searchsorted(most - x + slack, "right").clip(low, high)
            checkpoint()
            n_left, n_right, before = (left - low).sum(), (right - low).sum(), total
            sides = np.searchsorted([n_left, n_right], wanted, "right")
            if sides[0] != sides[-1]:
                return np.concatenate([self.at([place]) for place in places])
            if sides[0] == 0:
                high = left
            elif sides[0] == 2:
                low, wanted = right, wanted - n_right
            elif least == most:
                return np.full(len(wanted), least)
            else:
                low, high, wanted = left, right, wanted - n_left


def _thinned(ordered: Floats) -> Floats:
    places = ((np.arange(QUANTILES) + 0.5) * (len(ordered) / QUANTILES)).astype(int)
    return ordered if len(ordered) <= MOST_EXACT else ordered[places]
