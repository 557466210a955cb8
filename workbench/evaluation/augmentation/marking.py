"""How an exported set marks its variants, so that they are known when it is opened again."""

import numpy as np

from workbench.core.arrays import Mask
from workbench.data.table import Table

NUMBER, ORIGINAL = COLUMNS = "variant", "variant_of"
"""In a table: 0 for an original, and the original's row."""
ENDING = "~variant"
"""In a file's name, before its number."""


def marking_columns(table: Table) -> tuple[str, ...]:
    return COLUMNS if all(name in table.columns and table.columns[name].is_numeric for name in COLUMNS) else ()


def is_variant(table: Table) -> Mask:
    if marking_columns(table):
        return table.columns[NUMBER].numbers > 0
    if "file" in table.columns and not table.columns["file"].has_numbers:
        return table.columns["file"].texts.str.contains(rf"{ENDING}\d+\.\w+$", na=False).to_numpy(bool)
    return np.zeros(len(table), bool)
