"""A chain of states, in which a path's score is the sum of its start's, its steps' and its positions' scores.

In a hidden Markov model the scores are log probabilities, and in a conditional random field sums of weights."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from workbench.algorithms.chains import passes
from workbench.algorithms.kernels import plain
from workbench.algorithms.lanes import fours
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


class Chain:
    def __init__(self, opens: Mask, initial: Floats, steps: Floats, scores: Floats, rows: Ints | None = None) -> None:
        """`opens` says whether each position is the first of its sequence, and `steps` is (from, to).

        `scores` is (rows, states), and may be padded. It has a row for each position, unless they share `rows`."""
        self.opens, self.initial, self.steps, self.scores = opens, initial, steps, scores
        self._is_shared = rows is not None
        self._n, self._width, self._breaks = len(initial), padded_width(len(initial)), np.append(opens, True)
        self._rows = np.arange(len(opens)) if rows is None else plain(rows, np.intp)
        self._parts = blocks(len(opens), 30 + self._n**2, 3e7)
        self._peaks = float(initial.max()), float(steps.max())
        self._can_scale = max(self._peaks[0] - initial.min(), self._peaks[1] - steps.min()) < WIDEST_RANGE

    def log_partition(self) -> float:
        """ln Z, summed over the sequences. For an HMM it is the log-likelihood."""
        return self._forward()[0] if self._can_scale else self._summed(self.log_alpha())

    def expectations(self) -> Expectations:
        if not self._can_scale:
            return self._expectations_in_logs()
        (total, factors, transition, alpha, scales), n = self._forward(), self._n
        visits, work = zeros(len(factors), n), zeros(n + 3, n)
        pairs, (ahead, beta, firsts) = work[:n], work[n:]
        given = self._breaks, self._rows, factors.ravel(), _flat(transition.T), alpha, scales, ahead, beta
        for part in reversed(self._parts):
            passes.backward(part.start, part.stop, n, *given, visits.ravel(), firsts, pairs.ravel())
        return Expectations(total, firsts[:n], pairs[:, :n] * transition, visits[:, : self.scores.shape[1]])

    def posteriors(self) -> Floats:
        return Chain(self.opens, self.initial, self.steps, self.by_position()).expectations().visits

    def decode(self) -> Decoding:
        delta, path = np.empty((len(self.opens), self._width)), np.empty(len(self.opens), np.intp)
        given = self._breaks, self._rows, *map(_flat, (self.scores, self.initial[None], self.steps)), delta.ravel()
        for part in self._parts:
            passes.viterbi(part.start, part.stop, self._n, *given)
        back = self._breaks, plain(self.steps), delta, path
        score = sum(passes.trace_back(part.start, part.stop, *back) for part in reversed(self._parts))
        return Decoding(path, score, delta[:, : self._n])

    def by_position(self) -> Floats:
        return self.scores[:, : self._n].take(self._rows, axis=0) if self._is_shared else self.scores[:, : self._n]

    def log_alpha(self) -> Floats:
        return _arriving(self.opens, scores := self.by_position(), self.initial, self.steps) + scores

    def log_beta(self) -> Floats:
        return _arriving(self._breaks[:0:-1], self.by_position()[::-1], np.zeros(self._n), self.steps.T)[::-1]

    def _forward(self) -> tuple[float, Floats, Floats, Floats, Floats]:
        n, length, (first_peak, step_peak) = self._n, len(self.opens), self._peaks
        factors, peaks = np.empty((len(self.scores), self._width)), np.empty(len(self.scores))
        for part in blocks(len(peaks), n):
            passes.exponentiate(plain(self.scores[part]), n, self._width, factors[part].ravel(), peaks[part])
        initial, transition = np.exp(self.initial[None] - first_peak), np.exp(self.steps - step_peak)
        alpha, scales, n_sequences = np.empty(length * self._width), np.empty(length), np.count_nonzero(self.opens)
        given = self._breaks, self._rows, factors.ravel(), _flat(initial), _flat(transition), alpha, scales
        total = sum(passes.forward(part.start, part.stop, n, *given) for part in self._parts)
        total += peaks.take(self._rows).sum() + n_sequences * first_peak + (length - n_sequences) * step_peak
        total = float(total) if total > -np.inf else -np.inf  # NaN follows a sum of 0
        return total, factors, transition, alpha, scales

    def _summed(self, log_alpha: Floats) -> float:
        return float(logsumexp(log_alpha[self._breaks[1:]], axis=1).sum())

    def _expectations_in_logs(self) -> Expectations:
        visits, pairs, firsts = np.zeros(self.scores.shape), np.zeros(self.steps.shape), np.zeros(self._n)
        scores, alpha, beta = self.by_position(), self.log_alpha(), self.log_beta()
        if (total := self._summed(alpha)) == -np.inf:
            return Expectations(total, firsts, pairs, visits)
        for part in blocks(len(self.opens), 8 * self._n**2):
            checkpoint()
            posteriors = softmax(alpha[part] + beta[part], axis=1)
            np.add.at(visits[:, : self._n], self._rows[part], posteriors)
            firsts += posteriors[self.opens[part]].sum(axis=0)
            if len(later := part.start + np.flatnonzero(~self.opens[part])):
                ahead = scores[later] + beta[later]
                pairs += softmax(alpha[later - 1, :, None] + self.steps + ahead[:, None], axis=(1, 2)).sum(axis=0)
        return Expectations(total, firsts, pairs, visits)


def _arriving(opens: Mask, scores: Floats, initial: Floats, steps: Floats) -> Floats:
    given, out = (plain(opens, bool), plain(scores), plain(initial), plain(steps)), np.empty(scores.shape)
    for part in blocks(len(opens), steps.size):
        passes.log_forward(part.start, part.stop, *given, out)
    return out


def padded_width(n_states: int) -> int:
    return -(-n_states // 4) * 4


def zeros(n_rows: int, n_states: int) -> Floats:
    """Padded and aligned, as the kernels like them."""
    width = padded_width(n_states)
    return fours(n_rows * width // 4).reshape(n_rows, width)


def _flat(matrix: Floats) -> Floats:
    padded = zeros(*matrix.shape)
    padded[:, : matrix.shape[1]] = matrix
    return padded.ravel()


def batches(opens: Mask, size: int) -> list[slice]:
    """Runs of whole sequences, of about this many positions."""
    starts = np.append(np.flatnonzero(opens), len(opens))
    cuts = np.unique(starts[np.searchsorted(starts, [*range(0, len(opens), size), len(opens)])])
    return [slice(*ends) for ends in pairwise(cuts.tolist())]
