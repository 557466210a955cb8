"""The racers' paths on the contours of the loss."""

from functools import partial
from typing import Any

import numpy as np

from workbench.algorithms.descent.section import MOST_ROWS, Section
from workbench.core.arrays import Floats
from workbench.core.messages import Text, hinted, msg
from workbench.figures.figure import Axis, Figure, Key, Picker
from workbench.figures.marks import Band, Line, Mark, Points, Symbol
from workbench.figures.palette import INK, MUTED
from workbench.figures.view import Choices
from workbench.methods.descent.costs import COLOURS, keys
from workbench.methods.descent.diagnosis import needs_scaling
from workbench.methods.descent.weights import Weights

MOST_DOTS = 40
SHOWN_RISE = 30
"""A path is kept in view until its loss is this many times the first."""


def landscape(weights: Weights, choices: Choices) -> Figure:
    """With more than two weights, the contours are those of the slice through the leader at this step."""
    race, bowl, start = weights.race, weights.race.bowl, weights.race.start
    output, (i, j), pickers = _chosen(weights, choices)
    origin, unit = weights.shown(np.zeros(bowl.shape))[output, [i, j]], weights.sign * bowl.scale

    def places(*thetas: Floats) -> Floats:
        return origin + unit * np.array([(theta[output, i], theta[output, j]) for theta in thetas])

    aim, highest = bowl.aim(start), SHOWN_RISE * max(start.loss, 0.5)
    knows_best = not bowl.n_classes and bowl.condition is not None and not bowl.is_collinear
    landmarks = [np.zeros(bowl.shape), aim] if knows_best or needs_scaling(bowl) else [np.zeros(bowl.shape)]
    visited = [one.point.theta for racer in race.racers for one in racer.path[:] if one.point.loss <= highest]
    corners = _square_around(places(*landmarks, *visited))
    through = race.leader.point if race.leader.point.loss <= highest else start
    section, anchor = Section(bowl, through, output, [i, j]), places(through.theta)
    marks, legend = _rings(anchor + unit * section.contours((corners - anchor) / unit)), keys(race)
    if knows_best:
        marks.append(_dots("best", places(aim), INK, 13, "cross"))
        legend.append(Key(msg("least squares"), INK, "cross"))
    marks.append(_dots("start", places(start.theta), INK, 15, "ring"))
    for racer in sorted(race.racers, key=lambda racer: (racer.size, -racer.optimiser.rule)):  # the plainest on top
        path = _within_reach(places(*(one.point.theta for one in racer.path[: race.step + 1])), corners)
        marks += _path(racer.name, path, dotted=not racer.is_noisy)
    labels = [msg("coefficient of {name}", name=weights.terms[term]) if term else msg("intercept") for term in (i, j)]
    return Figure(
        marks,
        *map(Axis, labels, corners.min(axis=0), corners.max(axis=0)),
        legend=legend,
        caption=_caption(weights, section, through is start),
        pickers=pickers,
        on_click=partial(_start_at, weights, output, [i, j], np.ptp(corners[:, 0]) / 1000),
    )


def _chosen(weights: Weights, choices: Choices) -> tuple[int, list[int], list[Picker]]:
    """At first, the two largest weights; or, to show what scaling is for, the intercept and the steepest."""
    bowl, names = weights.race.bowl, weights.terms
    sizes = np.abs(bowl.aim(weights.race.start))
    classes: dict[int, Text] = dict(enumerate(weights.classes))
    output = choices["weight class"] if choices.get("weight class") in classes else int(sizes.sum(axis=1).argmax())
    if len(names) == 2 or needs_scaling(bowl):
        first = [0, 1 + int(np.hypot(bowl.means, bowl.spreads).argmax())]
    else:
        first = sorted((1 + np.argsort(-sizes[output, 1:] * bowl.spreads)[:2]).tolist())
    options: dict[int, Text] = dict(enumerate(names)) | {0: msg("intercept")}
    x = choices["weight x"] if choices.get("weight x") in options else first[0]
    y = next(term for term in (choices.get("weight y"), *first[::-1]) if term in options and term != x)
    pickers = [Picker("weight class", msg("class"), classes, output)] if classes else []
    if len(names) > 2:
        others = {term: name for term, name in options.items() if term != x}
        pickers += [Picker("weight x", "x", options, x), Picker("weight y", "y", others, y)]
    return output, [x, y], pickers


def _square_around(places: Floats) -> Floats:
    """The corners of a view with one scale on both axes: stretching either would hide a valley."""
    low, high = places.min(axis=0), places.max(axis=0)
    half = 0.62 * max(*(high - low), 1e-6 * np.abs(high).max()) or 1
    return (low + high) / 2 + half * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


def _within_reach(path: Floats, corners: Floats) -> Floats:
    """A diverging path is cut once it is far out of view."""
    distances = np.abs(path - corners.mean(axis=0)).max(axis=1) / (40 * np.ptp(corners[:, 0]))
    if distances.max() <= 1:
        return path
    end = int((distances > 1).argmax())
    return np.vstack([path[:end], path[end - 1] + (path[end] - path[end - 1]) / distances[end]])


def _rings(rings: Floats) -> list[Mark]:
    """The shading deepens towards the bottom."""
    shades: list[Mark] = [
        Band(f"shade {level}", x, y, np.full(len(x), y[0]), MUTED, 0.04)
        for level, (x, y) in enumerate(rings.transpose(0, 2, 1))
    ]
    lines = np.pad(rings, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    return [*shades, Line("contours", lines[:, 0], lines[:, 1], MUTED, width=0.6)]


def _path(name: str, path: Floats, dotted: bool) -> list[Mark]:
    colour = COLOURS[name]
    return [
        Line(f"{name} path", path[:, 0], path[:, 1], colour, width=1.6),
        _dots(f"{name} steps", path[: MOST_DOTS * dotted], colour, 5),
        _dots(f"{name} now", path[-1:], colour, 11),
    ]


def _dots(key: str, places: Floats, colour: str, size: float, symbol: Symbol = "dot") -> Points:
    return Points(key, places[:, 0], places[:, 1], [colour], symbol=symbol, size=size)


def _caption(weights: Weights, section: Section, is_through_start: bool) -> Text:
    caption = hinted("", msg("Click to start elsewhere."))
    if weights.race.start.theta.size > 2 and is_through_start:
        caption = msg("A slice through the start; the paths are projected on it. {rest}", rest=caption)
    elif weights.race.start.theta.size > 2:
        caption = msg("A slice through the current model; the paths are projected on it. {rest}", rest=caption)
    if section.is_sampled:
        caption = msg("Shape from {n} rows. {rest}", n=MOST_ROWS, rest=caption)
    return msg("Features are scaled. {rest}", rest=caption) if weights.preparation.scaler else caption


def _start_at(weights: Weights, output: int, terms: list[int], slack: float, x: float, y: float) -> dict[str, Any]:
    """The weights that are not on the axes start where they did."""
    shown = weights.shown(weights.race.start.theta)
    shown[output, terms] = x, y
    return {"start": weights.as_start(shown, slack)}
