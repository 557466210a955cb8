"""The update of improved iterative scaling, for any log-linear model.

A case's total, f#, is the sum of its features' sizes. Any larger number serves too, so totals may be rounded up to a
few values. A feature's negative values count as a mass and a total that are both negative."""

import numpy as np

from workbench.core.arrays import Floats

LARGEST_EXPONENT = 50


def rounded_up(totals: Floats) -> Floats:
    """To one of eight values per doubling. Whole numbers up to 16 stay as they are.

    >>> rounded_up(np.array([0, 1, 13, 16.5, 100])).tolist()
    [0.0, 1.0, 13.0, 18.0, 104.0]
    """
    fractions, exponents = np.frexp(totals)
    return np.ldexp(np.ceil(16 * fractions) / 16, exponents)


def scaling_move(masses: Floats, totals: Floats, observed: Floats, weights: Floats, ridge: Floats | float) -> Floats:
    """For each feature, the δ at which Σₜ masses[t] · exp(δ · totals[t]) + ridge · (weight + δ) = observed.

    `masses` is (..., totals): the model's expectation of each feature, over the cases that have each total.
    Moving all the weights by δ at once never lowers the penalised likelihood."""
    move, limit = np.zeros(observed.shape), LARGEST_EXPONENT / max(np.abs(totals).max(), 1e-300)
    low, high = move - limit, move + limit
    for _ in range(40):  # Newton's method, which bisects where it would leave the bracket
        grown = masses * np.exp(move[..., None] * totals)
        excess = grown.sum(axis=-1) + ridge * (weights + move) - observed
        low, high = np.where(excess < 0, move, low), np.where(excess > 0, move, high)
        slope = grown @ totals + ridge
        target = move - excess / np.maximum(slope, np.abs(excess) / (4 * limit) + 1e-300)
        before, move = move, np.where((low <= target) & (target <= high), target, (low + high) / 2)
        if np.abs(move - before).max() <= 1e-4 * np.abs(move).max():
            break
    return move
