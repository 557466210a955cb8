"""The open table, the chosen method and its settings, with one history of changes to them all."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from workbench.core.controls import ColumnChoice, Group, LevelChoice, ModelChoice, Section
from workbench.core.messages import Message, Text
from workbench.core.request import Request
from workbench.core.typed import to_text
from workbench.data.source import Pasted
from workbench.methods.catalogue import METHODS

if TYPE_CHECKING:
    from workbench.core.settings import Setting
    from workbench.data.table import Table
    from workbench.workspace.edits.edit import Edit
    from workbench.workspace.runs import Run

Given = Mapping[str, Any]
_UNSET = object()
UNDO_CELLS = 500_000_000
"""The oldest steps are forgotten once the tables that undo keeps alive have this many cells of their own."""


class State(NamedTuple):
    table: Table | None = None
    sample: str | None = None
    edits: tuple[Edit, ...] = ()
    method: str | None = None
    settings: Mapping[str, Given] = {}
    """By method."""
    columns: Mapping[tuple[str, Message], Any] = {}
    """The latest choice for each role that a column can have."""
    dataset: object = None
    """The same through all the edits of one table."""
    original: Table | None = None
    """As it was opened."""


class Project(NamedTuple):
    """What a project file holds."""

    state: State
    runs: tuple[Run, ...] = ()
    shown: Run | None = None
    """The result on screen, kept or not."""

    @property
    def every_run(self) -> tuple[Run, ...]:
        return tuple(dict.fromkeys(filter(None, [*self.runs, self.shown])))

    @property
    def tables(self) -> list[Table]:
        holders: list[State | Run] = [self.state, *self.every_run]
        tables = [*(one.original for one in holders), *(one.table for one in holders)]
        return list(dict.fromkeys(table for table in tables if table is not None))


class Session:
    def __init__(self) -> None:
        self.state = State()
        self.runs: tuple[Run, ...] = ()
        """Undo leaves them alone."""
        self.path: Path | None = None
        self.saved: Project | None = None
        """What the file at `path` holds."""
        self.stamp: object = None
        """The version of that file."""
        self._origins = WeakKeyDictionary["Table", State]()
        self._undo: list[State] = []
        self._redo: list[State] = []

    @property
    def table(self) -> Table | None:
        return self.state.table

    @property
    def method(self) -> str | None:
        return self.state.method

    @property
    def has_data(self) -> bool:
        return self.table is not None and bool(self.table.columns)

    @property
    def needs_data(self) -> bool:
        return self.method is None or METHODS[self.method].needs_data

    @property
    def given(self) -> Given:
        return self.state.settings.get(self.method or "", {})

    @property
    def described(self) -> dict[str, Setting]:
        return described(self.method) if self.method else {}

    @property
    def request(self) -> Request:
        """Settings that the form has hidden are remembered, but not used."""
        settings = self.described
        values = {name: setting.default for name, setting in settings.items()} | dict(self.given)
        used = {name: value for name, value in self.given.items() if settings[name].applies(values)}
        return Request(self.method or "", used)

    @property
    def is_drawing(self) -> bool:
        from workbench.workspace.edits.drawing import Draw, is_drawable

        is_drawn = not self.table or any(isinstance(edit, Draw) for edit in self.state.edits)
        return is_drawn and self.table is not None and is_drawable(self.table)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def open(self, table: Table, sample: str | None = None) -> None:
        """Undo leads back to earlier tables that hold the user's own work, and out of a paste made by accident."""
        history = [*self._undo, self.state]
        is_pasted = table.reading is not None and isinstance(table.reading.source, Pasted) and self.table is not None
        while history and not (is_pasted or history[-1].edits):
            history.pop()
        self.state, self._undo, self._redo = State(table, sample, dataset=object(), original=table), history, []
        self.runs, self.path, self.saved = (), None, None
        self._forget_oldest()

    def restore(self, project: Project, path: Path | None) -> None:
        """One step of undo leads back to the table as it was first opened."""
        self.state, self.runs = project.state._replace(dataset=object()), project.runs
        self.path, self.saved = path, project if path else None
        unedited = self.state._replace(table=self.state.original, edits=(), settings={})
        self._undo, self._redo = [unedited] if self.state.edits else [], []
        if self.table is not None and self.state.edits:
            self._origins[self.table] = State(edits=self.state.edits, original=self.state.original)

    def state_of(self, table: Table) -> State:
        """How a table came about, even if undo has forgotten it: a result may still be showing it."""
        return self._origins.get(table, State(original=table))._replace(table=table)

    def edit_table(self, edit: Edit, edited: Table, continues: bool = False) -> None:
        """Settings follow a column that is renamed, and let go of one that is deleted."""
        state, renames = self.state, edit.renames
        settings = {method: _renamed(given, described(method), renames) for method, given in state.settings.items()}
        edits = (*state.edits, edit)
        self._origins[edited] = State(edits=edits, original=state.original)
        self._move_to(
            state._replace(table=edited, edits=edits, settings=settings, columns={} if renames else state.columns),
            continues,
        )
        if not continues:
            self._forget_oldest()

    def choose(self, method: str, settings: Given | None = None) -> None:
        """The columns chosen so far follow the user from one method to the next, as do a test's direction and level,
        a sampler's density, and a model to be evaluated. An ensemble keeps its own members."""
        roles = {
            _role(one): self.given.get(name, _UNSET)
            for name, one in self.described.items()
            if one.control.section is Section.COLUMNS or name in ("alternative", "confidence", "target", "density")
        }
        self.state = self.state._replace(columns={**self.state.columns, **roles})
        given = self._carried_to(method) if settings is None else settings
        self.state = self.state._replace(method=method, settings={**self.state.settings, method: given})

    def change(self, edits: Given, continues: bool = False) -> None:
        """An edit that `continues` the last, as in a drag, is undone together with it."""
        stale = [
            name
            for name, one in self.described.items()
            if isinstance(one.control, LevelChoice) and one.control.of in edits
        ]
        kept = without_followers(self.given, edits, self.described)
        self._replace({name: value for name, value in kept.items() if name not in stale} | dict(edits), continues)

    def reset(self) -> None:
        self._replace(
            {
                name: value
                for name, value in self.given.items()
                if self.described[name].control.section is Section.COLUMNS
            },
            False,
        )

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _replace(self, given: Given, continues: bool) -> None:
        if self.method:
            self._move_to(self.state._replace(settings={**self.state.settings, self.method: given}), continues)

    def _move_to(self, state: State, continues: bool) -> None:
        if not continues:
            self._undo.append(self.state)
        self.state, self._redo = state, []

    def _travel(self, source: list[State], destination: list[State]) -> None:
        if source:
            destination.append(self.state)
            state = source.pop()
            keeps_method = state.dataset is self.state.dataset and (state.table is not self.table or not state.method)
            self.state = state._replace(method=self.method) if keeps_method else state

    def _forget_oldest(self) -> None:
        seen, cells = set[int](), 0
        for age, state in enumerate(reversed(self._undo)):
            own = {id(column) for column in state.table.columns.values()} - seen if state.table is not None else set()
            seen, cells = seen | own, cells + len(own) * len(state.table or ())
            if cells > UNDO_CELLS and age:
                del self._undo[:-age]
                return

    def _carried_to(self, method: str) -> Given:
        after, columns = described(method), self.state.columns
        settings = dict(self.state.settings.get(method, {}))
        settings |= {name: columns[_role(one)] for name, one in after.items() if _role(one) in columns}
        if METHODS[method].is_model and self.is_drawing and self.given.get("validation") == "none":
            settings.setdefault("validation", "none")
        slot = next((name for name, one in after.items() if isinstance(one.control, ModelChoice)), None)
        if slot and self.method and METHODS[self.method].is_model and not METHODS[method].is_model:
            settings |= {
                name: self.given.get(name, _UNSET)
                for name, one in after.items()
                if one.control.section is Section.PREPARATION
            }
            groups = [name for name, one in self.described.items() if isinstance(one.control, Group)]
            for name in set(groups) - set(after):  # whose parts are settings of their own there
                settings |= self.given.get(name) or {}
            if not after[slot].many:  # a comparison keeps its own models
                settings = without_followers(settings, {slot: {"method": self.method}}, after)
                settings[slot] = {"method": self.method} | {
                    name: value for name, value in self.given.items() if name not in (*after, *groups) or name == slot
                }
        return {name: value for name, value in settings.items() if value is not _UNSET}


def no_table(title: Text = "") -> Table:
    import pandas as pd

    from workbench.data.table import Table

    return Table(pd.DataFrame(), title)


@cache
def described(method: str) -> dict[str, Setting]:
    return METHODS[method].load().Settings.described()


def without_followers(given: Given, edits: Given, settings: Mapping[str, Setting]) -> dict[str, Any]:
    """Less the settings that these edits make meaningless, such as the values to try for another model."""
    changed = {name for name, new in edits.items() if to_text(new) != to_text(given.get(name, settings[name].default))}
    return {name: value for name, value in given.items() if changed.isdisjoint(settings[name].control.follows)}


def _role(setting: Setting) -> tuple[str, Message]:
    """Methods share a column setting if they name it and explain it alike."""
    return setting.name, setting.control.help


def _renamed(given: Given, settings: Mapping[str, Setting], renames: Mapping[str, str | None]) -> Given:
    found = dict(given)
    for name, value in given.items():
        if renames and isinstance(settings[name].control, ColumnChoice) and value is not None:
            names = [new for old in (value if isinstance(value, list) else [value]) if (new := renames.get(old, old))]
            found[name] = (names if isinstance(value, list) else names[0]) if names else _UNSET
    return {name: value for name, value in found.items() if value is not _UNSET}
