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
from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import each
from workbench.algorithms.topics.documents import Documents, Topics, is_shown
from workbench.algorithms.topics.drawing import LANES, draw
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

WORK_PER_CELL = 4_000_000
"""Tokens × topics."""
TOKENS_PER_CALL = 100_000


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
        own, scratch = totals.copy(), np.zeros((2, width), np.float32)
        for start in range(0, len(cell.topics), TOKENS_PER_CALL):
            tokens = [column[start : start + TOKENS_PER_CALL] for column in cell[:3]]
            draws = cell.random.random(len(tokens[0]), np.float32)
            _sample(*tokens, draws, by_document, by_word, own, *priors, *scratch)
        return own - totals

    def snapshot(sweep: int) -> Topics:
        return documents.snapshot(by_word[:, :n_topics] + beta, by_document[:, :n_topics] + alpha, sweep)

    grid = _grid(documents, seed)
    diagonals = [[row[(place + shift) % len(grid)] for place, row in enumerate(grid)] for shift in range(len(grid))]
    for row in grid:
        for cell in row:
            _count(*cell[:3], by_document, by_word, totals)
    yield snapshot(0)
    for sweep in range(1, sweeps + 1):
        for cells in diagonals:
            totals += sum(each(sample, cells))
        if is_shown(sweep, sweeps):
            yield snapshot(sweep)


def _grid(documents: Documents, seed: int) -> list[list[Cell]]:
    """Every token, with a random topic."""
    work = documents.lengths.sum() * (documents.n_topics + 16) / WORK_PER_CELL
    size = 1 if work <= 1 else 2 * ceil(sqrt(work) / 2)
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
def _sample(
    documents: Ints,
    words: Ints,
    topics: Ints,
    draws: Floats,
    by_document: Floats,
    by_word: Floats,
    totals: Ints,
    alpha: float,
    beta: float,
    inverses: Floats,
    sums: Floats,
) -> None:
    """P(z = k | the rest) ∝ (n(d, k) + α) (n(w, k) + β) / (n(k) + Vβ), where no count includes this token."""
    one, smoothing, last = np.float32(1), np.float32(len(by_word)) * beta, len(totals) - 1
    for topic in range(len(totals)):
        inverses[topic] = one / (np.float32(totals[topic]) + smoothing)
    for token in range(len(topics)):
        document, word, old = documents[token], words[token], topics[token]
        without = one / (np.float32(totals[old] - 1) + smoothing)
        weight = (by_document[document, old] - one + alpha) * (by_word[word, old] - one + beta) * without
        drawn = draw(by_document[document], by_word[word], inverses, sums, alpha, beta, old, weight, draws[token])
        new = np.uint16(min(drawn, last))
        if new != old:
            topics[token] = new
            by_document[document, old] -= one
            by_document[document, new] += one
            by_word[word, old] -= one
            by_word[word, new] += one
            totals[old] -= 1
            totals[new] += 1
            inverses[old] = without
            inverses[new] = one / (np.float32(totals[new]) + smoothing)
