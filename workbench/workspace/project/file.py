"""Writing and reading a project."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from workbench.core.errors import InputError, require_memory
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.core.result import Result
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.methods.catalogue import METHODS
from workbench.workspace.edits import columns, drawing, generate, results, rows, values
from workbench.workspace.edits.edit import Edit
from workbench.workspace.project.about import ABOUT, FORMAT, VERSION, facts_in
from workbench.workspace.project.archive import Packer, Unpacker
from workbench.workspace.project.held import FILES, Incoming, Outgoing
from workbench.workspace.project.missing import Excused, named, require_files
from workbench.workspace.project.tables import as_records, from_records
from workbench.workspace.refitting import Refit
from workbench.workspace.runs import Run
from workbench.workspace.saving import replacing
from workbench.workspace.session import Project, State, described

EDITS: dict[str, type[Edit]] = {
    "rename": columns.Rename,
    "delete-column": columns.DeleteColumn,
    "retype": columns.Retype,
    "bin": columns.Bin,
    "scale": columns.Scale,
    "compute": columns.Compute,
    "set-cells": values.SetCells,
    "recode": values.Recode,
    "sort": rows.Sort,
    "delete-rows": rows.DeleteRows,
    "filter": rows.Filter,
    "add-columns": results.AddColumns,
    "draw": drawing.Draw,
    "generate": generate.Generate,
}
_EDIT_NAMES = {kind: name for name, kind in EDITS.items()}
_RUN_FACTS = "name", "view", "kept_at", "seconds", "stopped_at", "fingerprint"
_RESULT_FACTS = "method", "settings", "sentence", "values", "messages", "offers", "additions"


class FromLaterRelease(Exception):
    pass


def write_project(project: Project, path: Path, store: Path | None = None, excused: Excused = lambda _: False) -> None:
    """With a `store`, pictures and sounds go to that folder, once, rather than into each version of the project.
    Without one, a file that is nowhere to be found raises `MissingFiles`, unless it is `excused`."""
    state, every_run, files = project.state, project.every_run, Outgoing()
    assert state.table is not None
    if not store:
        require_files(project.tables, excused)
    numbers = {table: number for number, table in enumerate(project.tables)}

    def data(one: Any) -> dict[str, Any]:
        edits = [{"edit": _EDIT_NAMES[type(edit)], "settings": edit.model_dump()} for edit in one.edits]
        return {"original": numbers[one.original], "edits": edits, "table": numbers[one.table]}

    def run_record(run: Run) -> dict[str, Any]:
        result = {name: getattr(run.result, name) for name in _RESULT_FACTS} | {"tables": run.result.tables}
        return {name: getattr(run, name) for name in _RUN_FACTS} | data(run) | {"result": result}

    content = data(state) | {
        "sample": state.sample,
        "method": state.method,
        "settings": state.settings,
        "tables": list(as_records(numbers, files.entry_for)),
        "runs": list(map(run_record, every_run)),
        "n_kept": len(project.runs),
        "shown": every_run.index(project.shown) if project.shown else None,
    }
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        facts = {"format": FORMAT, "version": VERSION if files.entries else 1, "title": str(state.table.title)}
        archive.writestr(ABOUT, json.dumps(facts))
        archive.writestr("project.json", json.dumps(Packer(archive).pack(content), allow_nan=False))
        if store:
            files.link_into(store)
        else:  # a file may be locked, or go while the others are written
            require_files(project.tables, excused, files.write_into(archive))
    if not store:
        files.held_by(path)


def read_project(path: Path, store: Path | None = None) -> Project:
    try:
        with ZipFile(path) as archive:
            if facts_in(archive)["version"] > VERSION:
                raise FromLaterRelease
            n_bytes = sum(entry.file_size for entry in archive.filelist if not entry.filename.startswith(FILES))
            require_memory(2 * n_bytes, msg("Close other programs."))
            files = Incoming(path)
            project = _project(json.loads(archive.read("project.json"), object_hook=Unpacker(archive)), files.path_for)
            _note_lost(project.tables, files.link_from(store) if store else files.read_from(archive))
            return project
    except FromLaterRelease:
        problem = msg("“{name}” was saved by a newer StatLearn Workbench. Update the program.", name=path.name)
    except FileNotFoundError:
        problem = msg("There is no file “{path}”. Check its name and folder.", path=path)
    except PermissionError as error:
        problem = msg("“{name}” cannot be read: {reason}.", name=path.name, reason=error.strerror)
    except (InputError, MemoryError):
        raise
    except Exception:  # a wrong byte can surface as nearly anything
        problem = msg("“{name}” is damaged, or is not a project. It is unchanged; try another copy.", name=path.name)
    raise InputError(problem)


def _note_lost(tables: list[Table], paths: list[str]) -> None:
    """In place of any earlier such note, whose files may have been found since."""
    names = list(named(tables, paths).values()) if paths else []
    note = msg("These files could not be read when the project was saved: {names}.", names=names)
    for table in tables:
        table.notes = [note] * bool(names) + [one for one in table.notes if one.template != note.template]


def _project(content: dict[str, Any], path_for: Callable[[str], str]) -> Project:
    tables, sample = from_records(content["tables"], path_for), content["sample"]
    _require_known([sample] if sample else [], SAMPLES)
    for method, settings in content["settings"].items():
        _require_settings(method, settings)
    runs = [_run(record, tables.__getitem__) for record in content["runs"]]
    state = State(
        table=tables[content["table"]],
        original=tables[content["original"]],
        sample=sample,
        edits=_edits(content["edits"]),
        method=content["method"],
        settings=content["settings"],
    )
    return Project(
        state, tuple(runs[: content["n_kept"]]), None if content["shown"] is None else runs[content["shown"]]
    )


def _run(record: dict[str, Any], table_at: Callable[[int], Table]) -> Run:
    facts, table, fingerprint = record["result"], table_at(record["table"]), record["fingerprint"]
    _require_settings(facts["method"], facts["settings"])
    if "duplicates" in described(facts["method"]):
        facts["settings"].setdefault("duplicates", "keep")  # as 0.2.0 did, so that the refit has the same rows
    request = Request(facts["method"], facts["settings"])
    result = Result(
        **{name: facts[name] for name in _RESULT_FACTS},
        make_tables=facts["tables"].copy,
        predictor=None if fingerprint is None else Refit(request, table, record["stopped_at"], fingerprint),
    )
    data = {"table": table, "original": table_at(record["original"]), "edits": _edits(record["edits"])}
    return Run(**{name: record[name] for name in _RUN_FACTS}, **data, result=result)  # type: ignore[arg-type]


def _edits(records: Sequence[dict[str, Any]]) -> tuple[Edit, ...]:
    _require_known((record["edit"] for record in records), EDITS)
    return tuple(EDITS[record["edit"]].model_validate(record["settings"]) for record in records)


def _require_settings(method: str, settings: Iterable[str]) -> None:
    _require_known([method], METHODS)
    _require_known(settings, described(method))


def _require_known(names: Iterable[str], known: Mapping[str, Any]) -> None:
    """A release may add methods, settings and edits without changing the format."""
    if not known.keys() >= set(names):
        raise FromLaterRelease
