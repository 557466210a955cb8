"""How one column's values are spread."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, counted, msg
from workbench.figures.charts import MOST_BARS, unit_axis
from workbench.figures.figure import Axis, Figure, axis_of, axis_over
from workbench.figures.marks import Boxes, Rule
from workbench.figures.palette import ACCENT, INK, class_colours

BINS = 24
MOST_LEVELS_SHOWN = 6


def histogram(values: Floats, label: Text, caption: Text = "") -> Figure:
    """`values` has no gaps."""
    x = axis_over(label, values, margin=0.02)
    counts, edges = np.histogram(values, np.linspace(x.low, x.high, BINS + 1))
    y = Axis(msg("rows"), 0, 1.08 * max(int(counts.max()), 1))
    return Figure([histogram_bars(counts, edges, ACCENT)], x, y, caption=caption)


def placed(value: float, values: Floats, label: Text) -> Figure:
    """Where one value stands among those of a column."""
    figure = histogram(values[~np.isnan(values)], label, msg("The line is the prediction, among the known values."))
    x = axis_over(label, figure.x.low, figure.x.high, value, margin=0.02)
    return replace(figure, marks=[*figure.marks, Rule("value", value, INK, dashed=False)], x=x)


def chances(labels: Sequence[str], shares: Floats) -> Figure:
    """The likeliest classes, in their own order from the top, so that the bars keep their places."""
    shown = np.sort(np.argsort(-shares, kind="stable")[:MOST_BARS])[::-1]
    at, colours = np.arange(len(shown)), class_colours(len(labels))
    bars = Boxes(
        "bars",
        np.column_stack([0 * at, shares[shown], at - 0.35, at + 0.35]),
        [colours[code] for code in shown],
        texts=[f"{share:.1%}" for share in shares[shown]],
    )
    return Figure([bars], unit_axis(msg("probability")), axis_of("", [labels[code] for code in shown]))


def histogram_bars(counts: Ints, edges: Floats, colour: str) -> Boxes:
    gap = (edges[1] - edges[0]) / 20

    def describe(bar: int) -> Text:
        return counted(
            "{n} row from {low} to {high}",
            "{n} rows from {low} to {high}",
            int(counts[bar]),
            low=edges[bar],
            high=edges[bar + 1],
        )

    extents = np.column_stack([edges[:-1] + gap, edges[1:] - gap, 0 * counts, counts])
    return Boxes("bars", extents, [colour] * len(counts), describe=describe)


def level_counts(labels: Sequence[str], counts: Ints, caption: Text = "") -> Figure:
    """The commonest levels, in their own order from the top."""
    shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS_SHOWN])[::-1]
    at = np.arange(len(shown))

    def describe(bar: int) -> Text:
        return msg("{name}: {value}", name=labels[shown[bar]], value=counts[shown[bar]])

    bars = Boxes(
        "bars", np.column_stack([0 * at, counts[shown], at - 0.35, at + 0.35]), [ACCENT] * len(at), describe=describe
    )
    return Figure(
        [bars],
        Axis("", 0, 1.05 * counts.max()),
        axis_of("", [labels[level] for level in shown]),
        caption=caption,
    )
