"""A chain of states, in which a path's score is the sum of its start's, its steps' and its positions' scores.

In a hidden Markov model the scores are log probabilities, and in a conditional random field sums of weights."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from workbench.algorithms.chains import passes
from workbench.algorithms.kernels import plain
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint

WIDEST_RANGE = 230
"""While no start or step is this far below the best, every state keeps a share of α that a float can hold."""


class Expectations(NamedTuple):
    """How often each score counts, on average over the paths. That is also the gradient of ln Z."""

    log_partition: float
    firsts: Floats
    pairs: Floats
    visits: Floats
    """Shaped as the scores: with a row for each position, these are the posteriors."""


class Decoding(NamedTuple):
    path: Ints
    score: float
    log_delta: Floats


@dataclass(frozen=True, eq=False)
class Chain:
    opens: Mask
    """Whether each position is the first of its sequence."""
    initial: Floats
    steps: Floats
    """(from, to)."""
    scores: Floats
    """(rows, states), which may be `padded` already."""
    rows: Ints | None = None
    """Each position's row of the scores, if positions share them."""

    def log_partition(self) -> float:
        """ln Z, summed over the sequences. For an HMM it is the log-likelihood."""
        if self._can_scale:
            return self._forward[0]
        return float(logsumexp(self.log_alpha[self._breaks[1:]], axis=1).sum())

    def expectations(self) -> Expectations:
        if not self._can_scale:
            return self._expectations_in_logs()
        (total, factors, transition, alpha, scales), n, width = self._forward, self._n, padded_width(self._n)
        visits, pairs, (ahead, beta, firsts) = np.zeros(factors.shape), np.zeros((n, width)), np.zeros((3, width))
        given = self._breaks, self._rows, factors.ravel(), padded(transition.T).ravel(), alpha, scales, ahead, beta
        for part in reversed(self._parts):
            passes.backward(part.start, part.stop, n, *given, visits.ravel(), firsts, pairs.ravel())
        return Expectations(total, firsts[:n], pairs[:, :n] * transition, visits[:, : self.scores.shape[1]])

    def posteriors(self) -> Floats:
        return Chain(self.opens, self.initial, self.steps, self._by_position).expectations().visits

    def decode(self) -> Decoding:
        delta, path = np.empty((len(self.opens), padded_width(self._n))), np.empty(len(self.opens), np.intp)
        scores = (padded(part, padded_width(self._n)).ravel() for part in (self.scores, self.initial, self.steps))
        given = self._n, self._breaks, self._rows, *scores, delta.ravel()
        for part in self._parts:
            passes.viterbi(part.start, part.stop, *given)
        back = self._breaks, plain(self.steps), delta, path
        score = sum(passes.trace_back(part.start, part.stop, *back) for part in reversed(self._parts))
        return Decoding(path, score, delta[:, : self._n])

    @cached_property
    def log_alpha(self) -> Floats:
        return _arriving(self.opens, self._by_position, self.initial, self.steps) + self._by_position

    @cached_property
    def log_beta(self) -> Floats:
        return _arriving(self._breaks[:0:-1], self._by_position[::-1], np.zeros(self._n), self.steps.T)[::-1]

    @cached_property
    def _forward(self) -> tuple[float, Floats, Floats, Floats, Floats]:
        n, width, length = self._n, padded_width(self._n), len(self.opens)
        factors, peaks = np.empty((len(self.scores), width)), np.empty(len(self.scores))
        for part in blocks(len(peaks), n):
            passes.exponentiate(plain(self.scores[part]), n, width, factors[part].ravel(), peaks[part])
        initial, transition = np.exp(self.initial - self.initial.max()), np.exp(self.steps - self.steps.max())
        alpha, scales, n_sequences = np.empty(length * width), np.empty(length), np.count_nonzero(self.opens)
        given = self._breaks, self._rows, factors.ravel(), padded(initial), padded(transition).ravel(), alpha, scales
        total = sum(passes.forward(part.start, part.stop, n, *given) for part in self._parts)
        total += peaks[self._rows].sum() + n_sequences * self.initial.max() + (length - n_sequences) * self.steps.max()
        return float(total) if total > -np.inf else -np.inf, factors, transition, alpha, scales

    def _expectations_in_logs(self) -> Expectations:
        visits, pairs, firsts = np.zeros(self.scores.shape), np.zeros(self.steps.shape), np.zeros(self._n)
        if (total := self.log_partition()) == -np.inf:
            return Expectations(total, firsts, pairs, visits)
        for part in blocks(len(self.opens), 4 * self._n**2):
            checkpoint()
            posteriors = softmax(self.log_alpha[part] + self.log_beta[part], axis=1)
            np.add.at(visits[:, : self._n], self._rows[part], posteriors)
            firsts += posteriors[self.opens[part]].sum(axis=0)
            if len(later := part.start + np.flatnonzero(~self.opens[part])):
                ahead = self._by_position[later] + self.log_beta[later]
                pairs += softmax(self.log_alpha[later - 1, :, None] + self.steps + ahead[:, None], axis=(1, 2)).sum(0)
        return Expectations(total, firsts, pairs, visits)

    @property
    def _n(self) -> int:
        return len(self.initial)

    @property
    def _can_scale(self) -> bool:
        return all(scores.min() > scores.max() - WIDEST_RANGE for scores in (self.initial, self.steps))

    @cached_property
    def _breaks(self) -> Mask:
        return np.append(self.opens, True)

    @cached_property
    def _rows(self) -> Ints:
        return np.arange(len(self.opens)) if self.rows is None else plain(self.rows, np.intp)

    @cached_property
    def _by_position(self) -> Floats:
        return self.scores[:, : self._n] if self.rows is None else self.scores[:, : self._n].take(self.rows, axis=0)

    @cached_property
    def _parts(self) -> list[slice]:
        return blocks(len(self.opens), 30 + self._n**2, 3e7)


def _arriving(opens: Mask, scores: Floats, initial: Floats, steps: Floats) -> Floats:
    given, out = (plain(opens, bool), plain(scores), plain(initial), plain(steps)), np.empty(scores.shape)
    for part in blocks(len(opens), steps.size):
        passes.log_forward(part.start, part.stop, *given, out)
    return out


def padded_width(n_states: int) -> int:
    return -(-n_states // 4) * 4


def padded(array: Floats, width: int = 0) -> Floats:
    """With zeros up to a multiple of four columns."""
    if (width := width or padded_width(array.shape[-1])) == array.shape[-1]:
        return plain(array)
    wide = np.zeros((*array.shape[:-1], width))
    wide[..., : array.shape[-1]] = array
    return wide


def batches(opens: Mask, size: int) -> list[slice]:
    """Runs of whole sequences, of about this many positions."""
    starts = np.append(np.flatnonzero(opens), len(opens))
    cuts = np.unique(starts[np.searchsorted(starts, [*range(0, len(opens), size), len(opens)])])
    return [slice(*ends) for ends in pairwise(cuts.tolist())]
