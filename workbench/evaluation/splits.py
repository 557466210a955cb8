"""Which rows train and which test."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from workbench.algorithms.dealing import deal
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.evaluation.problem import Problem

MOST_LEFT_OUT = 10_000
_TEST_HANDS = {"holdout": [1, 5, 8], "three-way": [2, 7]}
_VALIDATION_HANDS = {"holdout": [], "three-way": [4, 9]}
_NO_ROWS = np.empty(0, np.intp)


class Split(NamedTuple):
    train: Ints
    test: Ints


class Plan(NamedTuple):
    train: Ints
    """The rows of the model that is shown."""
    test: Ints
    validation: Ints
    n_folds: int
    folds: Callable[[], Iterator[Split]]
    notes: list[Message]


def no_validation(problem: Problem) -> Plan:
    return Plan(np.arange(len(problem.y)), _NO_ROWS, _NO_ROWS, 0, lambda: iter(()), [])


def hold_out(problem: Problem, scheme: str, seed: int) -> Plan:
    """70/30 or 60/20/20, stratified. A class with one row trains."""
    hand, notes = deal(_strata(problem), 10, np.random.default_rng(seed), problem.origin), []
    if lonely := _rarer_than(problem, 2):
        hand[np.isin(problem.y, lonely)] = 0
        names = [problem.labels[code] for code in lonely]
        notes.append(msg("Classes with a single row were used for training only: {names}.", names=names))
    is_test, is_validation = np.isin(hand, _TEST_HANDS[scheme]), np.isin(hand, _VALIDATION_HANDS[scheme])
    if not is_test.any():
        raise InputError(msg("There are too few rows to hold any out. Set validation to none."), "validation")
    train, test, validation = map(np.flatnonzero, (~is_test & ~is_validation, is_test, is_validation))
    return no_validation(problem)._replace(train=train, test=test, validation=validation, notes=notes)


def k_fold(problem: Problem, k: int, repeats: int, seed: int, groups: Ints | None = None) -> Plan:
    """Stratified, unless whole groups must stay together."""
    group_of = None if groups is None else np.unique(groups, return_inverse=True)[1]
    strata = _strata(problem) if group_of is None else np.bincount(group_of)
    if len(strata) < 2:
        raise InputError(
            msg("All rows are in one group, so none can be held out. Choose another column."), "fold_groups"
        )
    notes = []
    if k > (most := len(strata if group_of is not None else _distinct(problem))):
        k = most
        notes.append(msg("There are only enough rows or groups for {folds} folds.", folds=k))
    if group_of is None and (rare := _rarer_than(problem, k)):
        notes.append(
            msg(
                "Some classes have fewer rows than there are folds: {names}. "
                "Each of their rows went to a different fold.",
                names=[problem.labels[code] for code in rare],
            )
        )

    def folds() -> Iterator[Split]:
        random = np.random.default_rng(seed)
        for _ in range(repeats):
            hand = deal(strata, k, random, problem.origin) if group_of is None else deal(strata, k, random)[group_of]
            for fold in range(k):
                checkpoint()
                yield Split(np.flatnonzero(hand != fold), np.flatnonzero(hand == fold))

    return no_validation(problem)._replace(n_folds=k * repeats, folds=folds, notes=notes)


def in_time_order(problem: Problem, k: int) -> Plan:
    """Each fold is tested on the block of rows that follows the ones it trains on."""
    pieces = np.array_split(np.arange(len(problem.y)), min(k + 1, len(problem.y)))[1:]
    return no_validation(problem)._replace(
        n_folds=len(pieces), folds=lambda: (Split(np.arange(piece[0]), piece) for piece in pieces)
    )


def leave_one_out(problem: Problem) -> Plan:
    rows = np.arange(len(problem.y))
    if len(rows) > MOST_LEFT_OUT:
        raise InputError(
            msg("Leave-one-out fits once per row and takes at most {limit} rows. Use k-fold.", limit=MOST_LEFT_OUT),
            "validation",
        )
    origin = rows if problem.origin is None else problem.origin
    return no_validation(problem)._replace(
        n_folds=len(rows), folds=lambda: (Split(rows[origin != origin[row]], rows[row : row + 1]) for row in rows)
    )


def _strata(problem: Problem) -> Ints:
    return problem.y.astype(np.int16) if problem.n_classes else np.zeros(len(problem.y), np.int16)


def _distinct(problem: Problem) -> Floats | Ints:
    """The targets, less those of duplicates."""
    return problem.y if problem.origin is None else problem.y[np.unique(problem.origin, return_index=True)[1]]


def _rarer_than(problem: Problem, count: int) -> list[int]:
    return np.flatnonzero(np.bincount(_distinct(problem)) < count).tolist() if problem.n_classes else []
