"""Projects for the command line and for scripts, which have no window to hold them."""

import filecmp
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pandas as pd
import platformdirs
from filelock import FileLock

from workbench.core.controls import Role
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.data.table import Table
from workbench.workspace.project.file import read_project, write_project
from workbench.workspace.project.missing import Excused
from workbench.workspace.project.unpacked import is_unpacked
from workbench.workspace.runs import Run, renamed
from workbench.workspace.session import Project, State


def state_in(path: str | Path, options: Mapping[str, Any]) -> State:
    if options:
        raise InputError(msg("A project's data is already read, so these do not apply: {names}.", names=list(options)))
    return read_project(Path(path).expanduser()).state


def runs_in(path: str | Path) -> dict[str, Run]:
    """By name, oldest first; last, the result that was on screen, if it was not kept."""
    return {run.name: run for run in read_project(Path(path).expanduser()).every_run}


def models_in(path: str | Path, name: str | None) -> list[Run]:
    """The runs that predict, or the one with this name."""
    runs = runs_in(path)
    if name is not None and name not in runs:
        raise InputError(msg("There is no run “{name}”. {remedy}", name=name, remedy=suggestion(name, runs)))
    if not (models := [run for run in runs.values() if run.result.predictor] if name is None else [runs[name]]):
        raise InputError(msg("This project has no run that predicts. Fit a model, keep it, and save the project."))
    return models


def add_run(run: Run, state: State, path: Path, excused: Excused = is_unpacked) -> None:
    """To the project at `path`, whose own data and runs all stay; or else to a new one, with this state.
    By default, only the files that a project already lacked may be missing."""
    locks = platformdirs.user_cache_path("statlearn-workbench", appauthor=False)
    with ExitStack() as stack:
        with suppress(OSError):  # a home folder that cannot be written is no reason not to save
            stack.enter_context(FileLock(locks / "saving.lock"))  # commands that run at once take turns
        _add_run(run, state, path, excused)


def _add_run(run: Run, state: State, path: Path, excused: Excused) -> None:
    project = read_project(path) if path.exists() else Project(state)
    if project.state.table is not None and not project.state.table.columns:  # it has only had samplers
        project = project._replace(state=state._replace(settings={**project.state.settings, **state.settings}))
    runs = project.every_run
    same = {table: table for table in (run.table, run.original)}
    for table in project.tables:
        same |= {own: table for own in same if _is_same(own, table)}
    run = renamed(run, run.name, runs, table=same[run.table], original=same[run.original])
    shown = run if run.table is project.state.table else None
    write_project(project._replace(runs=(*runs, run), shown=shown), path, excused=excused)


def _is_same(one: Table, other: Table) -> bool:
    """The pictures and sounds of a project are copies, so they are compared by their contents."""
    if (one.title, one.frame.attrs.get("kinds", {})) != (other.title, other.frame.attrs.get("kinds", {})):
        return False
    media = [column.name for column in one.suiting(Role.MEDIA) if column.name in other.columns]
    return one.frame.drop(columns=media).equals(other.frame.drop(columns=media)) and all(
        all(map(_is_same_file, one.frame[name], other.frame[name])) for name in media
    )


def _is_same_file(one: str, other: str) -> bool:
    with suppress(OSError):
        return pd.isna(one) == pd.isna(other) and (pd.isna(one) or filecmp.cmp(one, other, shallow=False))
    return False
