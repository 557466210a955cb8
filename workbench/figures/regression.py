"""Pictures of how well a regression does."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.figure import Figure, axis_over
from workbench.figures.marks import Line, Points, Rule
from workbench.figures.palette import MUTED


def predicted_against_actual(actual: Floats, predicted: Floats, rows: Ints, caption: Text) -> Figure:
    x = axis_over(msg("actual"), actual, predicted)
    ends = np.array([x.low, x.high])
    marks = [Line("perfect", ends, ends, MUTED, width=1, dashed=True), Points("rows", actual, predicted, rows=rows)]
    return Figure(marks, x, x._replace(label=msg("predicted")), caption=caption)


def residuals(actual: Floats, predicted: Floats, rows: Ints, caption: Text) -> Figure:
    errors = actual - predicted
    marks = [Rule("zero", 0, vertical=False), Points("rows", predicted, errors, rows=rows)]
    return Figure(marks, axis_over(msg("predicted"), predicted), axis_over(msg("residual"), errors, 0), caption=caption)
