"""How an exported set marks its variants, so that they are known when it is opened again."""

from weakref import WeakKeyDictionary

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.data.table import Table

NUMBER, ORIGINAL = COLUMNS = "augment_variant", "augment_original"
"""In a table: 0 for an original, and the original's row."""
ENDING = "~variant"
"""In a file's name, before its number."""
_known = WeakKeyDictionary[Table, Mask]()


def is_variant(table: Table) -> Mask:
    if table not in _known:
        _known[table] = _marked(table)
    return _known[table]


def _marked(table: Table) -> Mask:
    """Any one mark is enough, as the others may have been deleted."""
    if NUMBER in table.columns:
        return table.columns[NUMBER].numbers > 0
    if ORIGINAL in table.columns:
        return table.columns[ORIGINAL].series.duplicated().to_numpy()
    found = np.zeros(len(table), bool)
    for column in table.columns.values():
        if not column.has_numbers and (column.name == "file" or column.is_media):
            found |= column.texts.str.contains(rf"{ENDING}\d+\.\w+$", na=False).to_numpy(bool)
    return found


def left_out(table: Table) -> list[Message]:
    """For a method that would take variants for further observations, and so leaves them out."""
    if (marks := is_variant(table)).all():
        raise InputError(msg("Every row is an exported variant, and not an observation. Open the originals."))
    note = counted(
        "The table holds exported variants, which are not observations, so {n} row was left out.",
        "The table holds exported variants, which are not observations, so {n} rows were left out.",
        int(marks.sum()),
    )
    return [note] if marks.any() else []
