"""What the topic models share: a sparse matrix in blocks of rows, and a snapshot of a fit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.algorithms.blockwise import summed
from workbench.algorithms.kernels import REORDER, kernel, plain
from workbench.algorithms.parallel import each, runs
from workbench.core.arrays import Floats, Ints

WORK_PER_BLOCK = 1_000_000
"""Entries × topics."""


class Topics(NamedTuple):
    words: Floats
    """(words, topics): φ, each topic's distribution over the words; or LSA's loadings."""
    mixes: Floats
    """(documents, topics): θ, each document's distribution over the topics; or LSA's scores."""
    iteration: int
    score: float
    """The mean log likelihood of a word; or the share of the variance that LSA explains."""
    is_settled: bool = False


class Documents:
    def __init__(self, matrix: sparse.csr_array, n_topics: int) -> None:
        self.matrix, self.n_topics = matrix, n_topics
        self.n_documents, self.n_words = matrix.shape
        self.parts = runs(np.diff(matrix.indptr) + 1, WORK_PER_BLOCK / (n_topics + 8))
        self._blocks = dict(zip((part.start for part in self.parts), each(matrix.__getitem__, self.parts), strict=True))
        self.lengths = np.concatenate(each(lambda part: self[part].sum(axis=1), self.parts))

    def __getitem__(self, part: slice) -> sparse.csr_array:
        return self._blocks[part.start]

    def by_document(self, rows: Callable[[slice], Floats], dtype: type = np.float64) -> Floats:
        """(documents, topics), made of each block's `rows`."""
        found: Floats = np.empty((self.n_documents, self.n_topics), dtype)
        each(lambda part: found.__setitem__(part, rows(part)), self.parts)
        return found

    def snapshot(self, words: Floats, mixes: Floats, iteration: int) -> Topics:
        """From any weights in proportion to φ and θ. Single precision halves what a timeline holds."""
        phi = (words / words.sum(axis=0, dtype=float)).astype(np.float32)
        theta = self.by_document(lambda part: shares(mixes[part]), np.float32)
        wide = plain(phi)
        total = summed(lambda part: ratios(self[part], theta[part], wide)[1], self.parts)
        return Topics(phi, theta, iteration, float(total / self.lengths.sum()))


def shares(weights: Floats) -> Floats:
    return weights / (weights @ np.ones(weights.shape[1]))[:, None]


def arrays(block: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """As kernels take them: where each document starts, its words, and their counts."""
    return plain(block.indptr, np.int32), plain(block.indices, np.int32), plain(block.data)


def ratios(block: sparse.csr_array, theta: Floats, phi: Floats) -> tuple[sparse.csr_array, Floats]:
    """n(d, w) / P(w | d) wherever n is not zero, and the log likelihood Σ n log P."""
    chances = np.empty(block.nnz)
    _chances(*arrays(block)[:2], plain(theta), phi, chances)
    ratio = sparse.csr_array((block.data / chances, block.indices, block.indptr), block.shape)
    return ratio, block.data @ np.log(chances)


def is_shown(iteration: int, last: int) -> bool:
    """Every iteration at first, when most changes, and then ever fewer."""
    return iteration == last or iteration % (1 << max(iteration.bit_length() - 3, 0)) == 0


@kernel(fastmath=REORDER)
def _chances(starts: Ints, words: Ints, theta: Floats, phi: Floats, chances: Floats) -> None:
    for document in range(len(theta)):
        for entry in range(starts[document], starts[document + 1]):
            word, total = words[entry], 1e-100
            for topic in range(theta.shape[1]):
                total += theta[document, topic] * phi[word, topic]
            chances[entry] = total
