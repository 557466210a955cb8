"""The inner products of some rows, as a heat map."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Mask
from workbench.core.messages import Text, msg
from workbench.core.numbers import format_number
from workbench.figures.figure import Figure, Key, axis_of
from workbench.figures.marks import Boxes, Line
from workbench.figures.palette import ACCENT, DANGER, MUTED


def gram_matrix(X: Floats, names: Sequence[Text], is_marked: Mask, caption: Text) -> Figure:
    products, (down, across) = (X @ X.T).ravel(), np.indices((len(X), len(X))).reshape(2, -1)
    height, edge = len(X) - 1 - down, len(X) - 0.52
    cells = Boxes(
        "cells",
        np.column_stack([across - 0.48, across + 0.48, height - 0.48, height + 0.48]),
        [ACCENT if product >= 0 else MUTED for product in products],
        opacities=0.05 + 0.65 * np.abs(products) / (products.max() or 1),
        texts=[format_number(product, 3) for product in products],
        describe=lambda i: msg(
            "rows {first} and {second}: {value}", first=names[down[i]], second=names[across[i]], value=products[i]
        ),
    )
    marked = np.flatnonzero(is_marked[::-1])[:1]
    outline = (marked[:, None] + [-0.48, -0.48, 0.48, 0.48, -0.48]).ravel()
    frame = Line("marked", np.array([-0.48, edge, edge, -0.48, -0.48])[: len(outline)], outline, DANGER)
    legend = [Key(msg("above zero"), ACCENT, "box"), Key(msg("below zero"), MUTED, "box")]
    legend.append(Key(msg("mistaken"), DANGER, "line"))
    x, y = axis_of(msg("row"), names), axis_of(msg("row"), names[::-1])
    return Figure([cells, frame], x, y, legend=legend, caption=caption)
