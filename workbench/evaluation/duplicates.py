"""Rows that repeat an earlier one in every feature and in the target. Held out, they test a model's memory."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import filled, take_rows
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.messages import Message, counted
from workbench.evaluation.problem import Problem

TELLING_FEATURES, TELLING_VALUES, ROWS_SURVEYED = 5, 20, 200
"""Rows seldom agree by chance in this many features that take this many values."""
SHARE_NOTED = 0.02


def settled(problem: Problem, choice: str, is_validated: bool) -> tuple[Problem, list[Message]]:
    """A copy of a file is the same example. Only the user knows whether two rows of a table are, so they are told."""
    if choice == "drop" or (choice == "auto" and problem.media):
        return _without(problem, _are_duplicates(problem, _telling(problem.before_words)[0]))
    if choice == "keep" or not is_validated:
        return problem, []
    telling, are_enough = _telling(problem.before_words)
    if not (are_enough or (problem.texts and any(one.is_prose for one in problem.texts.columns.values()))):
        return problem, []
    note = counted(
        "{n} row repeats an earlier one exactly. If it was entered twice, the held-out scores are too good: "
        "set Duplicates to “Leave out” (duplicates=drop).",
        "{n} rows repeat earlier ones exactly. If they were entered twice, the held-out scores are too good: "
        "set Duplicates to “Leave out” (duplicates=drop).",
        n := int(_are_duplicates(problem, telling).sum()),
    )
    return problem, [note] if n >= SHARE_NOTED * len(problem.y) else []


def _without(problem: Problem, is_duplicate: Mask) -> tuple[Problem, list[Message]]:
    if not (n := int(is_duplicate.sum())):
        return problem, []
    note = counted("{n} duplicate row was left out.", "{n} duplicate rows were left out.", n)
    if problem.media:
        note = counted(
            "{n} file was left out, as it is a copy of another: {names}.",
            "{n} files were left out, as they are copies of others: {names}.",
            n,
            names=problem.media.names(problem.positions[is_duplicate]),
        )
    kept = np.flatnonzero(~is_duplicate)
    X = take_rows(problem.before_words, kept)
    return replace(problem, before_words=X, y=problem.y[kept], positions=problem.positions[kept]), [note]


def _telling(X: Floats) -> tuple[Ints, bool]:
    """The few features that best tell rows apart, and whether they are enough to."""
    some = np.arange(0, X.shape[1], X.shape[1] // 100 + 1)
    sample = np.sort(X[:: len(X) // ROWS_SURVEYED + 1, some], axis=0)
    variety = (sample[1:] > sample[:-1]).sum(axis=0)
    return some[np.argsort(-variety)[:TELLING_FEATURES]], (variety >= TELLING_VALUES).sum() >= TELLING_FEATURES


def _are_duplicates(problem: Problem, telling: Ints) -> Mask:
    """Most rows are cleared by one quick sum of the `telling` features."""
    texts = problem.texts.columns.values() if problem.texts else ()
    others = np.column_stack([problem.y, *(pd.factorize(one.texts)[0][problem.positions] for one in texts)])
    X, found = problem.before_words, np.zeros(len(problem.y), bool)

    def quick_sum(part: slice) -> Floats:
        columns = [*(X[part, feature] for feature in telling), *others[part].T]
        return np.c_[sum(column * np.sqrt(place + np.pi) for place, column in enumerate(columns))]

    sums = filled(quick_sum, (len(X), 1), width=len(telling))[:, 0].view(np.uint64)
    if not np.diff(np.sort(sums)).all():
        rows = np.flatnonzero(pd.Index(sums).duplicated(keep=False))
        found[rows] = pd.Index(_fingerprints(X, others, rows)).duplicated()
    return found


def _fingerprints(X: Floats, others: Floats, rows: Ints) -> Ints:
    """Two different rows share one by a chance of about 2⁻⁶⁴."""
    width = X.shape[1] + others.shape[1]
    weights = pd.util.hash_array(np.arange(1, width + 1)) | np.uint64(1)

    def mixed(part: slice) -> Ints:
        cells = np.hstack([X[rows[part]], others[rows[part]]]) + 0.0  # which makes -0 into 0
        return pd.util.hash_array(cells.ravel()).reshape(cells.shape) @ weights[:, None]

    return filled(mixed, (len(rows), 1), np.uint64, width)[:, 0]
