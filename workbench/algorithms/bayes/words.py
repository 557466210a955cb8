"""Naive Bayes's distribution for a text."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from workbench.algorithms.bayes.distributions import smoothed_log_shares
from workbench.algorithms.blockwise import summed
from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints


class Words(NamedTuple):
    """A multinomial over words. They are too many to be columns, so one column says which of the `bags` a row has."""

    columns: Ints
    bags: csr_array
    """(texts, words)."""
    counts: Floats
    """(classes, words), in the training rows."""
    log_shares: Floats
    """Zero for a word that no training row has, so that it says nothing."""

    @classmethod
    def fitted(cls, examples: Examples, column: int, bags: csr_array, alpha: float) -> Self:
        def tally(part: slice) -> Floats:
            y, texts = examples.y[part], examples.X[part, column].astype(np.intp)
            members = csr_array((examples.weights[part], (y, np.arange(len(y)))), (examples.n_classes, len(y)))
            return (members @ bags[texts]).toarray()

        counts = summed(tally, blocks(len(examples.y), bags.nnz / bags.shape[0], 5e5))
        seen, log_shares = counts.any(axis=0), np.zeros(counts.shape, order="F")
        log_shares[:, seen] = smoothed_log_shares(counts[:, seen], alpha)
        return cls(np.array([column]), bags, counts, log_shares)

    def scores(self, X: Floats) -> Floats:
        texts = X[:, self.columns[0]]
        return (self.bags[np.nan_to_num(texts).astype(np.intp)] @ self.log_shares.T).T * ~np.isnan(texts)

    def evidence(self, x: Floats) -> Floats:
        return self.scores(x[None])

    def information(self, priors: Floats) -> Floats:
        """None that a picture's axis could show."""
        return np.zeros(1)
