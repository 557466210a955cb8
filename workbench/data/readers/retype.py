"""Giving a loaded column another kind."""

import re

import pandas as pd
import pyarrow as pa
from pandas.api import types

from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.data.column import Column, Kind
from workbench.data.readers.arrays import trimmed
from workbench.data.readers.cells import Conventions, interpret
from workbench.data.readers.decimal_mark import vote_among
from workbench.data.readers.options import DECIMALS
from workbench.data.readers.remarks import notes_on, questions_on


def retyped(
    series: pd.Series, kind: Kind, decimal: str = "auto", date_order: str = "auto"
) -> tuple[pd.Series, list[Message]]:
    """The column as that kind, and notes on cells that were lost. The options are those of `ReadOptions`.

    >>> retyped(pd.Series(["1,5", "2,25"]), Kind.NUMBER)[0].tolist()
    [1.5, 2.25]
    """
    is_time = series.dtype.kind == "M"
    match kind:
        case Kind.CATEGORY | Kind.ORDERED:
            return _as_categories(series, ordered=kind is Kind.ORDERED), []
        case Kind.TEXT:
            return _as_text(series), []
        case Kind.ID:
            return _as_text(series) if isinstance(series.dtype, pd.CategoricalDtype) else series, []
        case Kind.DATE if is_time:
            return series, []
        case Kind.NUMBER if is_time:
            days = pd.Series(Column(str(series.name), series).numbers, series.index, name=series.name)
            return days, [msg("“{name}” now counts days since 1 January 1970.", name=series.name)]
        case Kind.NUMBER if types.is_numeric_dtype(series):
            return series.astype(float) if types.is_bool_dtype(series) else series, []
    if isinstance(series.dtype, pd.CategoricalDtype) and not types.is_string_dtype(series.cat.categories):
        return retyped(pd.Series(series.to_numpy(), series.index, name=series.name), kind, decimal, date_order)
    text = trimmed(pa.chunked_array(pa.table({"cells": _as_text(series)})["cells"]).cast(pa.string()))
    vote = vote_among([text])
    mark, notes = DECIMALS.get(decimal) or vote.mark, []
    if not mark and "," in vote.doubtful:
        notes.append(msg("In numbers such as {cell}, “,” was taken to separate thousands.", cell=vote.doubtful))
    meaning = interpret(text, Conventions(mark or ".", date_order), kind)
    meanings = {str(series.name): meaning}
    if meaning.ambiguous_date:
        raise InputError(questions_on(meanings)[0], "date_order")
    return meaning.values.to_pandas().set_axis(series.index).rename(series.name), notes + notes_on(meanings)


def _as_text(series: pd.Series) -> pd.Series:
    text = series.astype("str")
    # A gap turns whole numbers into floats, but they should still read "1".
    return text.str.removesuffix(".0") if types.is_float_dtype(series) else text


def _as_categories(series: pd.Series, ordered: bool) -> pd.Series:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.cat.as_ordered() if ordered else series.cat.as_unordered()
    series = (_as_text(series) if series.dtype == object else series).astype("category")
    levels = series.cat.categories
    if types.is_float_dtype(levels) and ((levels % 1 == 0) & (abs(levels) < 2**53)).all():
        series = series.cat.rename_categories(levels.astype("int64"))
    elif ordered and types.is_string_dtype(levels):
        series = series.cat.reorder_categories(sorted(levels, key=_natural))
    return series.cat.as_ordered() if ordered else series


def _natural(label: str) -> list[str | float]:
    """So that "grade 2" comes before "grade 10"."""
    return [float(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", label.casefold()))]
