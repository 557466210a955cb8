"""The rows behind the cell of the confusion matrix that the viewer has clicked."""

import numpy as np
import pandas as pd

from workbench.core.arrays import Ints
from workbench.core.messages import counted, msg
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.figures.figure import Key
from workbench.figures.marks import Mark, Points
from workbench.figures.palette import INK
from workbench.figures.view import Choices, Sheet
from workbench.methods.plane import Plane

MOST_ROWS_LISTED, MOST_FEATURES_LISTED = 5000, 50


def chosen_cell(assessment: Assessment, choices: Choices) -> tuple[int, int] | None:
    """The actual class and the predicted one."""
    cell = choices.get("cell")
    return cell if cell and max(cell) < assessment.problem.n_classes else None


def rows_of_cell(assessment: Assessment, cell: tuple[int, int], table: Table) -> Sheet:
    """The surest predictions first."""
    problem, (rows, prediction), places = assessment.problem, assessment.main, _places(assessment, cell)
    assert prediction.probabilities is not None
    shown = places[np.argsort(-prediction.probabilities[places, cell[1]], kind="stable")[:MOST_ROWS_LISTED]]
    positions, names = problem.positions[rows[shown]], problem.inputs[:MOST_FEATURES_LISTED]
    own = {"\0row": [table.row_number(position) for position in positions]}
    own["\0chance"] = prediction.probabilities[shown, cell[1]].tolist()
    frame = pd.DataFrame(own | {name: table.columns[name].series.array[positions] for name in names})
    caption = counted(
        "{n} row of {actual}, predicted as {predicted}.",
        "{n} rows of {actual}, predicted as {predicted}.",
        len(places),
        actual=problem.labels[cell[0]],
        predicted=problem.labels[cell[1]],
    )
    if len(shown) < len(places):
        caption = msg("{caption} The surest {shown} are listed.", caption=caption, shown=len(shown))
    headings = {"\0row": msg("Row"), "\0chance": msg("Probability")}
    return Sheet(frame, caption, names, headings, msg("The rows of this cell"))


def ringed(assessment: Assessment, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
    if (cell := chosen_cell(assessment, choices)) is None:
        return [], []
    rows, labels = assessment.main.rows[_places(assessment, cell)], assessment.problem.labels
    key = Key(msg("{actual} as {predicted}", actual=labels[cell[0]], predicted=labels[cell[1]]), INK, "halo")
    return [Points("cell", plane.x[rows], plane.y[rows], [INK], symbol="halo", size=15)], [key]


def _places(assessment: Assessment, cell: tuple[int, int]) -> Ints:
    rows, prediction = assessment.main
    return np.flatnonzero((assessment.problem.y[rows] == cell[0]) & (prediction.values == cell[1]))
