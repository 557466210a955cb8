"""Pictures that serve any mixture."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.core.messages import msg
from workbench.core.steps import Moment
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Figure
from workbench.figures.marks import Rule
from workbench.figures.palette import INK, class_colours
from workbench.figures.view import Sheet
from workbench.methods.clustering.pictures import by_count

HEADINGS = {
    "component": msg("Component"),
    "weight": msg("Weight"),
    "row": msg("Row"),
    "log_likelihood": msg("Log-likelihood"),
    "bic": msg("BIC"),
}


def climb(moment: Moment, start: int) -> Figure:
    """The log-likelihood and its lower bound through one start."""
    n = min(map(len, moment.trace.values()))
    steps = np.flatnonzero(np.array(moment.trace["start"][:n]) == start)
    likelihood, bound = (np.array(moment.trace[name][:n])[steps] for name in ("likelihood", "F"))
    series = [Series(msg("lower bound F"), bound, class_colours(2)[1]), Series(msg("log-likelihood"), likelihood)]
    figure = curves(np.arange(len(steps)) / 2, series, msg("round"), msg("log-likelihood"), dotted=len(steps) <= 40)
    cursor = Rule("cursor", (np.count_nonzero(steps < moment.number) - 1) / 2, INK)
    caption = msg("E lifts F to the log-likelihood. M raises F, which pushes the log-likelihood up.")
    return replace(figure, marks=[*figure.marks, cursor], caption=caption)


def responsibility_sheet(table: pd.DataFrame, n_rows: int) -> Sheet:
    caption = msg("The probability that each row came from each component.")
    if len(table) < n_rows:
        caption = msg("{caption} These are the first {rows} rows.", caption=caption, rows=len(table))
    headings = {name: msg("P({number})", number=number) for number, name in enumerate(table.columns[2:], 1)}
    return Sheet(table.round(4), caption, headings=HEADINGS | headings)


def criteria(table: pd.DataFrame, chosen: int) -> Figure:
    """Fits that collapsed are left out, unless all did."""
    bic = table["bic"].mask(table["collapsed"].gt(0) & table["collapsed"].eq(0).any())
    caption = msg("BIC is lowest at {count}.", count=int(table["n_components"][bic.idxmin()]))
    if bic.isna().any():
        caption = msg("{caption} Fits with a collapsed component are left out.", caption=caption)
    series = Series(HEADINGS["bic"], bic.to_numpy())
    return by_count(table["n_components"].to_numpy(), series, caption, "n_components", chosen)
