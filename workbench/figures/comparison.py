"""Pictures of the groups and measures that a test compares."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Mask
from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, msg
from workbench.figures.charts import jitter, segments
from workbench.figures.figure import Axis, Figure, Key, axis_of, axis_over
from workbench.figures.marks import Boxes, Line, Mark, Points, Rule
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED, class_colours

MOST_JOINED = 100
MOST_STEPS = 500
MOST_JITTERS = 10_007
"""A larger group repeats them, which cannot be seen."""


class Estimates(NamedTuple):
    """An end that is not finite is not drawn."""

    name: Text
    centres: Floats
    low: Floats
    high: Floats

    def describe(self, place: int) -> Text:
        return msg("{value} [{low}, {high}]", value=self.centres[place], low=self.low[place], high=self.high[place])

    def strokes(self) -> Floats:
        return segments(*(np.where(np.isfinite(end), end, self.centres) for end in (self.low, self.high)))


def strips(
    samples: Sequence[Floats],
    keys: Sequence[Key],
    estimates: Estimates,
    labels: tuple[Text, Text],
    paired: bool = False,
) -> Figure:
    """Every value, beside its group's estimate and interval. If they are `paired`, a line joins each row's values."""
    at, ends = np.arange(len(samples)) + 0.24, np.cumsum([0, *map(len, samples)])
    group, (x, values) = np.empty(ends[-1], int), np.empty((2, ends[-1]))
    for place, sample in enumerate(samples):
        checkpoint()
        own = slice(*ends[place : place + 2])
        across = place - 0.08 + jitter(min(len(sample), MOST_JITTERS), 0.06 if paired else 0.18, place)
        group[own], values[own], x[own] = place, sample, np.resize(across, len(sample))
    marks: list[Mark] = []
    caption: Text = ""
    if paired:
        at[0] -= 0.56  # clear of the lines
        n = len(samples[0])
        rows = np.linspace(0, n - 1, min(n, MOST_JOINED)).astype(int)
        across, up = (segments(*one.reshape(-1, n)[:, rows]) for one in (x, values))
        marks.append(Line("rows", across, up, MUTED, width=0.6 if n <= MOST_JOINED / 3 else 0.25))
        caption = msg("Lines join {shown} of the {all} rows.", shown=len(rows), all=n) if len(rows) < n else ""
    marks += [
        Points("values", x, values, [key.colour for key in keys], group, size=7 if len(values) < 200 else 5),
        Line("intervals", segments(at, at), estimates.strokes(), INK),
        Points("centres", at, estimates.centres, [INK], describe=estimates.describe),
    ]
    return Figure(
        marks,
        axis_of(labels[0], [key.label for key in keys]),
        axis_over(labels[1], values.min(), values.max(), estimates.low, estimates.high),
        legend=[Key(estimates.name, INK, "line")],
        caption=caption,
    )


def against(figure: Figure, level: float) -> Figure:
    """With a line at the value that the null hypothesis claims."""
    y = axis_over(figure.y.label, level, figure.y.low, figure.y.high, margin=0.03)
    return replace(
        figure,
        marks=[Rule("claimed", level, DANGER, vertical=False), *figure.marks],
        y=y,
        legend=[*figure.legend, Key(msg("null hypothesis: {value}", value=level), DANGER, "dashes")],
    )


def forest(names: Sequence[Text], estimates: Estimates, differs: Mask) -> Figure:
    """Differences, from the top down."""
    at = np.arange(len(names), dtype=float)[::-1]
    marks: list[Mark] = [Rule("none", 0, INK)]
    for colour, rows in (MUTED, ~differs), (ACCENT, differs):
        y = np.where(rows, at, np.nan)
        marks.append(Line(f"intervals {colour}", estimates.strokes(), segments(y, y), colour))
    marks.append(Points("centres", estimates.centres, at, [MUTED, ACCENT], differs * 1, describe=estimates.describe))
    return Figure(
        marks,
        axis_over(estimates.name, 0, *estimates[1:]),
        axis_of("", names[::-1]),
        legend=[Key(msg("significant"), ACCENT), Key(msg("not significant"), MUTED)],
    )


def pair_grid(labels: Sequence[str], differences: Floats, differs: Mask) -> Figure:
    """For more pairs than a forest can name. They are in the order of `np.triu_indices`."""
    first, second = np.triu_indices(len(labels), 1)
    x, y, (higher, lower) = second - 1, len(labels) - 2 - first, class_colours(2)

    def describe(pair: int) -> Text:
        return msg("{name}: {value}", name=f"{labels[first[pair]]} − {labels[second[pair]]}", value=differences[pair])

    boxes = Boxes(
        "pairs",
        np.column_stack([x - 0.46, x + 0.46, y - 0.46, y + 0.46]),
        np.where(differs, np.where(differences > 0, higher, lower), MUTED).tolist(),
        opacities=np.select([differs, np.isfinite(differences)], [0.85, 0.15]),
        describe=describe,
    )
    legend = [Key(msg("first is higher"), higher, "box"), Key(msg("first is lower"), lower, "box")]
    return Figure(
        [boxes],
        axis_of(msg("Second"), labels[1:]),
        axis_of(msg("First"), labels[-2::-1]),
        legend=legend,
        caption=msg("Grey pairs do not differ significantly."),
    )


def profiles(lines: Sequence[Estimates], colours: Sequence[str], x: Axis, label: Text) -> Figure:
    """An interaction plot. NaN is a cell without rows."""
    marks: list[Mark] = []
    for number, (line, colour) in enumerate(zip(lines, colours, strict=True)):
        at = np.arange(len(line.centres)) + (number - (len(lines) - 1) / 2) * min(0.06, 0.4 / len(lines))
        known = np.flatnonzero(np.isfinite(line.centres))
        there = Estimates(line.name, *(one[known] for one in line[1:]))
        marks += [
            Line(f"line {number}", at, line.centres, colour),
            Line(f"intervals {number}", segments(at, at), line.strokes(), colour, width=1),
            Points(f"means {number}", at[known], there.centres, [colour], describe=there.describe),
        ]
    return Figure(
        marks,
        x,
        axis_over(label, *(one for line in lines for one in line[1:])),
        legend=[Key(line.name, colour, "line") for line, colour in zip(lines, colours, strict=True) if len(lines) > 1],
    )


def cumulative(samples: Sequence[Floats], keys: Sequence[Key], label: Text, gap_at: float) -> Figure:
    """The distribution functions of two sorted samples, and the gap between them at one place."""
    axis = axis_over(label, *(sample[[0, -1]] for sample in samples))
    marks: list[Mark] = []
    for number, (sample, key) in enumerate(zip(samples, keys, strict=True)):
        x = np.unique(np.append(sample[:: len(sample) // MOST_STEPS + 1], [gap_at, sample[-1]]))
        y = np.column_stack([sample.searchsorted(x), sample.searchsorted(x, "right")]).ravel() / len(sample)
        marks.append(Line(f"steps {number}", np.r_[axis.low, x.repeat(2), axis.high], np.r_[0, y, 1], key.colour))
    heights = np.array([sample.searchsorted(gap_at, "right") / len(sample) for sample in samples])
    marks.append(Line("gap", np.full(2, gap_at), heights, DANGER, width=3))
    legend = [*(key._replace(symbol="line") for key in keys), Key("D", DANGER, "line")]
    return Figure(marks, axis, Axis(msg("share at or below"), -0.02, 1.02), legend=legend)
