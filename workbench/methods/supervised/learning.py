"""Training and held-out scores in words and as a picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Message, Text, msg
from workbench.evaluation.learning import CURVE_COLUMNS, Diagnosis, is_improving
from workbench.evaluation.scores import LOWER_IS_BETTER
from workbench.evaluation.sweep import Point
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Band, Rule
from workbench.figures.palette import ACCENT, DANGER, MUTED

TALLEST = 4
"""The most that a picture of errors reaches, in median errors."""
VERDICTS: dict[Diagnosis | None, Text] = {
    Diagnosis.HIGH_BIAS: msg("High bias"),
    Diagnosis.HIGH_VARIANCE: msg("High variance"),
    Diagnosis.FINE: msg("Fine"),
    None: "…",
}


def advice(diagnosis: Diagnosis | None, points: Sequence[Point], score: str) -> Text:
    """What a finished learning curve suggests."""
    match diagnosis:
        case Diagnosis.FINE:
            return msg("It does well on rows that it has not seen, so there is little to gain.")
        case Diagnosis.HIGH_BIAS:
            return msg(
                "It falls short even on its training rows, so more rows will not help: "
                "try a more flexible model or better features."
            )
        case Diagnosis.HIGH_VARIANCE if is_improving(points, score):
            return msg(
                "It does better on its training rows than on new ones, and is still improving: "
                "try more rows, fewer features or a simpler model."
            )
        case Diagnosis.HIGH_VARIANCE:
            return msg(
                "It does better on its training rows than on new ones, and more rows have stopped helping much: "
                "try fewer features or a simpler model."
            )
    return ""


def score_curves(points: Sequence[Point], x: Floats, axis: Axis, score: str, target: float | None) -> Figure:
    scores = np.array([[getattr(point, column) for column in CURVE_COLUMNS] for point in points])
    is_scored = np.isfinite([(point.train, point.test) for point in points]).all(axis=1)
    train, train_sd, test, test_sd, _ = scores[is_scored].T
    series = [
        Series(msg("training"), train, MUTED, np.nan_to_num(train_sd)),
        Series(msg("held out"), test, ACCENT, np.nan_to_num(test_sd)),
    ]
    figure = curves(x[is_scored], series, axis.label, HEADINGS[score])
    marks = [_possible(mark, score) if isinstance(mark, Band) else mark for mark in figure.marks]
    y = axis_over(figure.y.label, *(edge for mark in marks if isinstance(mark, Band) for edge in (mark.low, mark.high)))
    figure = replace(figure, marks=marks, x=axis, y=without_extremes(y, test, score))
    if target is None:
        return figure
    return replace(
        figure,
        marks=[*figure.marks, Rule("target", target, DANGER, vertical=False)],
        y=axis_over(figure.y.label, figure.y.low, figure.y.high, target, margin=0.03),
        legend=[*figure.legend, Key(msg("target level"), DANGER, "dashes")],
    )


def learning_figure(
    points: Sequence[Point], largest: int | None, score: str, target: float | None, caption: Message | str
) -> Figure:
    sizes = np.array([point.variant.n_train for point in points], float)
    axis = axis_over(msg("training rows"), 0, largest or 0, margin=0.03)
    return replace(score_curves(points, sizes, axis, score, target), caption=caption)


def without_extremes(axis: Axis, scores: Floats, score: str) -> Axis:
    """A few rows, or too flexible a model, can miss by so much that the rest of the picture would look flat."""
    if len(scores) and score == "r2" and axis.low < -1 < scores.max():
        return axis._replace(low=-1, high=1.05)
    if len(scores) and score in LOWER_IS_BETTER and 0 < (limit := TALLEST * np.median(scores)) < axis.high:
        return axis_over(axis.label, 0, limit, margin=0.03)
    return axis


def _possible(band: Band, score: str) -> Band:
    """Cut to the values that the score can take."""
    limits = -np.inf if score == "r2" else 0, np.inf if score in LOWER_IS_BETTER else 1
    return replace(band, low=band.low.clip(*limits), high=band.high.clip(*limits))
