"""Predicting for a new file, which is read and changed as the run's own data was."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.settings import as_list
from workbench.data.column import Column
from workbench.data.files import open_table, preview_table
from workbench.data.readers.missing import MARKERS
from workbench.data.readers.names import distinct_names
from workbench.data.table import Table
from workbench.workspace.runs import Run


def inputs(run: Run) -> list[str]:
    """The columns that it predicts from, if one row of them is enough."""
    settings = run.result.settings
    return [*(settings.get("features") or settings.get("columns") or []), *as_list(settings.get("text") or [])]


def predict_file(
    run: Run, path: Path, options: Mapping[str, Any] = {}, report: Callable[[float], None] = lambda _: None
) -> Table:
    """The file's own columns, then the predictions."""
    new = _read_like(run, path, options, report)
    changed, repeated = new, []
    for number, edit in enumerate(run.edits):
        before = partial(reduce, lambda table, one: one.apply(table), run.edits[:number], run.original)
        if (after := edit.repeated(changed, before)) is not None:
            changed = after
            repeated.append(edit.describe())
    predictions = run.result.predict(changed.frame)
    notes: list[Text] = [*predictions.attrs.get("notes", []), *new.notes]
    if repeated:
        notes.append(msg("These changes were repeated on the new rows: {edits}.", edits=repeated))
    names, _ = distinct_names([*predictions.columns, *new.columns])
    own = new.frame.set_axis(names[predictions.shape[1] :], axis=1)
    return Table(
        pd.concat([own, predictions], axis=1), new.title, [msg("{note}", note=one) for one in notes], new.reading
    )


def _read_like(run: Run, path: Path, options: Mapping[str, Any], report: Callable[[float], None]) -> Table:
    """With import options from the file that the model learned from, where a few new rows could not show them."""
    used = run.original.reading.used if run.original.reading else {}
    if "header_row" in used and not _has_known_names(run, path, options):
        options = {"header_row": min(used["header_row"], 1), **options}
    options = _conventions(run.original, preview_table(path, options)) | dict(options)
    new = open_table(path, options, report)
    assert new.reading
    known, target = list(run.original.columns), run.result.settings.get("target")
    if new.reading.used.get("header_row") == 0 and list(new.columns) not in _layouts(known, target):
        message = msg(
            "“{name}” has no header, so it needs the same {count} columns as the model's file, in the same order.",
            name=path.name,
            count=len(known),
        )
        raise InputError(message)
    # A file with another delimiter comes from elsewhere, so its decimal mark may differ too.
    is_alike = new.reading.used.get("delimiter") == used.get("delimiter")
    for name in ("decimal", "date_order") if is_alike else ("date_order",):
        if _n_doubts(new) and name in used and name not in options:
            settled = open_table(path, options | {name: used[name]})
            if _n_doubts(settled) < _n_doubts(new):
                new, options = settled, options | {name: used[name]}
    return new


def _layouts(known: list[str], target: str | None) -> list[list[str]]:
    """Without names, only a target at the end can be left out; any other gap would shift the columns after it."""
    return [known, known[:-1]] if known[-1] == target else [known]


def _has_known_names(run: Run, path: Path, options: Mapping[str, Any]) -> bool:
    with suppress(InputError):  # as when a lone row is taken for a header
        return not preview_table(path, options).columns.keys().isdisjoint([*run.original.columns, *run.table.columns])
    return False


def _n_doubts(table: Table) -> int:
    return len(table.reading.questions) if table.reading else 0


def _conventions(known: Table, preview: Table) -> dict[str, Any]:
    given = known.reading.given if known.reading else {}
    markers = {
        column.name: [marker for marker in MARKERS if marker not in column.labels]
        for column in known
        if column.is_category and set(MARKERS) & set(column.labels)
    }
    # Among words, "1.10" was a label. Alone, it would be read as 1.1.
    texts = {one.name: "text" for one in preview if not _is_text(one) and _is_text(known.columns.get(one.name, one))}
    by_column = {"kinds": texts | given.get("kinds", {}), "column_missing": markers | given.get("column_missing", {})}
    options = {key: {name: one[name] for name in one if name in preview.columns} for key, one in by_column.items()}
    return options | {"missing": given.get("missing")}


def _is_text(column: Column) -> bool:
    return bool(getattr(column.series.dtype, "categories", column.series).dtype.kind == "O")
