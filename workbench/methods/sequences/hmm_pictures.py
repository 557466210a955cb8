"""Pictures of a hidden Markov model."""

from dataclasses import replace

import numpy as np

from workbench.algorithms.chains.emissions import Discrete
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.core.steps import Moment
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key, TextBox, axis_of, axis_over
from workbench.figures.marks import Band, Boxes, Line, Mark, Points
from workbench.figures.palette import ACCENT, INK, MUTED, class_colours
from workbench.figures.view import Choices
from workbench.figures.weights import weight_map
from workbench.methods.sequences.hmm_model import Described
from workbench.methods.sequences.layout import typed_number

SHOWN, SHOWN_SYMBOLS, FEW = 400, 120, 20
"""Positions."""
MOST_SYMBOL_LINES, MOST_NODES, FAINTEST = 30, 5, 0.005


def series(hmm: Described, choices: Choices) -> Figure:
    """The observations, coloured by the likeliest path. Too many symbols to list give way to the states."""
    part, at, x_axis = _stretch(hmm, choices)
    x, path, names = hmm.data.x[part], hmm.decoded[0][part], hmm.names
    if hmm.symbols is None:
        y, y_axis = x, axis_over(hmm.observation, x)
    elif len(hmm.symbols) <= MOST_SYMBOL_LINES:
        y, y_axis = np.where(x < len(hmm.symbols), x, np.nan), axis_of(hmm.observation, hmm.symbols)
    else:
        y, y_axis = path.astype(float), axis_of(msg("state"), names)
    seen, breaks = np.flatnonzero(~np.isnan(y)), np.flatnonzero(hmm.data.opens[part])

    def describe(i: int) -> Text:
        row, value = hmm.layout.table.row_number(hmm.layout.order[part][seen[i]]), hmm.text(x[seen[i]])
        return msg("row {row}: {value}, in state {name}", row=row, value=value, name=names[path[seen[i]]])

    size = 12 if len(x) <= FEW else 6
    marks = [
        Line("series", np.insert(at, breaks, np.nan), np.insert(y, breaks, np.nan), MUTED, width=0.6),
        Points("states", at[seen], y[seen], class_colours(len(names)), path[seen], size=size, describe=describe),
    ]
    boxes = [TextBox("from", msg("From position"), choices.get("from", ""), "1")] if len(hmm.data.x) > len(at) else []
    return Figure(marks, x_axis, y_axis, legend=_keys(names), pickers=boxes)


def posteriors(hmm: Described, choices: Choices) -> Figure:
    part, at, x_axis = _stretch(hmm, choices)
    edges, shares = np.column_stack([at - 0.5, at + 0.5]).ravel(), hmm.posteriors(part).repeat(2, axis=0)
    layers = zip(shares.T, shares.cumsum(axis=1).T, class_colours(len(hmm.labels)), strict=True)
    bands = [Band(colour, edges, top - share, top, colour, 0.75) for share, top, colour in layers]
    return Figure(bands, x_axis, Axis(msg("probability"), 0, 1), legend=_keys(hmm.names))


def likelihoods(moment: Moment, start: int, iteration: int) -> Figure:
    """A line for each restart. The first guesses are so poor that they would flatten the rest."""
    n = len(moment.trace["log_likelihood"])
    starts, x, y = (np.array(moment.trace[key][:n], float) for key in ("start", "iteration", "log_likelihood"))
    own, breaks, label = starts == start, np.flatnonzero(x == 0), msg("log-likelihood")
    here = own & (x == iteration)
    marks = [
        Line("others", np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), MUTED, width=1),
        Line("own", x[own], y[own], ACCENT, name=label),
        Points("cursor", x[here], y[here], [INK], symbol="ring", size=9),
    ]
    legend = [] if own.all() else [Key(msg("other starts"), MUTED, "line")]
    return Figure(
        marks, axis_over(msg("iteration"), x[own]), axis_over(label, y[(x > 0) | here], margin=0.1), legend=legend
    )


def emissions(hmm: Described) -> Figure:
    emission, names = hmm.model.emission, hmm.names
    if isinstance(emission, Discrete):
        return weight_map(emission.probabilities, msg("state"), names, msg("symbol"), hmm.symbols or [])
    means, sds = emission.means[:, None], emission.sds[:, None]
    x = np.sort(np.append(means + sds * np.linspace(-4, 4, 61), np.linspace(means.min(), means.max(), 50)))
    densities = np.exp(emission.scores(x)[0]).T
    bells = [Series(*one) for one in zip(names, densities, class_colours(len(names)), strict=True)]
    return replace(curves(x, bells, hmm.observation, msg("density"), dotted=False), legend=_keys(names))


def state_diagram(hmm: Described) -> Figure:
    """States on a circle, with an arrow for each step. With many states, a heat map."""
    steps, names = hmm.model.transition, hmm.names
    if (n := len(names)) > MOST_NODES:
        return weight_map(steps, msg("from"), names, msg("to"), names)
    nodes = -np.exp(-2j * np.pi * np.arange(n) / n) * (1 if n < 3 else -1j)  # points are complex numbers
    marks: list[Mark] = []
    places, texts, along = [], [], np.linspace(0, 1, 25)
    for source, target in np.argwhere(steps >= FAINTEST):
        start, end = nodes[source], nodes[target]
        if source == target:
            curve, place = start * (1.32 - 0.2 * np.exp(1j * np.pi * (0.3 + 1.4 * along))), start * 1.78
        else:
            way = (end - start) / abs(end - start)
            curve = (
                start + 0.27 * way + (end - start - 0.54 * way) * along + 1j * way * (0.05 + 0.4 * along * (1 - along))
            )
            place = curve[12 if n < 3 else 7] + 0.12j * way
        heading = (curve[-1] - curve[-3]) / abs(curve[-1] - curve[-3])
        stroke = np.append(
            curve, [complex(np.nan, np.nan), *(curve[-1] - 0.12 * heading * np.array([1 + 0.5j, 0, 1 - 0.5j]))]
        )
        colour, width = class_colours(n)[source], 0.8 + 2.2 * steps[source, target]
        marks.append(Line(f"{source} {target}", stroke.real, stroke.imag, colour, width=width))
        places.append(place)
        texts.append(f"{steps[source, target]:.2f}")
    marks.append(
        Points(
            "nodes",
            nodes.real,
            nodes.imag,
            class_colours(n),
            np.arange(n),
            symbol="ring",
            size=26,
            describe=names.__getitem__,
        )
    )
    written = np.append(nodes, places)
    marks.append(Boxes("texts", _around(written), [MUTED] * len(written), opacities=0, texts=[*names, *texts]))
    reach = np.append(written, 1.55 * nodes)
    x, y = (
        Axis("", min(side.min(), -0.8) - 0.3, max(side.max(), 0.8) + 0.3, [""]) for side in (reach.real, reach.imag)
    )
    return Figure(marks, x, y, keeps_shape=True)


def _around(points: Floats) -> Floats:
    return np.column_stack([points.real - 0.6, points.real + 0.6, points.imag - 0.4, points.imag + 0.4])


def _stretch(hmm: Described, choices: Choices) -> tuple[slice, Floats, Axis]:
    n, shown = len(hmm.data.x), SHOWN if hmm.symbols is None else SHOWN_SYMBOLS
    first = typed_number(choices.get("from", ""), max(n - shown, 0) + 1)
    at = np.arange(first, min(first + shown, n + 1), dtype=float)
    label = msg("position") if len(at) == n else msg("position, of {count}", count=n)
    ticks = list(map(str, range(n + 1))) if n <= FEW else []
    return slice(first - 1, first - 1 + len(at)), at, Axis(label, at[0] - 0.5, at[-1] + 0.5, ticks)


def _keys(names: list[str]) -> list[Key]:
    keys = zip(names, class_colours(len(names)), strict=True)
    return [Key(msg("state {name}", name=name) if name.isdecimal() else name, colour) for name, colour in keys]
