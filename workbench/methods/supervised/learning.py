"""A learning curve in words and as a picture."""

from dataclasses import replace

import pandas as pd

from workbench.core.messages import Message, msg
from workbench.evaluation.learning import Diagnosis, diagnose
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Figure, Key, axis_over
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, DANGER, MUTED

VERDICTS = {
    Diagnosis.HIGH_BIAS: msg("High bias"),
    Diagnosis.HIGH_VARIANCE: msg("High variance"),
    Diagnosis.FINE: msg("Fine"),
}
ADVICE = {
    Diagnosis.HIGH_BIAS: msg(
        "It falls short even on its training rows, so more rows will not help: "
        "try a more flexible model or better features."
    ),
    Diagnosis.HIGH_VARIANCE: msg(
        "It does better on its training rows than on new ones: try more rows, fewer features or a simpler model."
    ),
    Diagnosis.FINE: msg("It does well on rows that it has not seen, so there is little to gain."),
}


def diagnosis_of(curve: pd.DataFrame, score: str, target: float | None) -> Diagnosis:
    last = curve.iloc[-1]
    return diagnose(last["train"], last["test"], last["baseline"], score, target)


def learning_figure(curve: pd.DataFrame, largest: int, score: str, target: float | None, caption: Message) -> Figure:
    series = [
        Series(name, curve[part].to_numpy(), colour, curve[f"{part}_sd"].fillna(0).to_numpy())
        for name, part, colour in ((msg("training"), "train", MUTED), (msg("held out"), "test", ACCENT))
    ]
    figure = curves(curve["size"].to_numpy(float), series, msg("training rows"), HEADINGS[score])
    figure = replace(figure, x=axis_over(figure.x.label, 0, largest, margin=0.03), caption=caption)
    if score == "r2" and figure.y.low < -1 < curve["test"].max():  # a few rows can make it hugely negative
        figure = replace(figure, y=figure.y._replace(low=-1, high=1.05))
    if target is None:
        return figure
    return replace(
        figure,
        marks=[*figure.marks, Rule("target", target, DANGER, vertical=False)],
        y=axis_over(figure.y.label, figure.y.low, figure.y.high, target, margin=0.03),
        legend=[*figure.legend, Key(msg("target level"), DANGER, "dashes")],
    )
