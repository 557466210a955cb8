"""Predicting for a new file, which is read and changed as the run's own data was."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from workbench.core.controls import Role
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.settings import as_list
from workbench.data.column import Column
from workbench.data.files import open_table, preview_table
from workbench.data.readers.missing import MARKERS
from workbench.data.readers.names import distinct_names
from workbench.data.source import TEXTS
from workbench.data.table import Table
from workbench.workspace.edits.edit import rebuilt
from workbench.workspace.runs import Run


def inputs(run: Run) -> list[str]:
    """The columns that it predicts from, if the user can make up a row of them."""
    settings = run.result.settings
    return [] if files_of(run) else [*(settings.get("features") or []), *as_list(settings.get("text") or [])]


def files_of(run: Run) -> Column | None:
    """The pictures or sounds that it learned from."""
    return next((run.table.columns[name] for name in run.result.settings.get("media") or ()), None)


def learned_from_texts(run: Run) -> bool:
    """From a folder of them."""
    return run.original.reading is not None and run.original.reading.used.get("files") == "text"


def predict_file(
    run: Run, path: Path, options: Mapping[str, Any] = {}, report: Callable[[float], None] = lambda _: None
) -> Table:
    """The file's own columns, then the predictions. `path` may be a folder, or one of a folder's files."""
    new = _read_like(run, path, options, report)
    changed, repeated, replay = new, [], _Replay(run)
    matches = _matches(run, new)
    if matches:
        kinds = {matches.get(name, name): kind for name, kind in new.frame.attrs.get("kinds", {}).items()}
        changed = rebuilt(new, new.frame.rename(columns=matches), list(matches), kinds)
    for number, edit in enumerate(run.edits):
        if (after := edit.repeated(changed, partial(replay.before, number))) is not None:
            changed = after
            repeated.append(edit.describe())
    predictions = run.result.predict(changed.frame)
    notes: list[Text] = [*predictions.attrs.get("notes", []), *new.notes]
    if pairs := [msg("“{one}” for “{other}”", one=one, other=other) for one, other in matches.items()]:
        notes.append(msg("These columns were taken for the model's: {pairs}.", pairs=pairs))
    if repeated:
        notes.append(msg("These changes were repeated on the new rows: {edits}.", edits=repeated))
    names, _ = distinct_names([*predictions.columns, *new.columns])
    own_names = dict(zip(new.columns, names[predictions.shape[1] :], strict=True))
    frame = pd.concat([new.frame.rename(columns=own_names), predictions], axis=1)
    frame.attrs = {"kinds": {own_names[name]: kind for name, kind in new.frame.attrs.get("kinds", {}).items()}}
    return Table(frame, new.title, [msg("{note}", note=one) for one in notes], new.reading).as_declared()


class _Replay:
    """The run's table before each of its edits, which are asked for in order."""

    def __init__(self, run: Run) -> None:
        self._table, self._edits, self._n_done = run.original, run.edits, 0

    def before(self, number: int) -> Table:
        for edit in self._edits[self._n_done : number]:
            self._table, self._n_done = edit.apply(self._table), self._n_done + 1
        return self._table


def _matches(run: Run, new: Table) -> dict[str, str]:
    """For each new name that differs from just one of the run's, and only in case or spaces, that one."""
    known = {**run.original.columns, **run.table.columns}
    news, olds = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for names, others, found in (new.columns, known, news), (known, new.columns, olds):
        for name in names.keys() - others.keys():
            found["".join(normalize("NFKC", name).casefold().split())].append(name)
    matches = {names[0]: olds[key][0] for key, names in news.items() if len(names) == len(olds[key]) == 1}
    files, media = files_of(run), new.suiting(Role.MEDIA)
    if files and len(media) == 1 and files.name not in new.columns and media[0].name not in known:
        matches[media[0].name] = files.name
    return dict(sorted(matches.items()))


def _read_like(run: Run, path: Path, options: Mapping[str, Any], report: Callable[[float], None]) -> Table:
    """With import options from the file that the model learned from, where a few new rows could not show them."""
    used = run.original.reading.used if run.original.reading else {}
    files = files_of(run)
    as_files = {"files": files.kind.value if files else used.get("files"), **options}
    if path.is_dir() or _is_one_text(run, path, options):
        return open_table(path, as_files, report)
    options = as_files if files else options
    preview = None
    with suppress(InputError):  # as when a lone row is taken for a header
        preview = preview_table(path, options)
    if preview is None or not _has_known_names(run, preview):
        if "header_row" in used:
            options = {"header_row": min(used["header_row"], 1), **options}
        preview = preview_table(path, options)
    new = open_table(path, _conventions(run, preview) | dict(options), report, used)
    assert new.reading
    known, target = list(run.original.columns), run.result.settings.get("target")
    if new.reading.used.get("header_row") == 0 and list(new.columns) not in _layouts(known, target):
        message = msg(
            "“{name}” has no header, so it needs the same {count} columns as the model's file, in the same order.",
            name=path.name,
            count=len(known),
        )
        raise InputError(message)
    return new


def _is_one_text(run: Run, path: Path, options: Mapping[str, Any]) -> bool:
    """A text file is a table only if its header names the column of texts."""
    if not learned_from_texts(run) or path.suffix.lower() not in ("", *TEXTS):
        return False
    if "files" in options:
        return bool(options["files"] == "text")
    with suppress(InputError):
        preview = preview_table(path, options)
        return {*preview.columns, *_matches(run, preview).values()}.isdisjoint(["text", *inputs(run)])
    return True


def _layouts(known: list[str], target: str | None) -> list[list[str]]:
    """Without names, only a target at the end can be left out; any other gap would shift the columns after it."""
    return [known, known[:-1]] if known[-1] == target else [known]


def _has_known_names(run: Run, new: Table) -> bool:
    return not new.columns.keys().isdisjoint([*run.original.columns, *run.table.columns]) or bool(_matches(run, new))


def _conventions(run: Run, preview: Table) -> dict[str, Any]:
    known, matches = run.original, _matches(run, preview)
    old_names = {name: matches.get(name, name) for name in preview.columns}
    given = known.reading.given if known.reading else {}
    markers = {
        column.name: [marker for marker in MARKERS if marker not in column.labels]
        for column in known
        if column.is_category and set(MARKERS) & set(column.labels)
    }
    # Among words, "1.10" was a label. Alone, it would be read as 1.1.
    texts = {
        old: "text"
        for name, old in old_names.items()
        if old in known.columns and _is_text(known.columns[old]) and not _is_text(preview.columns[name])
    }
    by_column = {"kinds": texts | given.get("kinds", {}), "column_missing": markers | given.get("column_missing", {})}
    options = {key: {name: one[old] for name, old in old_names.items() if old in one} for key, one in by_column.items()}
    return options | {"missing": given.get("missing")}


def _is_text(column: Column) -> bool:
    return bool(getattr(column.series.dtype, "categories", column.series).dtype.kind == "O")
