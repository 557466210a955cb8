"""Ordered categories, such as answers from "never" to "always", as the numbers that a rank test needs."""

from typing import Annotated

import numpy as np
import pandas as pd

from workbench.core.controls import ColumnChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.settings import Name, Settings
from workbench.data.table import Table

OrdinalValue = Annotated[Name | None, ColumnChoice(msg("Value"), msg("The numbers to compare."), Role.ORDINAL)]


def numbered(table: Table, settings: Settings, must_match: bool) -> tuple[Table, list[Message]]:
    """The table, with the ordered categories that the settings name for ranking counted 1, 2, 3…"""
    chosen = {
        name: key
        for key, one in settings.described().items()
        if isinstance(one.control, ColumnChoice) and one.control.role is Role.ORDINAL
        for name in (getattr(settings, key) or () if one.many else [getattr(settings, key)])
        if name in table.columns
    }
    ordered = {name: pd.Categorical(table.columns[name].series) for name in chosen if table.columns[name].is_ordered}
    if not ordered:
        return table, []
    scales = dict.fromkeys(tuple(map(str, values.categories)) for values in ordered.values())
    if must_match and (len(scales) > 1 or len(ordered) < len(chosen)):
        message = msg("{names} do not have the same ordered levels. Recode them alike.", names=list(chosen))
        raise InputError(message, chosen[next(iter(ordered))])
    frame = pd.DataFrame({name: column.series for name, column in table.columns.items()}, copy=False)
    for name, values in ordered.items():
        frame[name] = np.where(values.codes < 0, np.nan, values.codes + 1.0)
    notes = [msg("The levels count as 1, 2, 3… in this order: {levels}.", levels=scale) for scale in scales]
    return Table(frame, known=[column for column in table if column.name not in ordered]), notes
