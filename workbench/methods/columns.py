"""Choosing feature columns and rows, and saying what was left out."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Annotated

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.controls import Choice, Section
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.data.column import MOST_LEVELS, Column, Kind
from workbench.data.table import Table
from workbench.evaluation.corpus import Corpus, corpus_of
from workbench.evaluation.features import Feature

SCALINGS = {
    "standard": msg("Standard"),
    "min-max": msg("Min–max"),
    "max-abs": msg("Max absolute"),
    "robust": msg("Robust"),
    "log": msg("Logarithm"),
    "box-cox": msg("Box–Cox"),
}
Scaling = Annotated[
    str,
    Choice(
        msg("Scaling"),
        msg("How numeric features are rescaled. Automatic standardises them where the method needs it."),
        {"auto": msg("Automatic"), "none": msg("None"), **SCALINGS},
        section=Section.PREPARATION,
    ),
]
Missing = Annotated[
    str,
    Choice(
        msg("Missing values"),
        msg("Automatic fills gaps, except that trees take them as they are and models with p-values drop the rows."),
        {"auto": msg("Automatic"), "impute": msg("Fill in"), "drop": msg("Drop rows")},
        section=Section.PREPARATION,
    ),
]

Weighting = Annotated[
    str,
    Choice(
        msg("Word weights"),
        msg("How often a word occurs in a text, or that count weighted by how rare the word is."),
        {"counts": msg("Counts"), "tf-idf": "TF-IDF"},
        section=Section.PREPARATION,
        rare=True,
    ),
]

_CONSTANT = msg("constant or empty")
UNUSED_KINDS = {
    Kind.ID: msg("identifies rows"),
    Kind.TEXT: msg("free text"),
    Kind.DATE: msg("dates"),
    Kind.IMAGE: msg("pictures"),
    Kind.AUDIO: msg("sounds"),
}
_NOT_NUMERIC = msg("not numeric")


def choose_features(
    table: Table,
    named: list[str] | None,
    categorical: Collection[str] = (),
    reserved: Collection[str | None] = (),
    numbers_only: bool = False,
    drops_gaps: bool = False,
    optional: bool = False,
    keeps_constants: bool = False,
) -> tuple[list[Feature], list[Message]]:
    """The named columns, or every usable one that is not `reserved` for another role."""
    for name in categorical:
        if table.column(name, "categorical").variety > MOST_LEVELS:
            message = msg(
                "“{name}” has over {limit} values, too many for a category. Leave it out.", name=name, limit=MOST_LEVELS
            )
            raise InputError(message, "categorical")
    offered = list(table) if named is None else [table.column(name, "features") for name in dict.fromkeys(named)]
    offered = [column for column in offered if column.name not in reserved]
    reasons = {c.name: _objection(c, named is not None, c.name in categorical, numbers_only) for c in offered}
    if keeps_constants:
        reasons |= {c.name: None for c in offered if reasons[c.name] and c.is_numeric and c.variety == 1}
    # A count such as 1, 2, 3 is a fair feature when there is no other, but clusters of row numbers say nothing.
    if all(reasons.values()) and not optional and not (numbers_only and len(offered) > 1):
        reasons = {c.name: _objection(c, True, c.name in categorical, numbers_only) for c in offered}
    sparse = [c.name for c in offered if c.n_missing and not reasons[c.name] and c.n_missing > len(table) / 2]
    if drops_gaps and named is None and len(sparse) < list(reasons.values()).count(None):
        reasons |= dict.fromkeys(sparse, msg("mostly empty"))
    used = [column for column in offered if not reasons[column.name]]
    if not used and not optional:
        message = msg("No column can serve as a feature. Choose one besides the target.")
        if groups := _by_reason(reasons):
            message = msg("No column can serve as a feature: {columns}. Choose other columns.", columns=groups)
        raise InputError(message, "features")
    features = [
        Feature(c.name, tuple(c.labels))
        if c.is_category or c.name in categorical
        else Feature(c.name, (), c.is_time and c.series.dtype.kind == "M")
        for c in used
    ]
    return features, omissions(reasons, used)


def omissions(reasons: Mapping[str, Message | None], used: list[Column]) -> list[Message]:
    """Notes on the columns that have a reason to be left out, and on the values that are left out of the others."""
    notes = [msg("Columns left out: {columns}.", columns=groups)] if (groups := _by_reason(reasons)) else []
    if infinite := [column.name for column in used if column.n_infinite]:
        notes.append(msg("Infinite values were treated as missing in {names}.", names=infinite))
    return notes


def _by_reason(reasons: Mapping[str, Message | None]) -> list[Message]:
    left_out = defaultdict(list)
    for name, reason in reasons.items():
        if reason:
            left_out[reason].append(name)
    return [msg("{names} ({reason})", names=names, reason=reason) for reason, names in left_out.items()]


def _objection(column: Column, is_named: bool, as_labels: bool, numbers_only: bool) -> Message | None:
    if not column.varies:
        return _CONSTANT
    if as_labels or (is_named and column.has_numbers):
        return None
    if numbers_only and _holds_years(column):
        return UNUSED_KINDS[Kind.DATE]
    return UNUSED_KINDS.get(column.kind) or (_NOT_NUMERIC if numbers_only and column.is_category else None)


def _holds_years(column: Column) -> bool:
    """The few years of a study would split its rows into stripes, which look like clusters."""
    if column.kind is not Kind.NUMBER or abs(column.numbers[0] - 2000) > 100:  # spares counting most columns' values
        return False
    return column.looks_like_labels and all(level in range(1900, 2101) for level in column.levels)


def usable_rows(table: Table, features: list[Feature], missing: str, wanted: Mask) -> tuple[Ints, list[Message]]:
    """`missing` is drop, impute or keep."""
    gappy = [table.columns[feature.name] for feature in features if table.columns[feature.name].n_missing]
    complete, names = wanted.copy(), []
    for column in gappy:
        gaps = wanted & (np.isnan(column.numbers) if column.has_numbers else column.codes < 0)
        complete &= ~gaps
        names += [column.name] if gaps.any() else []
    n = int(wanted.sum() - complete.sum())
    if not n or missing == "keep":
        return np.flatnonzero(wanted), []
    if missing == "impute":
        note = counted(
            "Gaps in {names} were filled in, in {n} row.",
            "Gaps in {names} were filled in, in {n} rows.",
            n,
            names=names,
        )
        return np.flatnonzero(wanted), [note]
    if complete.sum() < 2:
        message = msg(
            "Nearly every row has a gap in {names}. Leave those columns out, or fill in missing values.", names=names
        )
        raise InputError(message, "missing")
    note = counted(
        "{n} row with a gap in {names} was left out.", "{n} rows with gaps in {names} were left out.", n, names=names
    )
    return np.flatnonzero(complete), [note]


def words_in(table: Table, name: str, needs_words: bool = True) -> Corpus:
    """Of a column that the setting `text` names."""
    column = table.column(name, "text")
    if column.has_numbers or (not len((corpus := corpus_of(column)).words) and needs_words):
        raise InputError(msg("“{name}” holds no words. Choose a column of text.", name=name), "text")
    return corpus
