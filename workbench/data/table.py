"""A DataFrame as the methods see it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import pandas as pd

from workbench.core.cancel import checkpoint
from workbench.core.controls import Role
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, Text, msg
from workbench.data.column import Column, Kind
from workbench.data.plain_columns import plain_columns
from workbench.data.source import Reading


class Table:
    """The frame must not change while the table is in use: its columns remember what they have worked out."""

    def __init__(
        self,
        frame: pd.DataFrame,
        title: Text = "",
        notes: Sequence[Message] = (),
        reading: Reading | None = None,
        known: Iterable[Column] = (),
    ) -> None:
        """`frame.attrs["kinds"]` overrides the kinds that would be inferred. `known` columns are taken as they are."""
        names = [str(name) for name in frame.columns]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(msg("More than one column is named {names}. Give each its own name.", names=repeated))
        self.frame, self.title, self.notes, self.reading = frame, title, list(notes), reading
        kinds, reused = frame.attrs.get("kinds", {}), {column.name: column for column in known}
        self._suiting: dict[Role, list[Column]] = {}
        bare = pd.DataFrame(frame)
        bare.attrs = {}  # pandas would copy them for every column
        plain = {} if reused else plain_columns(bare, names)
        reused |= {name: column for name, column in plain.items() if name not in kinds}
        self.columns = {
            name: reused.get(name)
            or Column(name, bare.iloc[:, at], at == 0, Kind(kinds[name]) if name in kinds else None)
            for at, name in enumerate(names)
        }

    @classmethod
    def of(cls, data: object) -> Self:
        if data is None:
            return cls(pd.DataFrame())
        if not isinstance(data, pd.DataFrame):
            raise InputError(
                msg(
                    "The data must be a pandas DataFrame, not {type}. workbench.load reads one.",
                    type=type(data).__name__,
                )
            )
        return cls(data)

    def __len__(self) -> int:
        return len(self.frame)

    def __iter__(self) -> Iterator[Column]:
        for column in self.columns.values():
            checkpoint()
            yield column

    def row_number(self, position: int) -> int:
        """What a row is called on screen. It keeps its number from the file through sorting and filtering."""
        return int(self.frame.index[position] if self.frame.index.dtype.kind == "i" else position) + 1

    def column(self, name: str, setting: str | None = None) -> Column:
        if name not in self.columns:
            remedy = suggestion(name, self.columns)
            raise InputError(msg("There is no column “{name}”. {remedy}", name=name, remedy=remedy), setting)
        return self.columns[name]

    def suiting(self, role: Role) -> list[Column]:
        if role not in self._suiting:
            self._suiting[role] = [column for column in self if column.suits(role)]
        return self._suiting[role]

    def as_declared(self) -> Self:
        """Paths that come from a file are not opened unless the user says that they are pictures or sounds."""
        strays = [column for column in self if column.is_media and not column.declared]
        if not strays:
            return self
        kinds = {column.name: "id" if column.series.is_unique else "category" for column in strays}
        self.frame.attrs["kinds"] = self.frame.attrs.get("kinds", {}) | kinds
        return type(self)(self.frame, self.title, self.notes, self.reading, set(self) - set(strays))

    def profiled(self) -> Self:
        """Work out every column's kind now, so that the window never has to."""
        for column in self:
            _ = column.variety, column.looks_like_labels, column.suits(Role.LABEL) and column.labels
        for role in Role:
            self.suiting(role)
        return self
