"""How a problem's columns become the one picture or sequence that a network reads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.core.arrays import Ints
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.table import Table
from workbench.evaluation.features import Feature
from workbench.evaluation.problem import Problem
from workbench.evaluation.tokens import Tokens
from workbench.methods.supervised.settings import ProblemSettings


class Reading(NamedTuple):
    inputs: Callable[[Problem], Problem]
    order: Ints | None
    """The column behind each number of an example, in the example's shape. None for tokens."""
    picture: tuple[int, ...] = ()
    """The shape of a row, if it can be looked at."""


def of_media(problem: Problem) -> Reading:
    assert problem.media
    shape = problem.media.in_detail().shape
    return Reading(_only_media, np.arange(prod(shape)).reshape(shape), shape)


def of_tokens(tokens: Tokens) -> Reading:
    return Reading(partial(_only_tokens, tokens), None)


def of_columns(table: Table, names: Sequence[str], shape: tuple[int, ...]) -> Reading:
    """A constant column is no feature to other models, but here it keeps the rest in their places."""
    columns = [table.columns[name] for name in names]
    constants = {column.name: np.fmax.reduce(column.numbers) for column in columns if not column.varies}
    order = np.arange(len(names)).reshape(shape)
    return Reading(partial(_only_columns, list(names), constants), order, shape if len(shape) == 3 else ())


def numeric_columns(table: Table, problem: Problem, settings: ProblemSettings) -> tuple[list[str], list[str]]:
    """The numeric features in order, with the constant columns that were offered; and with every constant column."""
    used = {feature.name for feature in problem.whole_columns if not feature.levels}
    used |= {c.name for c in table if c.is_numeric and not c.varies and c.variety and c.name != settings.fold_groups}
    every = [name for name in table.columns if name in used]
    return every if settings.features is None else [n for n in dict.fromkeys(settings.features) if n in used], every


def _only_media(problem: Problem) -> Problem:
    assert problem.media
    start, features = len(problem.whole_columns), list[Feature](problem.media.features)
    if len(problem.features) > len(features) or problem.texts:
        problem = replace(
            problem, features=features, before_words=problem.before_words[:, start : start + len(features)], texts=None
        )
    return problem.in_detail()


def _only_tokens(tokens: Tokens, problem: Problem) -> Problem:
    """A problem may come with another candidate's tokens, or with the counts of words."""
    if isinstance(problem.texts, Tokens) and problem.texts.sequences is tokens.sequences:
        return problem
    return replace(problem, features=[], before_words=problem.before_words[:, :0], texts=tokens, media=None)


def _only_columns(names: list[str], constants: Mapping[str, float], problem: Problem) -> Problem:
    places = {feature.name: place for place, feature in enumerate(problem.features)}
    if list(places) == names:
        return problem
    if absent := [name for name in names if name not in places and name not in constants]:
        raise InputError(msg("These are not among the features: {names}. Choose features.", names=absent), "features")
    columns, values = np.array([places.get(name, -1) for name in names]), [constants.get(name, 0) for name in names]
    X = filled(lambda part: np.where(columns < 0, values, problem.X[part][:, columns]), (len(problem.y), len(names)))
    features = [problem.features[places[name]] if name in places else Feature(name) for name in names]
    return replace(problem, features=features, before_words=X, texts=None, media=None)
