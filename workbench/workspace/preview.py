"""A column before and after an edit that has not been made yet."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, counted, msg, sentences
from workbench.data.column import MOST_LEVELS, Column, Kind
from workbench.data.media import open_picture, picture_size, sound_length, waveform
from workbench.data.table import Table
from workbench.figures.distribution import histogram, level_counts
from workbench.figures.figure import Figure, axis_over
from workbench.figures.gallery import gallery
from workbench.figures.marks import Band
from workbench.figures.view import Content, Notice
from workbench.workspace.edits.edit import Edit

SIDE = 400


class Preview(NamedTuple):
    before: Content
    after: Content | None = None
    remark: Text = ""
    error: InputError | None = None
    title: Text = msg("Values")


def preview(table: Table, name: str, edit: Edit | None, row: int = 0) -> Preview:
    """A column of pictures or sounds shows the file in this `row`."""
    column = table.column(name)
    found = _file(column, min(row, len(table) - 1)) if column.is_media else Preview(picture(column))
    if edit is None:
        return found
    try:
        edited = edit.apply(table)
    except InputError as error:
        return found._replace(error=InputError(error.message, error.setting))
    remarks = edited.notes[: len(edited.notes) - len(table.notes)]
    if len(edited) != len(table):
        remarks.append(msg("{kept} of {rows} rows stay.", kept=len(edited), rows=len(table)))
    after = None if column.is_media else picture(edited.column(edit.writes or name))
    return found._replace(after=after, remark=str(sentences(*remarks)))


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


def _file(column: Column, row: int) -> Preview:
    if not isinstance(path := column.series.iloc[row], str):
        return Preview(Notice(msg("This row has no file.")))
    try:
        content = _image(path) if column.kind is Kind.IMAGE else _waveform(path)
    except InputError as error:
        return Preview(Notice(error.message), title=Path(path).name)
    return Preview(content, title=Path(path).name)


def _image(path: str) -> Figure:
    small, (width, height) = open_picture(path, SIDE), picture_size(path)
    small.thumbnail((2 * SIDE, 2 * SIDE))
    caption = msg("{width} × {height} pixels. Double-click a cell to open.", width=width, height=height)
    return gallery([[np.atleast_3d(np.asarray(small)) / 255]], caption=caption)


def _waveform(path: str) -> Figure:
    (times, low, high), seconds = waveform(path, SIDE), sound_length(path)
    caption = msg("{seconds} seconds. Double-click a cell to play.", seconds=seconds)
    x, y = axis_over(msg("Seconds"), times, margin=0), axis_over("", low, high, -low, -high)
    return Figure([Band("wave", times, low, high, opacity=0.9)], x, y, caption=caption)


def _gaps(column: Column) -> Message:
    return msg("{count} missing.", count=column.n_missing) if column.n_missing else msg("None missing.")
