"""The error of a forest on the rows that its trees did not see, kept up to date as they arrive."""

import numpy as np

from workbench.algorithms.estimator import Examples
from workbench.algorithms.kernels import kernel, plain
from workbench.core.arrays import Floats, Ints


class OutOfBag:
    """Each row's votes from the trees that did not see it."""

    def __init__(self, examples: Examples) -> None:
        self.y, self.weights = plain(examples.y), plain(examples.weights)
        self.votes = np.zeros((len(self.y), examples.n_classes or 1))
        self.times, self.losses, self.sums = np.zeros(len(self.y)), np.zeros(len(self.y)), np.zeros(3)
        self.centre = float(self.y.mean())

    def add(self, rows: Ints, outputs: Floats) -> tuple[float, float]:
        """Returns the error so far, and the score."""
        _vote(rows, outputs, self.y, self.centre, self.weights, self.votes, self.times, self.losses, self.sums)
        weight, deviation, squares = self.sums.tolist()
        if not weight:
            return np.nan, np.nan
        error = float(self.losses.sum()) / weight
        variance = 1 if outputs.shape[1] > 1 else squares / weight - (deviation / weight) ** 2
        return error, 1 - error / variance if variance > 0 else np.nan


@kernel
def _vote(
    rows: Ints,
    outputs: Floats,
    y: Floats,
    centre: float,
    weights: Floats,
    votes: Floats,
    times: Floats,
    losses: Floats,
    sums: Floats,
) -> None:
    """`sums` are over the rows that have a vote: of their weights, and the first two moments of y."""
    for i in range(len(rows)):
        row, winner, most = rows[i], 0, -np.inf
        if not times[row]:
            for power in range(3):
                sums[power] += weights[row] * (y[row] - centre) ** power
        times[row] += 1
        for slot in range(votes.shape[1]):
            total = votes[row, slot] = votes[row, slot] + outputs[i, slot]
            winner, most = winner + (total > most) * (slot - winner), max(most, total)
        losses[row] = weights[row] * ((most / times[row] - y[row]) ** 2 if votes.shape[1] == 1 else winner != y[row])
