"""A matrix of weights, with named rows and columns, as a heat map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.figures import association
from workbench.figures.figure import Figure, Key, axis_of

MOST_LINES = 40


def weight_map(values: Floats, down: Text, rows: Sequence[str], across: Text, columns: Sequence[str]) -> Figure:
    """Of a large matrix, the rows and columns with the largest values."""
    kept = [np.sort(np.argsort(-np.abs(values).sum(axis=axis), kind="stable")[:MOST_LINES]) for axis in (1, 0)]
    is_part, shown = max(values.shape) > MOST_LINES, values[np.ix_(*kept)]
    rows, columns = [rows[one] for one in kept[0]], [columns[one] for one in kept[1]]
    figure = association.heat_map(
        shown / (np.abs(shown).max() or 1),
        axis_of(across, columns),
        axis_of(down, rows),
        lambda i, j: f"{shown[i, j]:z.2f}",
        lambda i, j: msg("{first} → {second}: {value}", first=rows[i], second=columns[j], value=shown[i, j]),
    )
    signs = [Key(msg("positive"), association.POSITIVE, "box"), Key(msg("negative"), association.NEGATIVE, "box")]
    caption = msg("At most {count} rows and columns, the strongest.", count=MOST_LINES) if is_part else ""
    return replace(figure, legend=signs if (shown < 0).any() else [], caption=caption)
