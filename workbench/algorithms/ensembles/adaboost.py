"""AdaBoost, on any model that takes weights: SAMME (Zhu et al., 2009) for classes, R2 (Drucker, 1997) for numbers."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from workbench.algorithms.ensembles.trees import TreeEnsemble, as_shares, cart, gains_by_feature
from workbench.algorithms.estimator import Examples, Model, Prediction
from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.tree.grower import Grower
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints, joined

LEAST_ERROR = 1e-10
"""A member that errs less is perfect, and is weighed as if it erred this much."""
LEAST_SHARE = 1e-30
"""No row's weight falls lower, since members need weights above zero."""
ROUNDING = 1e-13
"""A leaf with a smaller share of the weight cannot be told from rounding error."""


class Boosted(NamedTuple):
    """The sequences are shared between snapshots, and may hold more than `n_rounds` items."""

    examples: Examples
    members: Sequence[Any]
    errors: Sequence[float]
    """Each member's error on the rows as they were weighted for it."""
    weights: Sequence[float]
    """Each member's say: the learning rate times ½ ln((1 − e) / e) + ½ ln(classes − 1)."""
    learning_rate: float
    n_rounds: int
    progress: float
    stopped: str | None = None
    """Why it ended early: a member was "perfect", or the next was no better than "chance"."""
    n_bytes: int = 0
    """What this snapshot holds that the finished model does not."""

    @property
    def importances(self) -> Floats:
        """Each feature's share of the impurity that the members remove, if they are trees."""
        gains = [as_shares(gains_by_feature(tree, self.examples.X.shape[1])) for tree in self.members[: self.n_rounds]]
        return as_shares(np.dot(self.weights[: self.n_rounds], gains))

    def predict(self, X: Floats) -> Prediction:
        def of_part(rows: slice) -> Prediction:
            if self.examples.n_classes:
                return _elected(deque(self._votes(X[rows]), maxlen=1)[0])
            return Prediction(self._medians(X[rows])[:, -1].copy())

        return joined(each(of_part, blocks(len(X), max(self.n_rounds, 100)) or [slice(0)]))

    def staged(self, X: Floats) -> Iterator[Prediction]:
        """The prediction after each round."""
        return map(_elected, self._votes(X)) if self.examples.n_classes else map(Prediction, self._medians(X).T)

    def sample_weights(self, n_rounds: int | None = None) -> Floats:
        """Each row's share of the weight after so many rounds, by default all: what the next member learns from."""
        shares = as_shares(self.examples.weights)
        for index in range(self.n_rounds if n_rounds is None else n_rounds):
            shares = _reweighted(shares, _losses(self.members[index], self.examples), self.weights[index])
        return shares

    def _votes(self, X: Floats) -> Iterator[Floats]:
        """One array, (classes, rows), after each member has voted."""
        votes, rows = np.zeros((self.examples.n_classes, len(X))), np.arange(len(X))
        for member, weight in zip(self.members[: self.n_rounds], self.weights, strict=False):
            np.add.at(votes.reshape(-1), member.predict(X).values * len(X) + rows, weight)
            yield votes

    def _medians(self, X: Floats) -> Floats:
        """(rows, rounds): the weighted median of the members' answers so far."""
        answers = np.array([member.predict(X).values for member in self.members[: self.n_rounds]])
        weights = np.array(self.weights[: self.n_rounds])

        def of_part(rows: slice) -> Floats:
            part = np.ascontiguousarray(answers[:, rows].T, np.float64)
            medians, places = np.empty_like(part), np.empty(len(weights), np.intp)
            _running_medians(part, part.argsort(axis=1), weights, places, medians)
            return medians

        return np.concatenate(each(of_part, blocks(len(X), 10 * len(weights)) or [slice(0)]))


def _elected(votes: Floats) -> Prediction:
    return Prediction(votes.argmax(axis=0), softmax(2 * votes, axis=0).T)


@kernel
def _running_medians(answers: Floats, orders: Ints, weights: Floats, places: Ints, medians: Floats) -> None:
    """Members join one by one, and the median walks along the sorted answers to keep half the weight below it."""
    for row in range(len(answers)):
        order, at, below, half = orders[row], 0, 0.0, 0.0
        for place in range(len(order)):
            places[order[place]] = place
        for newest in range(len(order)):
            half += weights[newest] / 2
            below += weights[newest] * (places[newest] < at)
            while at > 0 and below >= half:
                at -= 1
                below -= weights[order[at]] * (order[at] <= newest)
            while at < len(order) - 1 and below + weights[order[at]] * (order[at] <= newest) < half:
                below += weights[order[at]] * (order[at] <= newest)
                at += 1
            medians[row, newest] = answers[row, order[at]]


def boost(
    examples: Examples, learn: Callable[[Examples], Model], n_rounds: int, learning_rate: float = 1.0
) -> Iterator[Boosted]:
    """`learn` is given the examples with new weights, which keep their sum. The first member is kept however poor."""
    members: list[Model] = []
    errors: list[float] = []
    weights: list[float] = []
    shares, total, rivals = as_shares(examples.weights), examples.weights.sum(), max(examples.n_classes - 1, 1)
    for number in range(1, n_rounds + 1):
        member = learn(examples._replace(weights=shares * total))
        losses = _losses(member, examples)
        error = float(shares @ losses)
        odds = rivals * (1 - error) / max(error, LEAST_ERROR)
        stopped = "perfect" if error <= LEAST_ERROR else "chance" if odds <= 1 + LEAST_ERROR else None
        if stopped != "chance" or not members:
            members.append(member)
            errors.append(error)
            weights.append(learning_rate * float(np.log(max(odds, 1 + LEAST_ERROR))) / 2)
        progress = 1.0 if stopped else number / n_rounds
        yield Boosted(examples, members, errors, weights, learning_rate, len(members), progress, stopped)
        if stopped:
            return
        shares = _reweighted(shares, losses, weights[-1])


def _losses(member: Model, examples: Examples) -> Floats:
    """From 0 for a row that the member gets right, to 1 for a wrong class or its largest miss."""
    misses = np.abs(member.predict(examples.X).values - examples.y)
    return np.minimum(misses, 1.0) if examples.n_classes else misses / (misses.max() or 1)


def _reweighted(shares: Floats, losses: Floats, weight: float) -> Floats:
    return np.maximum(as_shares(shares * np.exp(2 * weight * (losses - losses.max()))), LEAST_SHARE)


@dataclass(eq=False, repr=False)
class AdaBoost(TreeEnsemble):
    n_estimators: int = 50
    learning_rate: float = 1.0
    max_depth: int | None = None
    """By default 1 for classes, and 3 for numbers."""
    categorical_features: Sequence[int] = ()

    def steps(self, examples: Examples) -> Iterator[Boosted]:
        rules = cart(examples, max_depth=self.max_depth or (1 if examples.n_classes else 3))
        rules = rules._replace(min_weight_leaf=ROUNDING * float(examples.weights.sum()))
        grower, rows = Grower(self.columns(examples.X), examples, rules), np.arange(len(examples.y))

        def learn(weighted: Examples) -> Tree:
            return grower.regrown(rows, weighted.weights).copy()

        return boost(examples, learn, self.n_estimators, self.learning_rate)
