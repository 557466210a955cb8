"""The tokens of a matrix, cut into a grid of cells. Those on one diagonal share no document and no word."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import summed
from workbench.algorithms.parallel import each
from workbench.algorithms.topics.documents import Documents
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

WORK_PER_CELL = 4_000_000
"""Tokens × topics."""
FEW_TOKENS = 30_000
"""A sweep of fewer is not worth sharing with a second core."""
TOKENS_PER_SEED = 100_000


class Tokens(NamedTuple):
    documents: Ints
    words: Ints
    topics: Ints


class Grid:
    """It depends on the data alone. Every token starts with a random topic."""

    def __init__(self, documents: Documents, seed: int) -> None:
        n_tokens = documents.lengths.sum()
        self.work = n_tokens * (documents.n_topics + 16) / WORK_PER_CELL
        """Of a sweep, in full cells."""
        self.size = size = 1 if self.work <= 1 and n_tokens < FEW_TOKENS else 2 * ceil(sqrt(self.work) / 2)
        rows = _cells(documents, size, seed)
        # Each place keeps its words, so that their counts tend to stay in one core's cache.
        cells = [rows[place - shift][place] for shift in range(size) for place in range(size)]
        self.bounds = np.cumsum([0, *(len(tokens.topics) for tokens, _ in cells)])
        """Of the cells, one diagonal after another."""
        self.tokens = Tokens(*(np.empty(self.bounds[-1], column.dtype) for column in cells[0][0]))
        for (tokens, _), (start, stop) in zip(cells, pairwise(self.bounds), strict=True):
            checkpoint()
            for whole, own in zip(self.tokens, tokens, strict=True):
                whole[start:stop] = own
        self.per_seed, self._randoms = TOKENS_PER_SEED, [random for _, random in cells]

    def seeds(self, sweeps: int) -> Ints:
        """(sweeps × cells, stretches of a cell)."""
        counts = -(-np.diff(self.bounds) // self.per_seed)
        seeds = np.zeros((sweeps, len(counts), counts.max()), np.uint64)
        for cell, (random, count) in enumerate(zip(self._randoms, counts.tolist(), strict=True)):
            seeds[:, cell, :count] = random.bit_generator.random_raw((sweeps, count))
        return seeds.reshape(-1, counts.max())


def _cells(documents: Documents, size: int, seed: int) -> list[list[tuple[Tokens, np.random.Generator]]]:
    columns = _even_parts(summed(lambda part: documents[part].sum(axis=0), documents.parts), size)

    def cells(rows: slice, random: np.random.Generator) -> Iterator[tuple[Tokens, np.random.Generator]]:
        band = documents.matrix[rows]
        for words, own in zip(columns, random.spawn(size), strict=True):
            entries = band[:, words].tocoo()
            places = entries.row + rows.start, entries.col + words.start
            down, across = (np.repeat(place.astype(np.uint32), entries.data.astype(np.intp)) for place in places)
            yield Tokens(down, across, own.integers(documents.n_topics, size=len(down), dtype=np.uint16)), own
            checkpoint()

    bands = zip(_even_parts(documents.lengths, size), np.random.default_rng(seed).spawn(size), strict=True)
    return each(lambda band: list(cells(*band)), list(bands))


def _even_parts(sizes: Floats, count: int) -> list[slice]:
    cuts = np.searchsorted(np.cumsum(sizes), sizes.sum() * np.arange(1, count) / count)
    return [slice(*pair) for pair in pairwise([0, *cuts.tolist(), len(sizes)])]
