"""The components of a set of pictures, which are pictures too."""

import numpy as np

from workbench.algorithms.decomposition import Decomposition
from workbench.core.messages import msg
from workbench.figures.figure import Figure
from workbench.figures.gallery import gallery
from workbench.figures.view import Panel, Tab
from workbench.methods.components.matrix import Matrix

MOST_SHOWN = 10


def pixel_tabs(matrix: Matrix | None, found: Decomposition, names: list[str]) -> list[Tab]:
    """Of the components that have `names`. None, unless the rows are pictures."""
    if not (matrix and matrix.has_pixels):
        return []
    panels = [
        Panel("patterns", msg("Components"), lambda _: _patterns(matrix, found, names[:MOST_SHOWN])),
        Panel("copies", msg("Reconstruction"), lambda _: _copies(matrix, found, len(names))),
    ]
    return [Tab("pictures", msg("Pictures"), panels, arrangement="stacked")]


def _patterns(matrix: Matrix, found: Decomposition, names: list[str]) -> Figure:
    vectors = found.vectors[: len(names)]
    pictures = matrix.as_pictures(0.5 + 0.5 * vectors / np.abs(vectors).max(axis=1, keepdims=True))
    caption = msg("Grey is zero, and the contrast is raised.")
    return gallery([list(pictures)], column_names=names, caption=caption)


def _copies(matrix: Matrix, found: Decomposition, rank: int) -> Figure:
    some, vectors = matrix.X[:: -(-len(matrix) // MOST_SHOWN)], found.vectors[:rank]
    rows = [list(matrix.as_pictures(matrix.undo(X))) for X in (some, some @ vectors.T @ vectors)]
    return gallery(rows, [msg("data"), msg("rebuilt")])
