"""Scoring many variants of a model on the same folds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.core.arrays import Ints
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Message
from workbench.evaluation.assessment import Trial, can_score_alone, pooled, trial
from workbench.evaluation.farm import in_order
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.problem import Problem
from workbench.evaluation.scores import LOWER_IS_BETTER, mean_and_sd, score
from workbench.evaluation.splits import Split
from workbench.evaluation.training import Constant, Fitted, Recipe, Training

MOST_ROWS_SCORED = 20_000
OF_PROBABILITIES = "auc", "log_loss"
MOST_UPDATES = 10
"""Of one variant's score, as its folds finish."""

Recipes = Callable[[int], Recipe | Message]
"""A candidate's recipe, or why it has none."""


class Bench(NamedTuple):
    """What all the fits share."""

    problem: Problem
    splits: list[Split]
    """Their rows are in the order of use: a variant that takes fewer takes the first."""
    score: str
    scores_training: bool
    pools: bool
    """If a fold has one row, or lacks a class, the folds' predictions are scored together."""

    @classmethod
    def of(
        cls, problem: Problem, splits: Iterable[Split], name: str, seed: int, in_time: bool, scores_training: bool
    ) -> "Bench":
        """In time order, the latest training rows come first."""
        random, (trains, tests) = np.random.default_rng(seed), zip(*splits, strict=True)
        ordered = [rows[::-1] if in_time else _evenly_shuffled(problem, rows, random) for rows in trains]
        pools = not all(can_score_alone(problem, rows) for rows in tests)
        tested = [_evenly_shuffled(problem, rows, random) for rows in tests]
        return cls(problem, list(map(Split, ordered, tested)), name, scores_training, pools)


class Variant(NamedTuple):
    candidate: int
    n_train: int | None = None
    n_test: int | None = None
    """None is all the rows of each fold."""


class Point(NamedTuple):
    """A variant's scores over the folds finished so far."""

    variant: Variant
    n_folds: int
    train: float = nan
    train_sd: float = nan
    test: float = nan
    test_sd: float = nan
    baseline: float = nan
    failure: Message | None = None


class Log(NamedTuple):
    """A snapshot of a sweep."""

    updates: Sequence[Point]
    """Shared between steps and only ever appended to."""
    length: int

    @property
    def last(self) -> Point:
        return self.updates[self.length - 1]

    @property
    def points(self) -> list[Point]:
        return list({point.variant: point for point in self.updates[: self.length]}.values())


class _Fold(NamedTuple):
    train: float
    held_out: tuple[float, ...] | tuple[Trial, ...]
    """The model's, and the baseline's if training is scored: scores, or predictions to be pooled."""


def sweep(bench: Bench, recipes: Recipes, variants: Sequence[Variant]) -> Iterator[Point | None]:
    """Each variant's score, anew as its folds finish, with None while waiting. One failed fold fails the variant."""
    n_folds, (n_rows, n_columns) = len(bench.splits), bench.problem.X.shape
    tasks = ((recipes(variant.candidate), variant, fold) for variant, fold in product(variants, range(n_folds)))
    cells, every = n_columns * max(variant.n_train or n_rows for variant in variants), -(-n_folds // MOST_UPDATES)
    waiting, done = iter(variants), list[_Fold | InputError]()
    for outcome in in_order(_measure, bench, tasks, cells):
        if outcome is None:
            yield None
            continue
        if not done:
            variant = next(waiting)
        done.append(outcome)
        yield None if (n_folds - len(done)) % every else _summary(bench, variant, done)
        if len(done) == n_folds:
            done = []


def ranked(points: Iterable[Point], name: str) -> list[Point]:
    """Those that have a score, best first. Of equals, the earlier leads."""
    sign = 1 if name in LOWER_IS_BETTER else -1
    scored = (point for point in points if isfinite(point.test))
    return sorted(scored, key=lambda point: sign * float(f"{point.test:.12g}"))


def leader(points: Sequence[Point], bench: Bench) -> Point | None:
    """A score over only some of the folds counts only while there is no other."""
    finished = ranked((point for point in points if point.n_folds == len(bench.splits)), bench.score)
    return next(iter(finished or ranked(points, bench.score)), None)


def fit(problem: Problem, rows: Ints, recipe: Recipe | Message, has_copies: bool = False) -> Fitted:
    """Copies of a row stay together when the model sets rows aside for itself."""
    if isinstance(recipe, Message):
        raise InputError(recipe)
    training = Training(problem, rows, recipe)
    if has_copies:
        training.examples = training.examples._replace(origin=training.rows)
    return training.fit()


def _measure(bench: Bench, task: tuple[Recipe | Message, Variant, int]) -> _Fold:
    (recipe, variant, fold), problem = task, bench.problem
    train, test = bench.splits[fold].train[: variant.n_train], np.sort(bench.splits[fold].test[: variant.n_test])
    if isinstance(recipe, Recipe) and recipe.threshold is None and bench.score not in OF_PROBABILITIES:
        recipe = recipe._replace(estimator=partial(_for_classes_only, recipe))
    fitted = fit(problem, np.sort(train), recipe)
    trials, on_training = [trial(fitted, test)], nan
    if bench.scores_training:
        on_training = _score(bench, [trial(fitted, train[:MOST_ROWS_SCORED])])
        trials.append(Trial(test, Constant.of(problem.y[train], problem.n_classes).predict(test)))
    return _Fold(on_training, tuple(trials) if bench.pools else tuple([_score(bench, [one]) for one in trials]))


def _for_classes_only(recipe: Recipe, preparation: Preparation, examples: Examples) -> SteppedEstimator:
    estimator = recipe.estimator(preparation, examples)
    estimator.needs_probabilities = False
    return estimator


def _score(bench: Bench, trials: Sequence[Trial]) -> float:
    rows, prediction = pooled(trials)
    if bench.score == "accuracy":  # the usual one, without the sorting that AUC needs
        return np.count_nonzero(prediction.values == bench.problem.y[rows]) / len(rows)
    with np.errstate(over="ignore", invalid="ignore"):  # a fit may have diverged
        return score(bench.problem, rows, prediction)[bench.score]


def _summary(bench: Bench, variant: Variant, done: list[_Fold | InputError]) -> Point:
    folds = [fold for fold in done if isinstance(fold, _Fold)]
    if failures := [fold.message for fold in done if isinstance(fold, InputError)]:
        return Point(variant, len(done), failure=failures[0])
    test, *baseline = (
        (_score(bench, parts), nan) if bench.pools else mean_and_sd(list(parts))
        for parts in zip(*(fold.held_out for fold in folds), strict=True)
    )
    train = mean_and_sd([fold.train for fold in folds])
    return Point(variant, len(done), *train, *test, baseline[0][0] if baseline else nan)


def _evenly_shuffled(problem: Problem, rows: Ints, random: np.random.Generator) -> Ints:
    """A random order in which every prefix has the classes in proportion."""
    checkpoint()
    rows = random.permutation(rows)
    if not problem.n_classes:
        return rows
    place, y = np.zeros(len(rows)), problem.y[rows]
    for code in range(problem.n_classes):
        checkpoint()
        members = np.flatnonzero(y == code)
        place[members] = np.arange(len(members)) / max(len(members), 1) + code * 1e-13  # no ties, so any sort will do
    return rows[np.argsort(place)]
