"""Bias and variance, from refits on bootstrap samples.

A class is taken as its indicator vector over √2. Squared distance is then the 0-1 loss, and the decomposition of
squared loss becomes Kohavi and Wolpert's.
"""

from collections.abc import Iterator
from itertools import product
from math import nan
from typing import NamedTuple

import numpy as np

from workbench.algorithms.estimator import Prediction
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


class _Answer(NamedTuple):
    values: Floats | Ints
    probed: Prediction | None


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


class Refit(NamedTuple):
    """One candidate has been fitted to one more sample."""

    candidate: int
    number: int
    parts: Parts
    probed: Prediction | None


def decompose(
    bench: Bench, recipes: Recipes, n_candidates: int, n_refits: int, seed: int, probe: Floats | None
) -> Iterator[Refit | None]:
    """Every candidate on one sample, then on the next, with None while waiting. Fold 1 also predicts `probe`."""
    problem, folds = bench.problem, range(len(bench.splits))

    def as_vectors(values: Floats | Ints) -> Floats:
        return np.eye(problem.n_classes)[values] / 2**0.5 if problem.n_classes else values

    actual = as_vectors(problem.y[np.concatenate([_scored(bench, fold) for fold in folds])])
    tallies, failures = [_Tally(actual) for _ in range(n_candidates)], dict[int, Message]()
    order = product(range(n_refits), range(n_candidates), folds)
    tasks = ((recipes(candidate), seed, number, fold) for number, candidate, fold in order)
    n_done, answers = 0, list[_Answer]()
    for outcome in in_order(_predict, (bench, probe), tasks, problem.X.size):
        number, candidate = divmod(n_done // len(folds), n_candidates)
        if isinstance(outcome, InputError):
            failures.setdefault(candidate, outcome.message)
        elif outcome:
            answers.append(outcome)
        n_done += outcome is not None
        if outcome is None or n_done % len(folds):
            yield None
            continue
        if candidate in failures:
            yield Refit(candidate, number, Parts(nan, nan, failures[candidate]), None)
        else:
            parts = tallies[candidate].add(as_vectors(np.concatenate([answer.values for answer in answers])))
            yield Refit(candidate, number, parts, answers[0].probed)
        answers = []


def refit(bench: Bench, recipe: Recipe | Message, seed: int, number: int, fold: int = 0) -> Fitted:
    train = bench.splits[fold].train
    rows = np.random.default_rng([seed, number, fold]).choice(train, len(train))
    return fit(bench.problem, np.sort(rows), recipe, has_copies=True)


def _scored(bench: Bench, fold: int) -> Ints:
    return bench.splits[fold].test[: -(-MOST_ROWS_SCORED // len(bench.splits))]


def _predict(shared: tuple[Bench, Floats | None], task: tuple[Recipe | Message, int, int, int]) -> _Answer:
    (bench, probe), fold = shared, task[-1]
    fitted = refit(bench, *task)
    probed = None if probe is None or fold else fitted.predict(fitted.training.problem.recast(probe, bench.problem))
    return _Answer(trial(fitted, _scored(bench, fold)).prediction.values, probed)
