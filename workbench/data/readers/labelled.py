"""SPSS and Stata files, whose codes carry labels."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from workbench.core.cancel import Cancelled, checkpoint
from workbench.core.messages import msg
from workbench.data.readers import limits
from workbench.data.readers.arrays import is_numeric, is_text, trimmed
from workbench.data.readers.missing import categories, without
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.values import as_text


def read_spss(task: Task) -> Columns:
    return _read(task, pyreadstat.read_sav)


def read_stata(task: Task) -> Columns:
    return _read(task, pyreadstat.read_dta)


def _read(task: Task, parse: Callable[..., Any]) -> Columns:
    try:
        with task.path.open("rb") as file:
            about = parse(file, metadataonly=True, user_missing=True)[1]
            limits.check_width(task.name, about.number_columns)
            limits.require_room(8 * (task.most_rows or about.number_rows or 0) * about.number_columns)
            file.seek(0)
            frame, about = parse(
                _Watched(task, file),
                row_limit=task.most_rows or 0,
                dates_as_pandas_datetime=True,
                user_missing=parse is pyreadstat.read_sav,
            )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
        checkpoint()
        raise task.damaged(error) from None
    checkpoint()
    columns, unlabelled = [], []
    for name in frame.columns:
        checkpoint()
        column, labels = _declared_values(task, frame[name], about), about.variable_value_labels.get(name, {})
        if labels and task.options.kinds.get(name) != "number" and (is_numeric(column) or is_text(column)):
            measure = about.variable_measure.get(name)
            is_covered = set(column.unique().drop_null().to_pylist()) <= labels.keys()
            if is_covered or measure in ("nominal", "ordinal"):
                column = _labelled(column, labels, ordered=measure == "ordinal")
            else:
                unlabelled.append(name)
        columns.append(column)
    if unlabelled:
        task.notes.append(msg("Only some values have labels in {names}, so the codes were kept.", names=unlabelled))
    return Columns(list(frame.columns), columns, typed=True)


class _Watched:
    """Gives progress and Cancel a way into one long call. ReadStat drops exceptions, so Cancel ends the file."""

    def __init__(self, task: Task, file: Any) -> None:
        self._task, self._file, self._size, self._unreported = task, file, task.path.stat().st_size, 0
        self.seek, self.tell = file.seek, file.tell

    def read(self, size: int = -1) -> bytes:
        self._unreported += size
        if self._unreported > 1 << 16:
            try:
                self._task.advance(self.tell() / self._size)
            except Cancelled:
                return b""
            self._unreported = 0
        return bytes(self._file.read(size))


def _declared_values(task: Task, series: pd.Series, about: Any) -> pa.ChunkedArray:
    """Without the values that the file, or the user, declares missing."""
    name, options = str(series.name), task.options
    if name not in options.column_missing:
        for span in about.missing_ranges.get(name, []):
            if (absent := series.between(span["lo"], span["hi"])).any():
                task.markers.setdefault(name, []).extend(map(as_text, sorted(series[absent].unique().tolist())))
                series = series.mask(absent)
    column = pa.table({name: series})[name]
    if pa.types.is_large_string(column.type) or pa.types.is_time(column.type) or is_text(column):
        column = trimmed(column.cast(pa.string()))
    column, found = without(column, options.column_missing.get(name, options.missing) or [])
    task.markers.setdefault(name, []).extend(found)
    return column


def _labelled(codes: pa.ChunkedArray, labels: Mapping[Any, str], ordered: bool) -> pa.ChunkedArray:
    present = codes.unique().drop_null().sort()
    names = pa.array([labels.get(code) or as_text(code) for code in present.to_pylist()], pa.string())
    return categories(pa.chunked_array([names]).take(pc.index_in(codes, present)), names.unique(), ordered)
