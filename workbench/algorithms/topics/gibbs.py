"""LDA by collapsed Gibbs sampling.

A large matrix is cut into a grid of cells. Those on one diagonal share no document and no word, so they are sampled
side by side; each sees the others' changes to the topics' totals only afterwards. The grid depends on the data alone.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import summed
from workbench.algorithms.kernels import inner, kernel, prefetch
from workbench.algorithms.parallel import each
from workbench.algorithms.topics.documents import Documents, Topics, arrays, is_shown
from workbench.algorithms.topics.drawing import LANES, topic_at, weigh_others
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

WORK_PER_CELL = 4_000_000
"""Tokens × topics."""
FEW_TOKENS = 30_000
"""Fewer are not cut up."""
TOKENS_PER_CALL = 100_000
_ONE, _NO_TOPIC = np.float32(1), -1


class Cell(NamedTuple):
    documents: Ints
    """Of each token."""
    words: Ints
    topics: Ints
    random: np.random.Generator


def gibbs_steps(documents: Documents, alpha: float, beta: float, sweeps: int, seed: int) -> Iterator[Topics]:
    n_topics, width = documents.n_topics, -(-documents.n_topics // LANES) * LANES
    by_document = np.zeros((documents.n_documents, width), np.float32)
    by_word, totals = np.zeros((documents.n_words, width), np.float32), np.zeros(n_topics, np.int64)
    priors = np.float32(alpha), np.float32(beta)

    def sample(cell: Cell) -> Ints:
        """Returns the change in the totals."""
        own, scratch = totals.copy(), np.zeros((4, width), np.float32)
        for start in range(0, len(cell.topics), TOKENS_PER_CALL):
            tokens = [column[start : start + TOKENS_PER_CALL] for column in cell[:3]]
            state = np.uint64(cell.random.bit_generator.random_raw())
            _sample(*tokens, state, by_document, by_word, own, *priors, scratch)
        return own - totals

    def snapshot(sweep: int) -> Topics:
        inverses, theta = np.zeros(width, np.float32), np.empty((documents.n_documents, n_topics), np.float32)
        inverses[:n_topics] = 1 / (totals + documents.n_words * beta)

        def log_likelihood(part: slice) -> Floats:
            starts, words, counts = arrays(documents[part])
            chances, sums = np.empty(len(words), np.float32), np.empty(width, np.float32)
            _estimate(starts, words, by_document[part], by_word, inverses, *priors, sums, theta[part], chances)
            return counts @ np.log(chances)

        score = summed(log_likelihood, documents.parts) / documents.lengths.sum()
        phi = by_word[:, :n_topics] + priors[1]
        phi *= inverses[:n_topics]
        return Topics(phi, theta, sweep, float(score))

    grid = _grid(documents, seed)
    # Each place keeps its words, so that their counts tend to stay in one core's cache.
    diagonals = [[grid[place - shift][place] for place in range(len(grid))] for shift in range(len(grid))]
    for row in grid:
        for cell in row:
            _count(*cell[:3], by_document, by_word, totals)
    yield snapshot(0)
    for sweep in range(1, sweeps + 1):
        for cells in diagonals:
            totals += sum(each(sample, cells))
        if is_shown(sweep, sweeps):
            yield snapshot(sweep)


def _work(documents: Documents) -> float:
    """Of a sweep, in cells."""
    return documents.lengths.sum() * (documents.n_topics + 16) / WORK_PER_CELL


def _grid(documents: Documents, seed: int) -> list[list[Cell]]:
    """Every token, with a random topic."""
    work = _work(documents)
    size = 1 if work <= 1 and documents.lengths.sum() < FEW_TOKENS else 2 * ceil(sqrt(work) / 2)
    columns = _even_parts(summed(lambda part: documents[part].sum(axis=0), documents.parts), size)

    def cells(rows: slice, random: np.random.Generator) -> Iterator[Cell]:
        band = documents.matrix[rows]
        for words, own in zip(columns, random.spawn(size), strict=True):
            entries = band[:, words].tocoo()
            places = entries.row + rows.start, entries.col + words.start
            tokens = [np.repeat(place.astype(np.uint32), entries.data.astype(np.intp)) for place in places]
            yield Cell(
                tokens[0], tokens[1], own.integers(documents.n_topics, size=len(tokens[0]), dtype=np.uint16), own
            )
            checkpoint()

    bands = zip(_even_parts(documents.lengths, size), np.random.default_rng(seed).spawn(size), strict=True)
    return each(lambda band: list(cells(*band)), list(bands))


def _even_parts(sizes: Floats, count: int) -> list[slice]:
    cuts = np.searchsorted(np.cumsum(sizes), sizes.sum() * np.arange(1, count) / count)
    return [slice(*pair) for pair in pairwise([0, *cuts.tolist(), len(sizes)])]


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


@kernel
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
