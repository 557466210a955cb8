"""What the states of a hidden Markov model emit.

Both kinds are estimated from `sums`, (states, statistics), which add up over batches and over merged states."""

from typing import NamedTuple, Self

import numpy as np

from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

RAREST = 1e-90
"""No learned probability is less, so that a model can still decode a sequence that it has never met the like of."""
NARROWEST = 1e-6
"""The least standard deviation of a state, as a share of the data's."""


def shares(counts: Floats, before: Floats) -> Floats:
    """Each row as probabilities. A row with no counts stays as it was, and so does a probability of exactly 0."""
    totals = counts.sum(axis=-1, keepdims=True)
    found = np.divide(counts, totals, out=before.copy(), where=totals > 1e-200)
    return np.where(before > 0, np.maximum(found, RAREST), 0)


def logarithm(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


class Discrete(NamedTuple):
    """Observations are whole numbers from 0. The one after the last symbol is a gap, which any state can emit."""

    probabilities: Floats
    """(states, symbols)."""

    @classmethod
    def drawn(cls, x: Ints, n_symbols: int, n_states: int, random: np.random.Generator) -> Self:
        counts = np.bincount(x, minlength=n_symbols + 1)[:-1] * random.gamma(2, size=(n_states, n_symbols))
        return cls(shares(counts, np.ones(counts.shape)))

    @property
    def n_free(self) -> int:
        """Parameters per state."""
        return self.probabilities.shape[1] - 1

    def scores(self, x: Ints) -> tuple[Floats, Ints | None]:
        return np.vstack([logarithm(self.probabilities.T), np.zeros(len(self.probabilities))]), x

    def sums(self, x: Ints, visits: Floats) -> Floats:
        return visits[:-1].T

    def labelled_sums(self, x: Ints, states: Ints) -> Floats:
        n_states, n_symbols = self.probabilities.shape
        counts = np.bincount(states * (n_symbols + 1) + x, minlength=n_states * (n_symbols + 1))
        return counts.reshape(n_states, -1)[:, :-1]

    def estimated(self, sums: Floats, smoothing: float = 0) -> Self:
        return type(self)(shares(sums + smoothing, self.probabilities))

    def of(self, states: Ints) -> Self:
        return type(self)(self.probabilities[states])

    def overlaps(self) -> Floats:
        """Bhattacharyya's coefficient for each pair of states: 1 if they emit alike."""
        return (roots := np.sqrt(self.probabilities)) @ roots.T


class Gaussian(NamedTuple):
    """A gap is NaN."""

    means: Floats
    sds: Floats
    centre: float
    """The data's mean. Sums are taken about it, or a large offset would swamp them."""
    least_sd: float

    @classmethod
    def drawn(cls, x: Floats, n_states: int, random: np.random.Generator | None) -> Self:
        """The means are at evenly spaced quantiles, or random ones."""
        seen = x[~np.isnan(x)]
        places = np.sort(random.random(n_states)) if random else (np.arange(n_states) + 0.5) / n_states
        spread, means = float(seen.std()) or 1.0, np.quantile(seen[:: len(seen) // 20_000 + 1], places)
        means += spread * (places - 0.5) / 10  # states that start on one repeated value would never part
        return cls(means, np.full(n_states, spread / n_states**0.5), float(seen.mean()), NARROWEST * spread)

    @property
    def n_free(self) -> int:
        return 2

    def scores(self, x: Floats) -> tuple[Floats, Ints | None]:
        scores, constant = np.empty((len(x), len(self.means))), np.log(self.sds * np.sqrt(2 * np.pi))
        for part in blocks(len(x), len(self.means), 50_000):
            checkpoint()
            with np.errstate(over="ignore"):
                distances = np.square((x[part] - self.means[:, None]) / (2**0.5 * self.sds[:, None]))
            np.subtract(-constant[:, None], distances, out=scores[part].T)
        scores[np.isnan(x)] = 0
        return scores, None

    def sums(self, x: Floats, visits: Floats) -> Floats:
        return (self._powers(x) @ visits).T

    def labelled_sums(self, x: Floats, states: Ints) -> Floats:
        return np.column_stack([np.bincount(states, power, len(self.means)) for power in self._powers(x)])

    def estimated(self, sums: Floats, smoothing: float = 0) -> Self:
        is_seen = sums[:, 0] > 1e-200
        first, second = sums[:, 1:].T / np.where(is_seen, sums[:, 0], 1)
        sds = np.sqrt(np.maximum(second - first**2, self.least_sd**2))
        return self._replace(
            means=np.where(is_seen, self.centre + first, self.means), sds=np.where(is_seen, sds, self.sds)
        )

    def of(self, states: Ints) -> Self:
        return self._replace(means=self.means[states], sds=self.sds[states])

    def overlaps(self) -> Floats:
        joint = np.hypot.outer(self.sds, self.sds)
        apart = np.subtract.outer(self.means, self.means) / joint
        return np.sqrt(2 * np.outer(self.sds, self.sds)) / joint * np.exp(-(apart**2) / 4)

    def _powers(self, x: Floats) -> Floats:
        deviations = np.where(is_seen := ~np.isnan(x), x - self.centre, 0)
        return np.stack([is_seen, deviations, deviations**2])
