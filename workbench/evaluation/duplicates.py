"""Rows that repeat an earlier one. Held out while it trains, they would test a model's memory and nothing else."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import take_rows
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.messages import Message, counted
from workbench.data.column import Column, Kind
from workbench.data.table import Table
from workbench.evaluation.problem import Problem

TELLING_COLUMNS, TELLING_VALUES = 5, 20
"""Rows seldom agree by chance in this many columns that take over this many values."""
ROWS_SURVEYED, COLUMNS_SURVEYED = 200, 100
LEAST_SHARE = 0.01
"""Fewer duplicates could hardly move a score."""
MOST_ALIKE, MOST_SHARE_ALIKE = 5, 0.02
"""A row that is commoner than both, such as all zeros, is a usual observation rather than a copy."""

Cells = Callable[[Ints], Floats | Ints]
"""One column's, at these positions. Equal cells give equal numbers."""


def settled(table: Table, problem: Problem, choice: str) -> tuple[Problem, list[Message]]:
    """With its duplicates marked or left out, as the setting of that name says."""
    if choice == "keep":
        return problem, []
    firsts = _of_files(problem) if problem.media else _of_rows(table, problem, choice == "drop")
    if not (n := len(repeats := np.flatnonzero(firsts != np.arange(len(firsts))))):
        return problem, []
    if choice == "drop":
        kept = np.unique(firsts)
        X, y, positions = take_rows(problem.before_words, kept), problem.y[kept], problem.positions[kept]
        note = counted("{n} duplicate row was left out.", "{n} duplicate rows were left out.", n)
        return replace(problem, before_words=X, y=y, positions=positions), [note]
    if problem.media:
        note = counted(
            "{n} file is a copy of another: {names}. Copies are held out together or not at all.",
            "{n} files are copies of others: {names}. Copies are held out together or not at all.",
            n,
            names=problem.media.names(problem.positions[repeats]),
        )
    else:
        note = counted(
            "{n} row is a duplicate of another. Duplicates are held out together or not at all.",
            "{n} rows are duplicates of others. Duplicates are held out together or not at all.",
            n,
        )
    return replace(problem, origin=firsts), [note]


def _of_files(problem: Problem) -> Ints:
    """A copy has another name, so it is told by its features and its target."""
    columns = [problem.y, *problem.before_words.T]
    telling = _telling(columns[:: len(columns) // COLUMNS_SURVEYED + 1])
    return _firsts(len(problem.y), [one.__getitem__ for one in telling], (one.__getitem__ for one in columns))


def _of_rows(table: Table, problem: Problem, is_any_wanted: bool) -> Ints:
    """Every column counts, whether it is a feature or not. Where chance is ruled out, so is a row's own id."""
    positions, worded = problem.positions, problem.texts.corpora if problem.texts else ()

    def cells(column: Column, rows: Ints) -> Floats | Ints:
        if column.has_numbers:
            return column.numbers[positions[rows]]
        return pd.factorize(Column("", column.series.iloc[positions[rows]]).texts)[0]

    n_rows, measured = len(positions), (one for one in table if one.kind is Kind.NUMBER)
    varied = _telling(one.numbers for one in islice(measured, COLUMNS_SURVEYED))
    telling: list[Cells] = [partial(_taken, one, positions) for one in varied]
    if len(telling) < TELLING_COLUMNS:
        telling = [partial(cells, one) for one in table if _is_document(one, one.name in worded)]
    if not (telling or is_any_wanted):
        return np.arange(n_rows)
    compared = (one for one in table if not telling or one.kind is not Kind.ID)
    firsts = _firsts(n_rows, telling, (partial(cells, one) for one in compared))
    return firsts if is_any_wanted else _unless_innocent(firsts)


def _taken(values: Floats, positions: Ints, rows: Ints) -> Floats:
    return values if len(rows) == len(values) else values[positions[rows]]


def _is_document(column: Column, is_used_as_text: bool) -> bool:
    is_text = is_used_as_text or column.kind in (Kind.TEXT, Kind.ID)
    is_full = is_text and column.n_missing < LEAST_SHARE * column.n_rows
    return is_full and column.variety > TELLING_VALUES and column.is_prose


def _telling(columns: Iterable[Floats]) -> list[Floats]:
    """The first few that take many values."""
    varied = (one for one in columns if len(pd.unique(one[:: len(one) // ROWS_SURVEYED + 1])) > TELLING_VALUES)
    return list(islice(varied, TELLING_COLUMNS))


def _firsts(n_rows: int, telling: Sequence[Cells], others: Iterable[Cells]) -> Ints:
    """For each row, the first that equals it. Most are cleared by one quick sum of the `telling` columns."""
    firsts, sums = np.arange(n_rows), np.zeros(n_rows)
    for place, cells in enumerate(telling):
        checkpoint()
        sums += cells(firsts) * np.sqrt(place + np.pi)
    if np.diff(np.sort(sums.view(np.uint64))).all():
        return firsts
    rows = np.flatnonzero(pd.Index(sums.view(np.uint64)).duplicated(keep=False))
    marks = np.zeros(len(rows), np.uint64)  # two different rows share one by a chance of about 2⁻⁶⁴
    for cells in chain(telling, others):
        checkpoint()
        marks = pd.util.hash_array(marks + pd.util.hash_array(cells(rows) + 0.0))  # adding makes -0 into 0
    _, first, group = np.unique(marks, return_index=True, return_inverse=True)
    firsts[rows] = rows[first][group]
    return firsts


def _unless_innocent(firsts: Ints) -> Ints:
    own = np.arange(len(firsts))
    firsts = np.where(np.bincount(firsts)[firsts] > max(MOST_ALIKE, MOST_SHARE_ALIKE * len(own)), own, firsts)
    return firsts if np.mean(firsts != own) >= LEAST_SHARE else own
