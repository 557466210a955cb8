"""How well a topic's leading words go together."""

import numpy as np
from scipy import sparse

from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

MOST_ENTRIES = 500_000


def leading(weights: Floats, count: int) -> Ints:
    """(columns, count): each column's heaviest rows, in order. Ties go to the earlier row."""
    found = []
    for column in weights.T:
        checkpoint()
        rows = np.flatnonzero(column >= np.partition(column, -min(count, len(column)))[-min(count, len(column))])
        found.append(rows[np.argsort(-column[rows], kind="stable")[:count]])
    return np.array(found)


class Company:
    """Which documents each word is in; of an even sample of them, if they are many."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        sample = matrix[:: -(-matrix.nnz // MOST_ENTRIES)]
        self.n_documents, self.presence = sample.shape[0], (sample != 0).astype(float).T.tocsr()

    def coherences(self, lists: Ints) -> Floats:
        """For each row of words, the mean normalised pointwise mutual information of its pairs.

        That is -1 if they are never together, and 1 if always.
        """
        shares = np.concatenate([self._together(lists[part]) for part in blocks(len(lists), 1, 10)]) / self.n_documents
        first, second = np.triu_indices(lists.shape[1], 1)
        both = shares[:, first, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(both / shares[:, first, first] / shares[:, second, second]) / -np.log(both)
        return np.select([both == 0, both == 1], [-1, 1], npmi).mean(axis=1)

    def _together(self, lists: Ints) -> Floats:
        """(lists, words, words). One product serves several lists, as its overhead is most of its time."""
        checkpoint()
        rows = self.presence[lists.ravel()]
        return np.einsum("iaib->iab", (rows @ rows.T).toarray().reshape(2 * lists.shape))
