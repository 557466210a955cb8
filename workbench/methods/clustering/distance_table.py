"""A table that holds the distances between its own rows."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.table import Table
from workbench.evaluation.features import Feature
from workbench.methods.clustering.rows import Rows
from workbench.methods.inputs import Chosen


def read_distances(table: Table, named: list[str] | None) -> tuple[Rows, Floats]:
    """One triangle and the diagonal may be blank."""
    n = len(table)
    if named is None:
        named = [column.name for column in table if column.is_numeric or column.n_missing == n]
        named = named[1:] if len(named) == n + 1 else named  # the first numbers the rows
    if len(named) != n:
        message = msg(
            "A distance matrix needs a numeric column for each row, and this has {columns} for {rows}. "
            "Choose those columns, or another distance.",
            columns=len(named),
            rows=n,
        )
        raise InputError(message, "metric")
    rows = Rows(table, Chosen([Feature(table.column(name, "features").name) for name in named]), "keep")
    matrix = np.empty((n, n))
    for row, (across, down) in enumerate(zip(rows.raw, rows.raw.T, strict=True)):
        checkpoint()
        matrix[row], least = np.fmax(across, down), np.fmin(across, down)
        is_wrong = ~((least >= 0) & (matrix[row] - least <= 1e-6 * matrix[row]))
        is_wrong[row], matrix[row, row] = abs(across[row]) > 1e-6 * np.fmax.reduce(across), 0
        if is_wrong.any():
            message = msg(
                "The distance from “{first}” to “{second}” is missing, negative, not the same both ways, or not zero "
                "on the diagonal. Correct it, and keep the rows in the order of the columns.",
                first=named[row],
                second=named[is_wrong.argmax()],
            )
            raise InputError(message, "metric")
    return rows, matrix
