"""The open table, the chosen method, and the settings that the user has given, with undo."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from workbench.core.controls import LevelChoice, ModelChoice, Section
from workbench.core.messages import Message
from workbench.core.request import Request
from workbench.methods.catalogue import METHODS

if TYPE_CHECKING:
    from workbench.core.settings import Setting
    from workbench.data.table import Table

Given = Mapping[str, Any]
_UNSET = object()


class Session:
    def __init__(self) -> None:
        self.table: Table | None = None
        self.method: str | None = None
        self._given: dict[str, Given] = {}
        self._columns: dict[tuple[str, Message], Any] = {}
        self._undo: list[Request] = []
        self._redo: list[Request] = []

    @property
    def given(self) -> Given:
        return self._given.get(self.method or "", {})

    @property
    def described(self) -> dict[str, Setting]:
        return described(self.method) if self.method else {}

    @property
    def request(self) -> Request:
        """Settings that the form has hidden are remembered, but not used."""
        values = {name: setting.default for name, setting in self.described.items()} | dict(self.given)
        used = {name: value for name, value in self.given.items() if self.described[name].applies(values)}
        return Request(self.method or "", used)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def open(self, table: Table) -> None:
        self.table, self.method = table, None
        self._given, self._columns, self._undo, self._redo = {}, {}, [], []

    def choose(self, method: str, settings: Given | None = None) -> None:
        """The columns chosen so far follow the user from one method to the next, as does a model to be evaluated."""
        self._given[method] = self._carried_to(method) if settings is None else settings
        self.method = method

    def change(self, edits: Given, continues: bool = False) -> None:
        """An edit that `continues` the last, as in a drag, is undone together with it."""
        stale = [
            name
            for name, one in self.described.items()
            if isinstance(one.control, LevelChoice) and one.control.of in edits
        ]
        self._replace({name: value for name, value in self.given.items() if name not in stale} | dict(edits), continues)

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
        assert self.method
        if not continues:
            self._undo.append(Request(self.method, self.given))
        self._given[self.method], self._redo = given, []

    def _travel(self, source: list[Request], destination: list[Request]) -> None:
        if source:
            earlier = source.pop()
            destination.append(Request(earlier.method, self._given[earlier.method]))
            self.choose(earlier.method, earlier.settings)

    def _carried_to(self, method: str) -> Given:
        before, after = self.described, described(method)
        self._columns |= {
            _role(one): self.given.get(name, _UNSET)
            for name, one in before.items()
            if one.control.section is Section.COLUMNS
        }
        settings = dict(self._given.get(method, {}))
        settings |= {name: self._columns[_role(one)] for name, one in after.items() if _role(one) in self._columns}
        slot = next((name for name, one in after.items() if isinstance(one.control, ModelChoice)), None)
        if slot and self.method and METHODS[self.method].is_model:
            settings |= {
                name: self.given.get(name, _UNSET)
                for name, one in after.items()
                if one.control.section is Section.PREPARATION
            }
            settings[slot] = {"method": self.method} | {
                name: value for name, value in self.given.items() if name not in after
            }
        return {name: value for name, value in settings.items() if value is not _UNSET}


def described(method: str) -> dict[str, Setting]:
    return METHODS[method].load().Settings.described()


def _role(setting: Setting) -> tuple[str, Message]:
    """Methods share a column setting if they name it and explain it alike."""
    return setting.name, setting.control.help
