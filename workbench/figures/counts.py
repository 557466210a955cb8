"""Bar charts of how often labels occur. Bars lie flat, so that long labels fit."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.charts import MOST_BARS, segments
from workbench.figures.figure import Axis, Figure, Key, axis_of
from workbench.figures.marks import Boxes, Line
from workbench.figures.palette import INK

MOST_PARTS = 12


def stacked_bars(counts: Ints, name: Text, labels: Sequence[str], keys: Sequence[Key], x: Axis | None = None) -> Figure:
    """A bar for each row of `counts`, in parts. Given `x`, an axis of percentages, every bar is of full length."""
    totals = counts.sum(axis=1)
    bars, parts = _commonest(totals, MOST_BARS)[::-1], _commonest(counts.sum(axis=0), MOST_PARTS)
    shown = counts[np.ix_(bars, parts)]
    shares = shown / np.maximum(totals[bars, None], 1)
    lengths = 100 * shares if x else shown
    bar, part = np.nonzero(shown)
    ends = np.cumsum(lengths, axis=1)[bar, part]

    def describe(box: int) -> Text:
        cell, label = (bar[box], part[box]), labels[bars[bar[box]]]
        if len(keys) == 1:
            return msg("{name}: {value}", name=label, value=shown[cell])
        found = {"count": shown[cell], "share": shares[cell]}
        return msg("{label}, {part}: {count} ({share:.1%})", label=label, part=keys[parts[cell[1]]].label, **found)

    boxes = Boxes(
        "bars",
        np.column_stack([ends - lengths[bar, part], ends, bar - 0.36, bar + 0.36]),
        [keys[one].colour for one in parts[part]],
        opacities=0.62,
        texts=[f"{length:.0f}%" if x else f"{length:,}" for length in lengths[bar, part]],
        describe=describe,
    )
    return Figure(
        [boxes],
        x or Axis(msg("rows"), 0, 1.05 * max(totals.max(), 1)),
        axis_of(name, [labels[one] for one in bars]),
        legend=[keys[one]._replace(symbol="box") for one in parts] if len(keys) > 1 else (),
        caption=msg("Only the commonest labels are shown.") if shown.size < counts.size else "",
    )


def percentages(name: str) -> Axis:
    return Axis(msg("{name}, % of each bar", name=name), 0, 102)


def against_expected(observed: Ints, expected: Floats, name: Text, labels: Sequence[str], colour: str) -> Figure:
    figure = stacked_bars(observed[:, None], name, labels, [Key("", colour)])
    due = expected[_commonest(observed, MOST_BARS)[::-1]]
    at = np.arange(len(due))
    return Figure(
        [
            *figure.marks,
            Line("expected", segments(due, due), segments(at - 0.44, at + 0.44), INK, name=msg("expected")),
        ],
        figure.x._replace(label=msg("cases"), high=max(figure.x.high, 1.05 * due.max())),
        figure.y,
        legend=[Key(msg("observed"), colour, "box"), Key(msg("expected"), INK, "line")],
        caption=figure.caption,
    )


def _commonest(totals: Ints, most: int) -> Ints:
    """In their own order."""
    return np.sort(np.argsort(-totals, kind="stable")[:most])
