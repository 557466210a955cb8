"""How well a topic's leading words go together."""

import numpy as np
from scipy import sparse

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

    def coherence(self, words: Ints) -> float:
        """The mean normalised pointwise mutual information of the pairs: -1 if never together, 1 if always."""
        checkpoint()
        rows = self.presence[words]
        shares = (rows @ rows.T).toarray() / self.n_documents
        first, second = np.triu_indices(len(words), 1)
        both = shares[first, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(both / shares[first, first] / shares[second, second]) / -np.log(both)
        return float(np.select([both == 0, both == 1], [-1, 1], npmi).mean())
