"""Components in which each feature is an independent coin."""

import numpy as np

from workbench.algorithms.mixtures.em import TINY, Components, Mixture
from workbench.core.arrays import Floats

LEAST_PROBABILITY = 1e-10
"""Keeps logarithms finite, and gives a row that no component could have made a likeliest one."""


class Coins(Components):
    """Rows hold 0, 1 or NaN. A gap is a toss that was not seen, and drops out of the row's likelihood."""

    def __init__(self, width: int, has_gaps: bool) -> None:
        self.width, self.has_gaps = width, has_gaps

    def terms_of(self, columns: Floats) -> list[Floats]:
        return [columns == 1, np.isnan(columns)] if self.has_gaps else [columns]

    def n_parameters(self, k: int) -> int:
        return k - 1 + k * self.width

    def maximise(self, totals: Floats) -> Mixture:
        sizes, heads = totals[:, :1] + TINY, totals[:, 1 : 1 + self.width]
        seen = np.maximum(sizes - totals[:, 1 + self.width :], TINY) if self.has_gaps else sizes
        return self.mixture(sizes[:, 0] / sizes.sum(), heads / seen)

    def mixture(self, weights: Floats, probabilities: Floats) -> Mixture:
        p = np.clip(probabilities, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
        tails = np.log1p(-p)
        coefficients = [np.log(weights) + tails.sum(axis=1), np.log(p) - tails, *([-tails] if self.has_gaps else [])]
        return Mixture(weights, p, np.column_stack(coefficients), np.empty(0), np.empty(0, int))
