"""What is drawn from a least-squares fit's coefficients."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.messages import msg
from workbench.figures.charts import MOST_BARS
from workbench.figures.comparison import Estimates, forest
from workbench.figures.figure import Key
from workbench.figures.marks import Mark, Ribbon
from workbench.figures.palette import ACCENT, MUTED
from workbench.figures.view import Content, Notice
from workbench.methods.plane import Plane
from workbench.methods.regression.coefficients import Coefficients
from workbench.methods.regression.runner import sheet

SOURCES = msg("Model"), msg("Residual"), msg("Total")


def bands(coefficients: Coefficients, plane: Plane) -> tuple[list[Mark], list[Key]]:
    inference, fitted, level = coefficients.inference, coefficients.fitted, 100 * coefficients.confidence

    def band(noise: float, x: Floats) -> tuple[Floats, Floats]:
        X = fitted.training.preparation.apply(plane.lift(x, x))
        reach = inference.critical(coefficients.confidence) * np.hypot(inference.mean_errors(X), noise)
        middle = fitted.model.predict(X).values
        return middle - reach, middle + reach

    marks: list[Mark] = [
        Ribbon("prediction band", partial(band, np.sqrt(inference.variance)), MUTED, 0.13),
        Ribbon("confidence band", partial(band, 0), ACCENT, 0.3),
    ]
    return marks, [
        Key(msg("{level:g}% for the mean", level=level), ACCENT, "box"),
        Key(msg("{level:g}% for a new row", level=level), MUTED, "box"),
    ]


def anova_sheet(coefficients: Coefficients) -> Content:
    table = coefficients.anova().assign(source=list(SOURCES))
    if not coefficients.inference.has_errors:
        return sheet(table)
    table = pd.concat([table[:1], coefficients.effects().rename(columns={"term": "source"}), table[1:]])
    return sheet(table, msg("Each feature is tested as a whole, with the others kept."))


def largest_terms(coefficients: Coefficients) -> Content:
    is_standard = "standardised" in coefficients.table
    sizes = coefficients.table["standardised" if is_standard else "estimate"].dropna()
    sizes = sizes[sizes.abs().nlargest(MOST_BARS).index]
    if sizes.empty:
        return Notice(msg("No term has a coefficient."))
    table = coefficients.table.loc[sizes.index]
    reach = ((table.get("ci_high", np.nan) / table["estimate"] - 1) * sizes).abs()
    label = msg("standardised coefficient") if is_standard else msg("coefficient")
    estimates = Estimates(label, sizes.to_numpy(), (sizes - reach).to_numpy(), (sizes + reach).to_numpy())
    figure = forest(list(table["term"]), estimates, (reach < sizes.abs()).to_numpy())
    return replace(figure, caption=msg("With {level:g}% intervals.", level=100 * coefficients.confidence))
