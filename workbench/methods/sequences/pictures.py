"""Pictures that both kinds of chain use."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.figures.figure import Figure, axis_of
from workbench.figures.marks import Boxes
from workbench.figures.palette import ACCENT, DANGER

MOST_LINES = 40


def heat_map(values: Floats, down: Text, rows: Sequence[str], across: Text, columns: Sequence[str]) -> Figure:
    """Of a large matrix, the rows and columns with the largest values."""
    kept = [np.sort(np.argsort(-np.abs(values).sum(axis=axis), kind="stable")[:MOST_LINES]) for axis in (1, 0)]
    is_part, shown = max(values.shape) > MOST_LINES, values[np.ix_(*kept)].ravel()
    rows, columns = [rows[one] for one in kept[0]], [columns[one] for one in kept[1]]
    row, column = np.divmod(np.arange(len(shown)), len(columns))
    height = len(rows) - 1 - row
    cells = Boxes(
        "cells",
        np.column_stack([column - 0.48, column + 0.48, height - 0.48, height + 0.48]),
        [ACCENT if value >= 0 else DANGER for value in shown],
        opacities=0.04 + 0.66 * np.abs(shown) / (np.abs(shown).max() or 1),
        texts=[f"{value:.2f}" for value in shown],
        describe=lambda i: msg(
            "{first} → {second}: {value}", first=rows[row[i]], second=columns[column[i]], value=shown[i]
        ),
    )
    caption = msg("At most {count} rows and columns, the strongest.", count=MOST_LINES) if is_part else ""
    return Figure([cells], axis_of(across, columns), axis_of(down, rows[::-1]), caption=caption)


def typed_number(text: str, most: int) -> int:
    """From 1 to `most`, whatever was typed."""
    digits = "".join(filter(str.isdecimal, text))[:12]
    return min(max(int(digits or 1), 1), most)
