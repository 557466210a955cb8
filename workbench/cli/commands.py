"""Running a method, and predicting with a saved one."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.cli.printing import as_text
from workbench.cli.words import settings_in
from workbench.core.errors import InputError
from workbench.core.messages import msg, sentences, tr
from workbench.core.request import Request
from workbench.data.file_names import notes_on_listed_files
from workbench.data.files import open_table
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.methods.analysis import start
from workbench.methods.catalogue import METHODS
from workbench.workspace.project.about import SUFFIX, is_project
from workbench.workspace.project.missing import Excused, MissingFiles, require_files
from workbench.workspace.project.unpacked import is_unpacked
from workbench.workspace.saving import require_parent
from workbench.workspace.session import State

OUTPUTS = {"save": [SUFFIX], "report": [".html", ".htm", ".pdf"], "script": [".py"]}


def run(method: str, words: list[str], reading: dict[str, Any], options: Namespace) -> None:
    has_file = bool(words) and ("=" not in words[0] or Path(words[0]).exists())
    request = Request(method, settings_in(method, words[has_file:]))
    outputs = {name: path for name in OUTPUTS if (path := getattr(options, name))}
    for name, path in outputs.items():
        _check_output(path, OUTPUTS[name])
    state = _opened(words[0] if has_file else None, reading)
    assert state.table is not None
    with _with_remedies(state.table):
        _run(request, state, outputs, options)


def _run(request: Request, state: State, outputs: dict[str, Path], options: Namespace) -> None:
    assert state.table is not None
    method, excused = request.method, (lambda _: True) if options.without_missing_files else is_unpacked
    if options.save:  # before the fit, which may be long
        require_files([state.table], excused)
    if options.export:
        _export(request, state.table, options.export)
    job = Job(request, state.table, lambda _: None)
    if outputs:  # pictures need the steps
        job.run()
        if job.error:
            raise job.error
    result = job.result or start(request, state.table).drain()
    result = replace(result, messages=state.table.notes + result.messages)
    try:
        if outputs:
            title = METHODS[method].title
            name = str(title) if options.language or not options.save else title.template  # programs look it up
            _write(job, name, state._replace(method=method, settings={method: request.settings}), excused, **outputs)
    finally:  # last, since a reader that has seen enough ends the program
        print(result.to_json() if options.json else as_text(result))


def predict(project: str, new: Path, reading: dict[str, Any], options: Namespace) -> None:
    from workbench.workspace.export import export_table
    from workbench.workspace.prediction import predict_file
    from workbench.workspace.project.outside import models_in

    _check_output(options.output, [".csv", ".xlsx", ".parquet"])
    *others, model = models_in(project, options.run)
    table = predict_file(model, new, reading)
    export_table(table, options.output)
    choice = msg(
        "“{name}” is the latest model. --run can name another: {names}.",
        name=model.name,
        names=[one.name for one in others],
    )
    for note in [choice, *table.notes] if others else table.notes:
        print(tr("Note: {note}", note=note), file=sys.stderr)


@contextmanager
def _with_remedies(table: Table) -> Iterator[None]:
    """Those that are options of this command."""
    try:
        yield
    except MissingFiles as error:
        remedy = msg("Put the files back, run it on their new place, or pass --without-missing-files to save the rest.")
        raise InputError(msg("{first} {second}", first=error.message, second=remedy)) from None
    except InputError as error:
        if error.setting in ("features", "media") and (hints := notes_on_listed_files(table)):
            raise InputError(msg("{first} {second}", first=error.message, second=sentences(*hints))) from None
        raise


def _opened(path: str | None, reading: dict[str, Any]) -> State:
    if path and is_project(path):
        from workbench.workspace.project.outside import state_in

        return state_in(path, reading)
    table = open_table(path, reading) if path else Table.of(None)
    return State(table, original=table)


def _check_output(path: Path, suffixes: list[str]) -> None:
    """Before the fit, which may be long."""
    if path.suffix.lower() not in suffixes:
        raise InputError(msg("End the name “{name}” in one of: {endings}.", name=path.name, endings=suffixes))
    require_parent(path)


def _export(request: Request, table: Table, folder: Path) -> None:
    from workbench.workspace.augmented import export_augmented

    if request.method != "augment":
        raise InputError(msg("--export goes with the method augment."))
    export_augmented(table, request.settings, folder)


def _write(
    job: Job,
    name: str,
    state: State,
    excused: Excused,
    save: Path | None = None,
    report: Path | None = None,
    script: Path | None = None,
) -> None:
    from workbench.ui.exports.report import write_report
    from workbench.workspace.project.outside import add_run
    from workbench.workspace.runs import kept
    from workbench.workspace.script import write_script

    assert job.result
    if save or report:
        run = kept(job, name, state)
    if save:
        add_run(run, state, save, excused)
    if script:
        write_script(job.table, state.edits, job.result, script)
    if report:
        write_report([run], report)
