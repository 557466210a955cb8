"""The samplers' pictures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.algorithms.sampling.survey import Survey
from workbench.core.arrays import Floats
from workbench.core.messages import msg
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.marks import Boxes, Curve, Field, Line, Mark, Points, Rule, Surface
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED, class_colours
from workbench.figures.view import Choices
from workbench.methods.sampling.density import VARIABLES, Density
from workbench.methods.sampling.draws import QUICK_DRAWS, Draws

SHADES = None, "#7a5cd0"
ACCEPTED, REFUSED = Key(msg("accepted"), ACCENT), Key(msg("refused"), DANGER, "ring")
N_BINS, MOST_TRACED, MOST_LAGS = 40, 1200, 200


def span(found: Survey, axis: int, *also: Floats | float) -> Axis:
    """The bulk of the density, without a heavy tail."""
    inner, outer = found.quantiles(axis, 0.05, 0.95), found.quantiles(axis, 0.001, 0.999)
    room = 1.2 * (inner[1] - inner[0])
    return axis_over(VARIABLES[axis], np.clip(outer, inner[0] - room, inner[1] + room), *also, margin=0.1)


def log_unit(found: Survey) -> float:
    """Heights are drawn as the density is written, unless that is too large or small for a float."""
    top = float(found.logs.max())
    return top if abs(top) > 200 else 0.0


def heights(found: Survey, logs: Floats) -> Floats:
    return np.exp(np.minimum(logs - log_unit(found), 300))


def over_density(density: Density, marks: Sequence[Mark], *also: Floats, top: float = 0.0, **options: Any) -> Figure:
    """Shading for two variables, and a curve for one. `also` are values of x, and of y, to keep in view."""
    found, log_density = density.survey, density.survey.program.log_density
    axes = [span(found, axis, *also[axis : axis + 1]) for axis in found.axes]
    peak = found.logs[found.weighed[0] > 1e-7].max()
    if len(axes) == 2:

        def field(x: Floats, y: Floats) -> Field:
            return Field(np.nan_to_num(np.exp(0.5 * np.minimum(log_density(x, y) - peak, 0))))

        ground: Mark = Surface("density", field, SHADES)
    else:
        ground = Curve("density", lambda x: heights(found, log_density(x, x)), INK)
        axes.append(axis_over(msg("density"), 0, heights(found, peak), top))
    return Figure([ground, *marks], axes[0], axes[1], **{"caption": density.formula, **options})


def verdicts(x: Floats, y: Floats, is_accepted: Floats, size: float) -> list[Mark]:
    return [
        Points("refused", x[is_accepted == 0], y[is_accepted == 0], [DANGER], symbol="halo", size=size),
        Points("accepted", x[is_accepted == 1], y[is_accepted == 1], [ACCENT], size=size),
    ]


def marginal(density: Density, draws: Draws, axis: int, _: Choices) -> Figure:
    found, values = density.survey, draws.thinned(QUICK_DRAWS)[axis]
    x = span(found, axis)
    counts, edges = np.histogram(values, N_BINS, (x.low, x.high))
    bars = counts / max(values.size, 1) / np.diff(edges)
    marks: list[Mark] = [
        Boxes("bins", np.column_stack([edges[:-1], edges[1:], 0 * bars, bars]), [ACCENT] * N_BINS, opacities=0.55)
    ]
    fine = np.linspace(x.low, x.high, 2 * N_BINS + 1)
    truth = np.diff(found.below(axis, fine)) / np.diff(fine)
    legend = [Key(msg("samples"), ACCENT, "box")]
    if density.is_resolved:
        marks.append(Line("truth", (fine[:-1] + fine[1:]) / 2, truth, INK, width=1.5, name=msg("true")))
        legend.append(Key(msg("true"), INK, "line"))
    y = Axis(msg("density"), 0, max(1.25 * truth.max(), 1.05 * bars.max()))
    return Figure(marks, x, y, legend=legend, caption="" if values.size else msg("No samples have been kept yet."))


def conditional(found: Survey, axis: int, given: float, drawn: float, _: Choices) -> Figure:
    x = span(found, axis, drawn)
    at = np.linspace(x.low, x.high, 300)
    logs = found.program.log_density(*(at, np.array(given))[:: 1 - 2 * axis])
    shape = np.exp(logs - np.max(logs, initial=-1e300, where=np.isfinite(logs)))
    marks = [Line("conditional", at, shape), Rule("drawn", drawn, INK, label=msg("drawn"))]
    return Figure(marks, x, Axis(msg("relative density"), 0, 1.1))


def trace(draws: Draws, axis: int, _: Choices) -> Figure:
    chains = draws.points[axis, :8]
    every = max(len(chains) * chains.shape[1] // MOST_TRACED, 1)
    at, colours = np.arange(0, chains.shape[1], every), class_colours(len(chains))
    marks: list[Mark] = [
        Line(f"chain {number}", at, chain[::every], colours[number], width=1) for number, chain in enumerate(chains)
    ]
    if 1 < draws.n_discarded < chains.shape[1]:
        marks.append(Rule("burn-in", draws.n_discarded, INK, label=msg("end of burn-in")))
    caption = msg("One draw in {n:,}.", n=every) if every > 1 else ""
    x = axis_over(msg("draw"), 0, at, margin=0.02)
    return Figure(marks, x, axis_over(VARIABLES[axis], chains[:, ::every]), caption=caption)


def autocorrelation(draws: Draws, _: Choices) -> Figure:
    if not draws.is_quick:
        draws = replace(draws, points=draws.kept[:, :, -QUICK_DRAWS // draws.kept.shape[1] :], n_discarded=0)
    found = np.array([one.autocorrelation[:MOST_LAGS] for one in draws.diagnoses])
    n_lags = max(20, 2 * int((np.minimum.accumulate(found.max(axis=0)) > 0.05).sum()))
    series = [Series(*one) for one in zip(VARIABLES, found[:, :n_lags], class_colours(2), strict=False)]
    figure = curves(np.arange(len(series[0].values)), series, msg("lag"), msg("autocorrelation"), dotted=False)
    return replace(
        figure,
        marks=[Rule("zero", 0, MUTED, vertical=False), *figure.marks],
        y=axis_over(figure.y.label, 0, 1, found[:, :n_lags]),
        caption=msg("The sooner it falls to zero, the more each sample is worth."),
    )
