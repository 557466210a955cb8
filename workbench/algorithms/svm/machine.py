"""A fitted, or partly fitted, support vector machine."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.algorithms.estimator import Prediction
from workbench.algorithms.parallel import blocks
from workbench.algorithms.svm.calibration import Sigmoid, couple, reconciled
from workbench.algorithms.svm.similarity import Similarity
from workbench.core.arrays import Floats, Ints, joined
from workbench.core.cancel import checkpoint


class Duel(NamedTuple):
    """One decision function: positive for the second class against the first, or the regression itself."""

    first: int
    second: int
    support: Ints
    """Training rows."""
    beta: Floats
    intercept: float
    w: Floats | None
    """For the linear kernel, applied to centred points."""
    sigmoid: Sigmoid
    dual: float
    hinge: float
    converged: bool


@dataclass(frozen=True, eq=False)
class Machine:
    similarity: Similarity
    X: Floats
    y: Floats | Ints
    n_classes: int
    epsilon: float
    cost: float
    duels: tuple[Duel, ...]
    """The last may still be improving. Pairs of classes not yet begun have no say."""
    pair: tuple[int, ...]
    """The training rows that moved last."""
    iterations: int
    progress: float

    @property
    def support(self) -> Ints:
        return np.flatnonzero(np.bincount(np.concatenate([duel.support for duel in self.duels])))

    def predict(self, X: Floats) -> Prediction:
        decide = self._linear if self.similarity.kind == "linear" else _Expansions(self)
        parts = []
        for rows in blocks(max(len(X), 1), 4 * (self.n_classes**2 + X.shape[1])):
            checkpoint()
            decisions = decide(X[rows]) + np.array([[duel.intercept] for duel in self.duels])
            parts.append(self._vote(decisions) if self.n_classes else Prediction(decisions[0]))
        return joined(parts)

    def _linear(self, X: Floats) -> Floats:
        return np.array([duel.w for duel in self.duels]) @ (X - self.similarity.centre).T

    def _vote(self, decisions: Floats) -> Prediction:
        first, second, slopes, offsets = np.array([(*duel[:2], *duel.sigmoid) for duel in self.duels]).T
        first, second = first.astype(int), second.astype(int)
        lead, log_odds = np.zeros((2, self.n_classes, self.n_classes, decisions.shape[1]))
        for table, values in (lead, decisions), (log_odds, slopes[:, None] * decisions + offsets[:, None]):
            table[second, first], table[first, second] = values, -values
        probabilities = couple(log_odds)
        winners = ((lead > 0).sum(axis=1) + probabilities / 2).argmax(axis=0)  # probability only breaks ties
        has_met = np.zeros((self.n_classes, self.n_classes, 1), bool)
        has_met[first, second] = has_met[second, first] = True
        margins = np.take_along_axis(np.where(has_met, lead, np.inf).min(axis=1), winners[None], axis=0)[0]
        return Prediction(winners, reconciled(probabilities, winners).T, margins)


class _Expansions:
    """Every duel's Σ β K(support, x), comparing x with each support vector once however many duels share it."""

    def __init__(self, machine: Machine) -> None:
        self.machine, support = machine, machine.support
        self.n_groups = max(machine.n_classes, 1)
        group = machine.y[support] if machine.n_classes else np.zeros(len(support), int)
        against = np.zeros((len(support), self.n_groups))  # each vector's β in its duel with each other class
        for duel in machine.duels:
            at = np.searchsorted(support, duel.support)
            against[at, duel.first + duel.second - group[at]] = duel.beta
        rows = machine.similarity.points(machine.X[support]).rows
        self.groups = [(rows[group == own], against[group == own]) for own in range(self.n_groups)]

    def __call__(self, X: Floats) -> Floats:
        points = self.machine.similarity.points(X)
        sums = np.array([points.sums(rows, against) for rows, against in self.groups])
        if self.n_groups == 1:
            return sums[0]
        first, second = np.array([duel[:2] for duel in self.machine.duels]).T
        return sums[first, second] + sums[second, first]
