"""A column before and after an edit that has not been made yet."""

from typing import NamedTuple

import numpy as np

from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, counted, msg, sentences
from workbench.data.column import MOST_LEVELS, Column
from workbench.data.table import Table
from workbench.figures.distribution import histogram, level_counts
from workbench.figures.view import Content, Notice
from workbench.workspace.edits.edit import Edit


class Preview(NamedTuple):
    before: Content
    after: Content | None = None
    remark: Text = ""
    error: InputError | None = None


def preview(table: Table, name: str, edit: Edit | None) -> Preview:
    before = picture(table.column(name))
    if edit is None:
        return Preview(before)
    try:
        edited = edit.apply(table)
    except InputError as error:
        return Preview(before, error=InputError(error.message, error.setting))
    remarks = edited.notes[: len(edited.notes) - len(table.notes)]
    if len(edited) != len(table):
        remarks.append(msg("{kept} of {rows} rows stay.", kept=len(edited), rows=len(table)))
    return Preview(before, picture(edited.column(edit.writes or name)), str(sentences(*remarks)))


def picture(column: Column) -> Content:
    if not column.variety:
        return Notice(msg("Every value is missing."))
    if column.is_time:
        return Notice(
            msg(
                "From {first} to {last}. {gaps}",
                first=str(column.series.min()),
                last=str(column.series.max()),
                gaps=_gaps(column),
            )
        )
    if column.is_numeric and not column.is_category:
        values = column.numbers[~np.isnan(column.numbers)]
        sd = values.std(ddof=min(1, len(values) - 1))
        mean = values.mean() if abs(values.mean()) > 1e-12 * sd else 0.0  # all that is left of zero after scaling
        facts = {"low": values.min(), "high": values.max(), "mean": mean, "sd": sd}
        return histogram(values, "", msg("{low} to {high}; mean {mean}, SD {sd}. {gaps}", **facts, gaps=_gaps(column)))
    if column.variety > MOST_LEVELS:
        return Notice(msg("Over {limit} different values. {gaps}", limit=MOST_LEVELS, gaps=_gaps(column)))
    caption = counted("{n} value. {gaps}", "{n} different values. {gaps}", column.variety, gaps=_gaps(column))
    return level_counts(column.labels, np.bincount(column.codes[column.codes >= 0]), caption)


def _gaps(column: Column) -> Message:
    return msg("{count} missing.", count=column.n_missing) if column.n_missing else msg("None missing.")
