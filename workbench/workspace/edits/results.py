"""Adding what a method found, such as cluster labels, to the table."""

from typing import Annotated, Any, Self

import pandas as pd

from workbench.core.controls import Implied
from workbench.core.messages import Message, msg
from workbench.core.result import Result
from workbench.data.readers.names import distinct_names
from workbench.data.table import Table
from workbench.workspace.edits.edit import Edit, rebuilt


class AddColumns(Edit):
    frame: Annotated[Any, Implied()]
    """On the table's index. Rows that it lacks get gaps."""

    __eq__, __hash__ = object.__eq__, object.__hash__  # frames have no truth value

    @classmethod
    def of(cls, result: Result, table: Table) -> Self:
        assert result.additions
        found = result.tables[result.additions.table][list(result.additions.columns)]
        names = distinct_names([*table.columns, *found.columns])[0][len(table.columns) :]
        return cls(frame=found.set_axis(names, axis=1))

    @property
    def writes(self) -> str:
        return str(self.frame.columns[0])

    def apply(self, table: Table) -> Table:
        labels = {name: "category" for name, dtype in self.frame.dtypes.items() if dtype.kind != "f"}
        added = self.frame.astype(labels).reindex(table.frame.index)
        return rebuilt(table, pd.concat([table.frame, added], axis=1), list(added), labels)

    def describe(self) -> Message:
        return msg("Add {names}", names=list(self.frame.columns))
