"""Pictures of the components' sizes. A click on any of them chooses how many to keep."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.decomposition import Decomposition
from workbench.core.arrays import Floats
from workbench.core.messages import Text, hinted, msg
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key
from workbench.figures.marks import Boxes, Line, Points, Rule
from workbench.figures.palette import ACCENT, INK, MUTED
from workbench.figures.view import Sheet

FEWEST_BARS = 30
HEADINGS = {
    "component": msg("Component"),
    "cumulative": msg("Cumulative"),
    "error": msg("Error"),
    "singular_value": msg("Singular value"),
    "variance": msg("Variance"),
}


def sheet(spectrum: pd.DataFrame) -> Sheet:
    return Sheet(spectrum, headings=HEADINGS)


def scree(found: Decomposition, rank: int) -> Figure:
    shares = 100 * found.shares[: max(FEWEST_BARS, FEWEST_BARS * (rank // FEWEST_BARS + 1))]
    at, total = np.arange(1, len(shares) + 1), msg("cumulative")
    bars = Boxes(
        "bars",
        np.column_stack([at - 0.38, at + 0.38, 0 * at, shares]),
        [ACCENT if place <= rank else MUTED for place in at],
        opacities=np.where(at <= rank, 0.85, 0.35),
        describe=lambda i: msg("component {number} ({share:.1%})", number=i + 1, share=shares[i] / 100),
    )
    sums = Line("total", at, shares.cumsum(), INK, width=1.2, name=total)
    figure = Figure(
        [bars, sums, Points("kept", at[rank - 1 : rank], sums.y[rank - 1 : rank], [INK], symbol="ring", size=9)],
        _counting(msg("component"), len(at)),
        Axis(msg("% of variance"), 0, 104),
        legend=[Key(msg("kept"), ACCENT, "box"), Key(total, INK, "line")],
    )
    return _choosing(figure, len(shares))


def by_rank(values: Floats, label: Text, rank: int, log: bool = False) -> Figure:
    x = np.arange(1.0, len(values) + 1)
    figure = curves(x, [Series(label, np.log10(values) if log else values)], msg("rank"), label, dotted=len(x) <= 30)
    marks = [*figure.marks, Rule("chosen", rank, INK)]
    figure = Figure(marks, _counting(figure.x.label, len(x)), figure.y._replace(log=log))
    return _choosing(figure, len(values))


def _counting(label: Text, n: int) -> Axis:
    """A short axis is named, or it would have ticks between the whole numbers."""
    return Axis(label, 0.5 - n / 50, 0.5 + n * 1.02, ["", *map(str, range(1, n + 1))] if n < 10 else ())


def _choosing(figure: Figure, most: int) -> Figure:
    return replace(
        figure,
        caption=hinted("", msg("Click to choose how many to keep.")),
        on_click=lambda x, _: {"n_components": int(np.clip(round(x), 1, most))},
    )
