"""Bias and variance, from refits on bootstrap samples.

A class is taken as its indicator vector over √2. Squared distance is then the 0-1 loss, and the decomposition of
squared loss becomes Kohavi and Wolpert's.
"""

from collections.abc import Iterator
from itertools import product
from math import nan
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import InputError
from workbench.core.messages import Message
from workbench.evaluation.assessment import trial
from workbench.evaluation.farm import in_order
from workbench.evaluation.sweep import MOST_ROWS_SCORED, Bench, Recipes, fit
from workbench.evaluation.training import Fitted, Recipe


class Parts(NamedTuple):
    """One candidate's mean loss on the held-out rows."""

    bias: float
    """Squared, and with the noise in it."""
    variance: float
    failure: Message | None = None

    @property
    def error(self) -> float:
        return self.bias + self.variance


class _Tally:
    """The running mean and scatter of one candidate's predictions, by Welford's method."""

    def __init__(self, actual: Floats) -> None:
        self.actual, self.mean = actual, np.zeros_like(actual)
        self.count, self.scatter = 0, 0.0

    @np.errstate(over="ignore", invalid="ignore")  # a fit may have diverged
    def add(self, predicted: Floats) -> Parts:
        self.count += 1
        surprise = predicted - self.mean
        self.mean += surprise / self.count
        self.scatter += float(np.vdot(surprise, surprise)) * (1 - 1 / self.count)
        miss, n_rows = self.mean - self.actual, len(self.actual)
        return Parts(float(np.vdot(miss, miss)) / n_rows, self.scatter / self.count / n_rows)


def decompose(
    bench: Bench, recipes: Recipes, n_candidates: int, n_refits: int, seed: int
) -> Iterator[tuple[Parts, ...] | None]:
    """Every candidate's parts after each bootstrap sample, with None in between. All get the same samples."""
    problem, folds = bench.problem, range(len(bench.splits))

    def as_vectors(values: Floats | Ints) -> Floats:
        return np.eye(problem.n_classes)[values] / 2**0.5 if problem.n_classes else values

    actual = as_vectors(problem.y[np.concatenate([_scored(bench, fold) for fold in folds])])
    tallies, parts = [_Tally(actual) for _ in range(n_candidates)], [Parts(nan, nan)] * n_candidates
    order = product(range(n_refits), range(n_candidates), folds)
    tasks = ((recipes(candidate), seed, number, fold) for number, candidate, fold in order)
    candidate, done = 0, list[Floats | InputError]()
    for outcome in in_order(_predict, bench, tasks, problem.X.size):
        done += [] if outcome is None else [outcome]
        if len(done) < len(folds):
            yield None
            continue
        if failure := parts[candidate].failure or next(
            (one.message for one in done if isinstance(one, InputError)), None
        ):
            parts[candidate] = Parts(nan, nan, failure)
        else:
            parts[candidate] = tallies[candidate].add(
                as_vectors(np.concatenate([one for one in done if isinstance(one, np.ndarray)]))
            )
        candidate, done = (candidate + 1) % n_candidates, []
        yield None if candidate else tuple(parts)


def refit(bench: Bench, recipe: Recipe | Message, seed: int, number: int, fold: int = 0) -> Fitted:
    train = bench.splits[fold].train
    rows = np.random.default_rng([seed, number, fold]).choice(train, len(train))
    return fit(bench.problem, np.sort(rows), recipe, has_copies=True)


def _scored(bench: Bench, fold: int) -> Ints:
    return bench.splits[fold].test[: -(-MOST_ROWS_SCORED // len(bench.splits))]


def _predict(bench: Bench, task: tuple[Recipe | Message, int, int, int]) -> Floats | Ints:
    return trial(refit(bench, *task), _scored(bench, task[-1])).prediction.values
