"""What every edit is, and how it builds the next table while sharing the columns that it leaves alone."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, ClassVar

import pandas as pd

from workbench.core.arrays import Ints
from workbench.core.controls import Implied, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.settings import Name, Settings
from workbench.data.column import Column, Kind
from workbench.data.table import Table

Selected = Annotated[Name, Implied()]
"""The column that the user has selected."""


class Edit(Settings):
    is_live: ClassVar[bool] = False
    """Whether the model follows at once. After any other edit its result is only marked out of date."""

    @abstractmethod
    def apply(self, table: Table) -> Table:
        """The old table is left as it was."""

    @abstractmethod
    def describe(self) -> Message: ...

    def repeated(self, new: Table, before: Callable[[], Table]) -> Table | None:
        """The same change to rows that are to be predicted, if they need it. `before` gives the table that it was first
        made on, which alone decides any edges or means."""
        return None

    def cost(self, table: Table) -> int:
        """About how many cells it touches."""
        return (len(table) + 200) * len(table.columns)

    @property
    def renames(self) -> Mapping[str, str | None]:
        """The columns that go by a new name afterwards, or are gone."""
        return {}

    @property
    def writes(self) -> str | None:
        """The column to look at afterwards."""
        return getattr(self, "column", None)


def rebuilt(
    table: Table,
    frame: pd.DataFrame,
    changed: Sequence[str] | None = None,
    kinds: Mapping[str, str | None] = {},
    notes: Sequence[Message] = (),
) -> Table:
    """`changed` are the columns whose values differ; None means that the rows do."""
    media = {column.name: column.kind.value for column in table.suiting(Role.MEDIA)}
    declared = {**table.frame.attrs.get("kinds", {}), **media, **kinds}
    frame.attrs = {"kinds": {name: kind for name, kind in declared.items() if kind and name in frame}}
    known = [] if changed is None else [column for column in table.columns.values() if column.name not in changed]
    return Table(frame, table.title, [*notes, *table.notes], table.reading, known).as_declared()


def with_column(
    table: Table,
    name: str,
    values: pd.Series,
    after: str | None = None,
    kind: str | None = None,
    notes: Sequence[Message] = (),
) -> Table:
    frame = table.frame.copy(deep=False)
    if name in frame:
        frame[name] = values
    else:
        frame.insert(frame.columns.get_loc(after) + 1 if after else frame.shape[1], name, values)
    return rebuilt(table, frame, [name], {name: kind}, notes)


def with_rows(table: Table, positions: Ints) -> Table:
    """Rows keep their numbers, and a column of ids stays one."""
    ids = {column.name: "id" for column in table if column.kind is Kind.ID}
    return rebuilt(table, table.frame.take(positions), kinds=ids)


def new_name(table: Table, name: str) -> str:
    if not (name := name.strip()):
        raise InputError(msg("Type a name for the column."), "name")
    if name in table.columns:
        raise InputError(msg("There is already a column “{name}”. Choose another name.", name=name), "name")
    return name


def changeable(column: Column) -> Column:
    if column.is_media:
        raise InputError(msg("“{name}” holds files, so its values and kind cannot be changed.", name=column.name))
    return column
