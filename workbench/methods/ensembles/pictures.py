"""Members, drawn over the data as their ensemble is."""

from copy import copy
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np

from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.ensembles.committee import Member
from workbench.algorithms.tree.pruning_path import Pruned
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats
from workbench.evaluation.members import PreparedModel
from workbench.evaluation.training import Fitted, Training
from workbench.figures.figure import Figure
from workbench.figures.marks import MOST_DRAWN_SINGLY, Mark, Points
from workbench.figures.view import Choices, Panel
from workbench.methods.plane import Plane
from workbench.methods.supervised.boundary import Boundary, Overlay

SIZES = np.array([3, 4, 5, 6, 7, 9, 11, 13, 16, 19, 23, 28])
MOST_SIZED = 300


def drawn(panel: Panel, choices: Choices) -> Figure:
    figure = panel.draw(choices)
    assert isinstance(figure, Figure)
    return figure


def bare(figure: Figure) -> Figure:
    """For a small panel beside one that has the legend and the controls."""
    return replace(figure, legend=(), caption="", pickers=(), held=())


def member_figure(boundary: Boundary, fitted: Fitted, choices: Choices, overlay: Overlay | None = None) -> Figure:
    return bare(boundary.figure(fitted, choices, overlay))


def shrunk(figure: Figure) -> Figure:
    """With points to suit a small panel."""
    marks = [replace(mark, size=0.6 * mark.size) if _is_rows(mark) else mark for mark in figure.marks]
    return replace(figure, marks=marks)


def _is_rows(mark: Mark) -> TypeGuard[Points]:
    return isinstance(mark, Points) and mark.rows is not None and len(mark.x) <= MOST_DRAWN_SINGLY


def sized_by(weights: Floats, figure: Figure, boundary: Boundary, plane: Plane, training: Training) -> Figure:
    """In place of the usual points, each training row with an area that shows its weight; grey if it has none.

    A crowd stays as it is, under its heaviest rows.
    """
    is_real, rows = training.rows != SYNTHETIC, boundary.train
    by_row = np.bincount(training.rows[is_real], weights[is_real], len(boundary.problem.y))
    typical = by_row.sum() / max(np.count_nonzero(by_row), 1)
    if len(by_row) > MOST_DRAWN_SINGLY:
        rows, marks = np.argpartition(by_row, -MOST_SIZED)[-MOST_SIZED:], list(figure.marks)
        rows = rows[by_row[rows] > 1.5 * typical]
    else:
        marks = [mark for mark in figure.marks if mark.key not in ("training", "held out")]
        marks.append(replace(boundary.points(plane, "unused", rows[by_row[rows] == 0], colour="edge"), size=5))
        rows = rows[by_row[rows] > 0]
    usual = 9 if len(by_row) <= 1500 else 5
    sizes = SIZES[np.abs(usual * np.sqrt(by_row[rows, None] / typical) - SIZES).argmin(axis=1)]
    for size in np.unique(sizes)[::-1].tolist():
        marks.append(replace(boundary.points(plane, f"size {size}", rows[sizes == size]), size=size))
    marks.sort(key=lambda mark: mark.key in ("other rows", "node rows"))
    return replace(figure, marks=marks, legend=[key for key in figure.legend if key.symbol != "ring"])


def as_tree(training: Training, member: Any) -> Fitted | None:
    """A member as the tree view takes it, if it is a tree."""
    if isinstance(member, Member) and isinstance(member.model, PreparedModel):
        training = copy(training)
        training.classes, (training.preparation, member) = training.classes[member.classes], member.model
    member = member.tree if isinstance(member, Pruned) else member
    return Fitted(training, member) if isinstance(member, Tree) else None
