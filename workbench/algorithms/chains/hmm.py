"""Hidden Markov models: learning from known states, and by Baum–Welch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.algorithms.chains.chain import Chain, batches
from workbench.algorithms.chains.emissions import Discrete, Gaussian, logarithm, shares
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints, Mask

BATCH = 20_000
MERGERS_TRIED = 3


class Observed:
    """Sequences, end to end."""

    def __init__(self, x: Floats, opens: Mask) -> None:
        self.x, self.opens = x, opens
        self.batches = batches(opens, max(BATCH, len(x) // 64))


class Counts(NamedTuple):
    firsts: Floats
    pairs: Floats
    sums: Floats


class Hmm(NamedTuple):
    initial: Floats
    transition: Floats
    emission: Discrete | Gaussian

    @property
    def n_free(self) -> int:
        n = len(self.initial)
        return n * n - 1 + n * self.emission.n_free

    @property
    def collapsed(self) -> list[int]:
        """The states that have shrunk onto one value."""
        emission = self.emission
        return (
            np.flatnonzero(emission.sds < 1.01 * emission.least_sd).tolist() if isinstance(emission, Gaussian) else []
        )

    def chain(self, x: Floats, opens: Mask) -> Chain:
        return Chain(opens, logarithm(self.initial), logarithm(self.transition), *self.emission.scores(x))

    def log_likelihood(self, data: Observed) -> float:
        return sum(each(lambda part: self.chain(data.x[part], data.opens[part]).log_partition(), data.batches))

    def decode(self, data: Observed) -> tuple[Ints, float]:
        """The likeliest path, and its log probability."""
        found = each(lambda part: self.chain(data.x[part], data.opens[part]).decode()[:2], data.batches)
        return np.concatenate([path for path, _ in found]), sum(score for _, score in found)

    def posteriors(self, data: Observed) -> Floats:
        return np.concatenate(each(lambda part: self.chain(data.x[part], data.opens[part]).posteriors(), data.batches))

    def expected(self, data: Observed) -> tuple[float, Counts]:
        """The E step."""

        def count(part: slice) -> tuple[float, Floats, Floats, Floats]:
            total, firsts, pairs, visits = self.chain(data.x[part], data.opens[part]).expectations()
            return total, firsts, pairs, self.emission.sums(data.x[part], visits)

        total, *counts = (np.sum(parts, axis=0) for parts in zip(*each(count, data.batches), strict=True))
        return float(total), Counts(*counts)

    def estimated(self, counts: Counts, smoothing: float = 0) -> "Hmm":
        """The M step."""
        initial = shares(counts.firsts + smoothing, self.initial)
        transition = shares(counts.pairs + smoothing, self.transition)
        return Hmm(initial, transition, self.emission.estimated(counts.sums, smoothing))


class Round(NamedTuple):
    model: Hmm
    log_likelihood: float
    counts: Counts
    iterations: int = 0
    converged: bool = True

    def bic(self, n: int) -> float:
        return float(self.model.n_free * np.log(n) - 2 * self.log_likelihood)


def uniform(emission: Discrete | Gaussian, n_states: int) -> Hmm:
    return Hmm(np.full(n_states, 1 / n_states), np.full((n_states, n_states), 1 / n_states), emission)


def counted_from(blank: Hmm, data: Observed, states: Ints, smoothing: float) -> Hmm:
    """Supervised learning. A state of -1 is unknown, and counts for nothing."""
    n, known = len(blank.initial), states >= 0
    follows = np.flatnonzero(~data.opens[1:] & known[1:] & known[:-1])
    pairs = np.bincount(states[follows] * n + states[follows + 1], minlength=n * n).reshape(n, n)
    firsts = np.bincount(states[data.opens & known], minlength=n)
    return blank.estimated(Counts(firsts, pairs, blank.emission.labelled_sums(data.x[known], states[known])), smoothing)


def baum_welch(model: Hmm, data: Observed, max_iter: int, tol: float) -> Iterator[Round]:
    before = -np.inf
    for iteration in range(max_iter + 1):
        total, counts = model.expected(data)
        converged = tol > 0 and total - before < tol
        yield Round(model, total, counts, iteration, converged)
        if converged:
            return
        model, before = model.estimated(counts), total


def spare_pair(fitted: Round, data: Observed) -> tuple[int, int] | None:
    """Two states that BIC would rather have as one, if any are found among those that emit most alike."""
    model, n = fitted.model, len(fitted.model.initial)
    pairs = np.transpose(np.triu_indices(n, 1))
    for first, second in pairs[np.argsort(-model.emission.overlaps()[*pairs.T], kind="stable")[:MERGERS_TRIED]]:
        kept = np.delete(np.arange(n), second)
        join = np.eye(n)[kept]
        join[first, second] = 1
        firsts, steps, sums = fitted.counts
        counts = Counts(join @ firsts, join @ steps @ join.T, join @ sums)
        merged = uniform(model.emission.of(kept), n - 1).estimated(counts)
        if Round(merged, merged.log_likelihood(data), counts).bic(len(data.x)) < fitted.bic(len(data.x)):
            return int(first), int(second)
    return None
