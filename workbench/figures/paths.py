"""Pictures along a path of penalties, with the chosen one to drag."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import hinted, msg
from workbench.figures.charts import Series, curves, sheaf
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.marks import Line, Mark, Points, Rule
from workbench.figures.palette import ACCENT, INK, class_colours

MOST_NAMED, MOST_DRAWN = 10, 150


def coefficient_paths(alphas: Floats, sizes: Floats, names: Sequence[str], chosen: float) -> Figure:
    """`sizes` is (penalties, terms). The terms that are largest along the path are named."""
    x, order = np.log10(alphas), np.argsort(-np.abs(sizes).mean(axis=0), kind="stable")[:MOST_DRAWN]
    named, others = order[:MOST_NAMED], order[MOST_NAMED:]
    marks: list[Mark] = [sheaf("others", x, sizes[:, others], 1)]
    keys = [Key(names[term], colour, "line") for term, colour in zip(named, class_colours(len(named)), strict=True)]
    marks += [
        Line(f"term {term}", x, sizes[:, term], key.colour, name=key.label)
        for term, key in zip(named, keys, strict=True)
    ]
    y = axis_over(msg("standardised coefficient"), sizes[:, order], 0)
    axis, handle = _penalty(x, chosen)
    return Figure([Rule("zero", 0, vertical=False), *marks, handle], axis, y, legend=keys)


def error_by_penalty(alphas: Floats, errors: Floats, std_errors: Floats, chosen: float) -> Figure:
    x, best = np.log10(alphas), [errors.argmin()]
    figure = curves(x, [Series(msg("held out"), errors, ACCENT, std_errors)], "", "MSE", dotted=False)
    axis, handle = _penalty(x, chosen)
    return replace(
        figure,
        marks=[*figure.marks, Points("least", x[best], errors[best], size=10), handle],
        x=axis,
        caption=hinted(
            msg("Cross-validated within the training rows, ± one standard error."), msg("Drag the line to set α.")
        ),
    )


def _penalty(x: Floats, chosen: float) -> tuple[Axis, Rule]:
    axis = axis_over(msg("penalty α"), x, margin=0.02)._replace(log=True)
    place = np.clip(np.log10(chosen) if chosen else -np.inf, x.min(), x.max())
    return axis, Rule("chosen", place, INK, dashed=False, on_drag=lambda at: {"alpha": float(f"{10**at:.3g}")})
