"""Ordered categories, such as answers from "never" to "always", as the numbers that a rank test needs."""

from typing import Annotated

import pandas as pd

from workbench.core.controls import ColumnChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.settings import Name, Settings
from workbench.data.column import Kind
from workbench.data.table import Table

OrdinalValue = Annotated[Name | None, ColumnChoice(msg("Value"), msg("The numbers to compare."), Role.ORDINAL)]


def numbered(table: Table, settings: Settings) -> tuple[Table, list[Message]]:
    """The table, with the ordered categories that the settings name for ranking counted 1, 2, 3…"""
    chosen = {
        name: key
        for key, one in settings.described().items()
        if isinstance(one.control, ColumnChoice) and one.control.role is Role.ORDINAL
        for name in (getattr(settings, key) or () if one.many else [getattr(settings, key)])
        if name in table.columns
    }
    ordered = [table.columns[name] for name in chosen if table.columns[name].kind is Kind.ORDERED]
    if not ordered:
        return table, []
    scales = {tuple(map(str, column.series.cat.categories)) for column in ordered}
    if len(scales) > 1 or len(ordered) < len(chosen):
        message = msg("{names} do not have the same ordered levels. Recode them alike.", names=list(chosen))
        raise InputError(message, chosen[ordered[-1].name])
    columns = {name: column.series for name, column in table.columns.items()}
    columns |= {column.name: (column.series.cat.codes + 1).where(column.series.notna()) for column in ordered}
    note = msg("The levels count as 1, 2, 3… in this order: {levels}.", levels=scales.pop())
    return Table(pd.DataFrame(columns, copy=False), known=[one for one in table if one not in ordered]), [note]
