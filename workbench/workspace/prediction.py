"""Predicting for a new file, which is read and changed as the run's own data was."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core.messages import Text, msg
from workbench.core.settings import as_list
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
    new = open_table(path, _conventions(run.original, preview_table(path, options)) | dict(options), report)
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


def _conventions(known: Table, preview: Table) -> dict[str, Any]:
    """Import options from the file that the model learned from, where a few new rows could not show them."""
    given, used = (known.reading.given, known.reading.used) if known.reading else ({}, {})
    markers = {
        column.name: [marker for marker in MARKERS if marker not in column.labels]
        for column in known
        if column.is_category and set(MARKERS) & set(column.labels)
    }
    by_column = {"kinds": given.get("kinds", {}), "column_missing": markers | given.get("column_missing", {})}
    options = {key: {name: one[name] for name in one if name in preview.columns} for key, one in by_column.items()}
    is_in_doubt = preview.reading and preview.reading.questions
    settled = {name: used[name] for name in ("decimal", "date_order") if is_in_doubt and name in used}
    return options | settled | {"missing": given.get("missing")}
