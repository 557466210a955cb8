"""From a reader's columns to a DataFrame with names, gaps and kinds."""

from itertools import compress
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.data.column import MEDIA, Kind
from workbench.data.plain_columns import is_wide
from workbench.data.readers import limits, missing
from workbench.data.readers.arrays import is_numeric, is_text, n_filled, trimmed
from workbench.data.readers.cells import Conventions, Meaning, interpret
from workbench.data.readers.decimal_mark import settle_decimal
from workbench.data.readers.margins import trim_margins
from workbench.data.readers.names import distinct_names
from workbench.data.readers.options import DECIMALS
from workbench.data.readers.remarks import notes_on, questions_on
from workbench.data.readers.retype import retyped
from workbench.data.readers.task import Columns, Task

Values: TypeAlias = np.ndarray | pd.Series


def to_frame(task: Task, columns: Columns) -> pd.DataFrame:
    """Empties `columns` as it goes, so that a large table is never held twice."""
    options, named = task.options, _named(task, columns)
    kinds = {name: Kind(kind) for name, kind in options.kinds.items()}
    if not columns.typed:
        settle_decimal(task, (cells for name, cells in named.items() if is_text(cells)))
    values, meanings, width = dict[str, Values](), {}, len(named)
    for name in list(named):
        task.advance(1, len(values) / width)
        meaning = meanings[name] = _meaning(task, name, named.pop(name), columns.typed)
        values[name], meaning.values = _values(meaning.values), None
        if kinds.get(name) in MEDIA:
            values[name] = _paths(task, name, pd.Series(values[name]), kinds[name])
        elif name in kinds and not meaning.ambiguous_date:
            series = pd.Series(values[name], name=name)
            values[name], notes = retyped(series, kinds[name], options.decimal, options.date_order)
            task.notes += notes
    _record(task, meanings, columns.typed)
    frame = pd.DataFrame(values, copy=is_wide(len(values[name]), width))
    declared = {name: kind for name, kind in columns.kinds.items() if name not in kinds}
    declared |= {name: kind.value for name, kind in kinds.items() if kind in (Kind.ID, Kind.TEXT, Kind.NUMBER, *MEDIA)}
    if declared:
        frame.attrs["kinds"] = declared
    return frame


def _named(task: Task, columns: Columns) -> dict[str, pa.ChunkedArray]:
    headings, cells, typed, _ = columns
    limits.check_width(task.name, len(cells))
    if not typed:
        for index, column in enumerate(cells):
            checkpoint()
            cells[index] = trimmed(column) if is_text(column) else column
        trim_margins(task, cells)
    if not cells or not len(cells[0]):
        raise InputError(msg("“{name}” has no rows of data. Choose a file that holds a table.", name=task.name))
    kept = [bool(heading or n_filled(column)) for heading, column in zip(headings, cells, strict=True)]
    names, notes = distinct_names(list(compress(headings, kept)))
    task.notes += notes
    for setting in "kinds", "column_missing":
        for name in getattr(task.options, setting).keys() - set(names):
            remedy = suggestion(name, names)
            raise InputError(msg("There is no column “{name}”. {remedy}", name=name, remedy=remedy), setting)
    named = dict(zip(names, compress(cells, kept), strict=True))
    cells.clear()
    return named


def _meaning(task: Task, name: str, cells: pa.ChunkedArray, typed: bool) -> Meaning:
    options = task.options
    markers, decimal = options.column_missing.get(name, options.missing), DECIMALS[task.used.get("decimal", "point")]
    if typed or not is_text(cells):
        meaning = Meaning(*missing.without(cells, markers or [], decimal))
        meaning.markers += task.markers.get(name, [])
        return meaning
    usual_order = task.habits.get("date_order", "auto")
    conventions = Conventions(decimal, options.date_order, markers, name in options.column_missing, usual_order)
    return interpret(cells, conventions, Kind(options.kinds[name]) if name in options.kinds else None)


def _paths(task: Task, name: str, cells: pd.Series, kind: Kind) -> pd.Series:
    """A relative one starts from the table's own folder."""
    source = task.source.absolute() if isinstance(task.source, Path) else Path.cwd()
    folder, cells = source if source.is_dir() else source.parent, cells.astype("str")
    if not cells.str.lower().str.endswith(MEDIA[kind]).any():
        message = msg(
            "“{name}” names no files that end in {endings}. Choose another kind.", name=name, endings=MEDIA[kind]
        )
        raise InputError(message, "kinds")
    return cells.map(lambda cell: str(folder / cell.replace("\\", "/")), na_action="ignore")


def _values(column: pa.ChunkedArray) -> Values:
    if is_numeric(column):  # several times faster than Arrow's own conversion
        return np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in column.chunks])
    return column.to_pandas(date_as_object=False)


def _record(task: Task, meanings: dict[str, Meaning], typed: bool) -> None:
    options = task.options
    task.notes += notes_on(meanings)
    for question in questions_on(meanings):
        task.ask(question)
    task.markers = {name: meaning.markers for name, meaning in meanings.items() if meaning.markers}
    shared = (found for name, found in task.markers.items() if name not in options.column_missing)
    found = list(dict.fromkeys(marker for markers in shared for marker in markers))
    task.used["missing"] = (found or None) if options.missing is None else options.missing
    task.used |= {"kinds": options.kinds, "column_missing": options.column_missing}
    if not typed:
        orders = {meaning.date_order for meaning in meanings.values() if meaning.date_order or meaning.ambiguous_date}
        task.used["date_order"] = (len(orders) == 1 and orders.pop()) or options.date_order
