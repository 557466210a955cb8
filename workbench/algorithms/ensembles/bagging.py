"""Bagging and EasyEnsemble: the average of one model fitted to many samples of the rows."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from math import nan
from typing import Any

import numpy as np

from workbench.algorithms import parallel
from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.ensembles.committee import Committee, Member, OfEstimators, loss, trained
from workbench.algorithms.ensembles.forest import RandomForest
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.core.arrays import Floats, Ints

CELLS_WORTH_A_THREAD = 5000


@dataclass(eq=False, repr=False)
class Bagging(OfEstimators):
    """A member gets each row that was drawn for it once, weighted by the number of times."""

    estimator: SteppedEstimator
    n_estimators: int = 10
    max_samples: float = 1.0
    bootstrap: bool = True
    oob_score: bool = True
    random_state: int | None = 0

    def parts(self) -> Sequence[SteppedEstimator]:
        return [self.estimator]

    def steps(self, examples: Examples) -> Iterator[Committee]:
        n_rows, members, losses = len(examples.y), list[Member](), list[float]()
        totals, n_answers = np.zeros((n_rows, max(examples.n_classes, 1))), np.zeros(n_rows)
        at_once = 2 * parallel.THREADS if examples.X.size > CELLS_WORTH_A_THREAD else 1
        for first in range(0, self.n_estimators, at_once):
            numbers = range(first, min(first + at_once, self.n_estimators))
            for member, unseen, answers in parallel.each(partial(self._member, examples), numbers):
                totals[unseen] += answers
                n_answers[unseen] += 1
                judged = np.flatnonzero(n_answers)
                means = totals[judged] / n_answers[judged, None]
                members.append(member)
                losses.append(loss(means, examples.y[judged], examples.n_classes) if len(judged) else nan)
                n = len(members)
                yield Committee(tuple(members), np.ones(n), True, tuple(losses), n / self.n_estimators)

    def counts(self, examples: Examples, number: int) -> Ints:
        """How often each example is drawn for a member."""
        n_rows = len(examples.y)
        drawn = self._random(number).choice(n_rows, max(int(self.max_samples * n_rows), 1), self.bootstrap)
        return np.bincount(drawn, minlength=n_rows)

    def _random(self, *keys: int) -> np.random.Generator:
        return np.random.default_rng([self.random_state or 0, *keys])

    def _member(self, examples: Examples, number: int) -> tuple[Member, Ints, Floats | float]:
        """With the examples that are out of its bag, and its answers for them."""
        counts, estimator = self.counts(examples, number), copy(self.estimator)
        if hasattr(estimator, "random_state"):
            estimator.random_state = int(self._random(number, 1).integers(2**31))
        member = trained(estimator, examples._replace(weights=examples.weights * counts).subset(counts > 0))
        unseen = out_of_bag(counts, examples.origin) if self.oob_score else np.empty(0, np.intp)
        return member, unseen, member.answer(examples.X[unseen]) if len(unseen) else 0.0


def as_forest(tree: SteppedEstimator, **sampling: Any) -> RandomForest | None:
    """A bag of plain CART trees is a forest, which grows them several times faster and keeps them in less memory."""
    shared = {name: value for name, value in vars(tree).items() if name in vars(RandomForest())}
    is_plain = vars(tree) == vars(DecisionTree(**shared))
    return RandomForest(**shared, **sampling) if is_plain else None


def out_of_bag(counts: Ints, origin: Ints | None) -> Ints:
    """One example for each real row of which no copy was drawn.

    >>> out_of_bag(np.array([0, 0, 0, 2, 0]), np.array([0, 1, 0, 1, SYNTHETIC])).tolist()
    [0]
    """
    if origin is None:
        return np.flatnonzero(counts == 0)
    rows, firsts, copy_of = np.unique(origin, return_index=True, return_inverse=True)
    return firsts[(np.bincount(copy_of, counts) == 0) & (rows != SYNTHETIC)]


@dataclass(eq=False, repr=False)
class EasyEnsembleClassifier(Bagging):
    """Each member gets every row of the smallest class, and as many of each other class."""

    bootstrap: bool = False
    oob_score: bool = False

    def counts(self, examples: Examples, number: int) -> Ints:
        random, size = self._random(number), max(int(self.max_samples * np.bincount(examples.y).min()), 1)
        classes = (np.flatnonzero(examples.y == code) for code in range(examples.n_classes))
        drawn = np.concatenate([random.choice(rows, size, self.bootstrap) for rows in classes])
        return np.bincount(drawn, minlength=len(examples.y))
