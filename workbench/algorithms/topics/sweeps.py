"""The sweeps of collapsed Gibbs sampling.

The cells on one diagonal of the grid are sampled side by side; each sees the others' changes to the topics' totals only
afterwards. A small corpus's diagonal takes about as long as waking a thread, so the threads stay inside the kernel.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.board import claim, close, finish, offer, wait_for_offer, wait_until_finished
from workbench.algorithms.kernels import inner, kernel, prefetch
from workbench.algorithms.topics.drawing import topic_at, weigh_others
from workbench.algorithms.topics.grid import Tokens
from workbench.core.arrays import Floats, Ints

PATIENCE = 50_000
_ONE = np.float32(1)


class Counts(NamedTuple):
    by_document: Floats
    by_word: Floats
    totals: Ints
    """By topic, before the latest diagonal."""
    changes: Ints
    """(places on a diagonal, topics): what each of its cells has added since."""
    alpha: np.float32
    beta: np.float32


@kernel
def sample_diagonals(
    tokens: Tokens, bounds: Ints, seeds: Ints, per_seed: int, counts: Counts, board: Ints, first: int, last: int,
    leads: bool, own: Ints, scratch: Floats,
) -> int:  # fmt: skip
    """From `first` to `last`, counted on from sweep to sweep. The thread that `leads` returns how far they got."""
    size = len(counts.changes)
    while first < last if leads else wait_for_offer(board, PATIENCE):
        if leads:
            for place in range(size):
                for topic in range(len(own)):
                    counts.totals[topic] += counts.changes[place, topic]
            offer(board, first * size, (first + 1) * size, 1)
            first += 1
        while True:
            task, end = claim(board, leads)
            if task == end:
                break
            cell = bounds[task % (size * size) :]
            _sample_cell(tokens, cell, seeds[task], per_seed, counts, task % size, own, scratch)
            finish(board, 1)
        if leads and not wait_until_finished(board, PATIENCE):
            break
    if leads:
        close(board)
    return first


@inner
def _sample_cell(
    tokens: Tokens, bounds: Ints, seeds: Ints, per_seed: int, counts: Counts, place: int, own: Ints, scratch: Floats
) -> None:
    by_document, by_word, totals, changes, alpha, beta = counts
    for topic in range(len(own)):
        own[topic] = totals[topic]
    for stretch, start in enumerate(range(bounds[0], bounds[1], per_seed)):
        stop = min(start + per_seed, bounds[1])
        documents, words, topics = tokens.documents[start:stop], tokens.words[start:stop], tokens.topics[start:stop]
        _sample(documents, words, topics, seeds[stretch], by_document, by_word, own, alpha, beta, scratch)
    for topic in range(len(own)):
        changes[place, topic] = own[topic] - totals[topic]


@inner
def _sample(
    documents: Ints,
    words: Ints,
    topics: Ints,
    state: np.uint64,
    by_document: Floats,
    by_word: Floats,
    totals: Ints,
    alpha: float,
    beta: float,
    scratch: Floats,
) -> None:
    """P(z = k | the rest) ∝ (n(d, k) + α) (n(w, k) + β) / (n(k) + Vβ), where no count includes this token.

    Most tokens keep their topic, so that is tried first, and needs neither a search nor a write.
    """
    smoothing, last = np.float32(len(by_word)) * beta, np.uint32(len(totals) - 1)
    # 1 / (n(k) + Vβ) is also kept for one token fewer and one more, so that no draw waits for a division.
    fewer, inverses, more, sums = scratch[0], scratch[1], scratch[2], scratch[3]
    for topic, total in enumerate(totals):
        fewer[topic], more[topic] = _inverse(total - 1, smoothing), _inverse(total + 1, smoothing)
        inverses[topic] = _inverse(total, smoothing)
    for token in range(len(topics)):
        prefetch(by_word, words[np.uintp(min(token + 4, len(words) - 1))] * len(sums))
        document, word, old = by_document[documents[token]], by_word[words[token]], topics[token]
        # Knuth's linear congruential generator, of which only the top bits are good.
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        share = np.float32(np.int32(state >> np.uint64(40))) * np.float32(2**-24)
        weight = (document[old] - _ONE + alpha) * (word[old] - _ONE + beta) * fewer[old]
        cut = share * weigh_others(document, word, inverses, sums, alpha, beta, old) - (_ONE - share) * weight
        if cut > 0:
            document[old] -= _ONE
            word[old] -= _ONE
            totals[old] -= 1
            more[old], inverses[old], fewer[old] = inverses[old], fewer[old], _inverse(totals[old] - 1, smoothing)
            topics[token] = new = min(topic_at(sums, cut), last)
            document[new] += _ONE
            word[new] += _ONE
            totals[new] += 1
            fewer[new], inverses[new], more[new] = inverses[new], more[new], _inverse(totals[new] + 1, smoothing)


@inner
def _inverse(total: int, smoothing: float) -> np.float32:
    return _ONE / (np.float32(total) + smoothing)
