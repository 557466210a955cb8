"""LDA by collapsed Gibbs sampling."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from workbench.algorithms import parallel
from workbench.algorithms.blockwise import summed
from workbench.algorithms.board import empty_board
from workbench.algorithms.kernels import kernel
from workbench.algorithms.topics.documents import Documents, Topics, arrays, is_shown
from workbench.algorithms.topics.drawing import LANES, weigh_others
from workbench.algorithms.topics.grid import Grid
from workbench.algorithms.topics.sweeps import Counts, sample_diagonals
from workbench.core.arrays import Floats, Ints

CELLS_PER_CALL, MOST_SEEDED = 8, 32
"""Of work; and the sweeps whose seeds are drawn at once."""
_NO_TOPIC = -1


def gibbs_steps(documents: Documents, alpha: float, beta: float, sweeps: int, seed: int) -> Iterator[Topics]:
    n_topics, width, grid = documents.n_topics, -(-documents.n_topics // LANES) * LANES, Grid(documents, seed)
    by_document, by_word = (np.zeros((n, width), np.float32) for n in (documents.n_documents, documents.n_words))
    totals, changes = np.zeros(n_topics, np.int64), np.zeros((grid.size, n_topics), np.int64)
    priors = np.float32(alpha), np.float32(beta)
    counts = Counts(by_document, by_word, totals, changes, *priors)

    def snapshot(sweep: int) -> Topics:
        inverses, theta = np.zeros(width, np.float32), np.empty((documents.n_documents, n_topics), np.float32)
        inverses[:n_topics] = 1 / (totals + changes.sum(axis=0) + documents.n_words * beta)

        def log_likelihood(part: slice) -> Floats:
            starts, words, counts = arrays(documents[part])
            chances, sums = np.empty(len(words), np.float32), np.empty(width, np.float32)
            _estimate(starts, words, by_document[part], by_word, inverses, *priors, sums, theta[part], chances)
            return counts @ np.log(chances)

        score = summed(log_likelihood, documents.parts) / documents.lengths.sum()
        phi = by_word[:, :n_topics] + priors[1]
        phi *= inverses[:n_topics]
        return Topics(phi, theta, sweep, float(score))

    for start, stop in pairwise(grid.bounds):
        _count(*(column[start:stop] for column in grid.tokens), by_document, by_word, totals)
    yield snapshot(done := 0)
    for sweep in range(1, sweeps + 1):
        if is_shown(sweep, sweeps) or sweep - done == MOST_SEEDED:
            _sweep(grid, counts, sweep - done)
            done = sweep
        if is_shown(sweep, sweeps):
            yield snapshot(sweep)


def _sweep(grid: Grid, counts: Counts, times: int) -> None:
    seeds, done, per_call = grid.seeds(times), 0, max(int(CELLS_PER_CALL * grid.size / grid.work), 1)
    given = grid.tokens, grid.bounds, seeds, grid.per_seed, counts

    def take_part(board: Ints, first: int, thread: int) -> int:
        scratch = np.empty_like(counts.totals), np.zeros((4, counts.by_word.shape[1]), np.float32)
        last = min(first + per_call, times * grid.size)
        return sample_diagonals(*given, board, first, last, thread == 0, *scratch)

    while done < times * grid.size:
        done = parallel.each(partial(take_part, empty_board(), done), range(min(parallel.THREADS, grid.size)))[0]


@kernel
def _count(documents: Ints, words: Ints, topics: Ints, by_document: Floats, by_word: Floats, totals: Ints) -> None:
    for token, topic in enumerate(topics):
        by_document[documents[token], topic] += 1
        by_word[words[token], topic] += 1
        totals[topic] += 1


@kernel
def _estimate(
    starts: Ints,
    words: Ints,
    by_document: Floats,
    by_word: Floats,
    inverses: Floats,
    alpha: float,
    beta: float,
    sums: Floats,
    theta: Floats,
    chances: Floats,
) -> None:
    """Fills in θ, and P(w | d) for each entry of the matrix."""
    for document in range(len(theta)):
        counts, length = by_document[document], np.float32(0)
        for topic in range(theta.shape[1]):
            length += counts[topic] + alpha
        for topic in range(theta.shape[1]):
            theta[document, topic] = (counts[topic] + alpha) / length
        for entry in range(np.uint32(starts[document]), np.uint32(starts[document + 1])):
            word = by_word[np.uint32(words[entry])]
            chances[entry] = weigh_others(counts, word, inverses, sums, alpha, beta, _NO_TOPIC) / length
