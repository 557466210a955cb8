"""How one column's values are spread."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, counted, msg
from workbench.figures.figure import Axis, Figure, axis_of, axis_over
from workbench.figures.marks import Boxes
from workbench.figures.palette import ACCENT

BINS = 24
MOST_LEVELS_SHOWN = 6


def histogram(values: Floats, label: Text, caption: Text = "") -> Figure:
    """`values` has no gaps."""
    x = axis_over(label, values, margin=0.02)
    counts, edges = np.histogram(values, np.linspace(x.low, x.high, BINS + 1))
    y = Axis(msg("rows"), 0, 1.08 * max(int(counts.max()), 1))
    return Figure([histogram_bars(counts, edges, ACCENT)], x, y, caption=caption)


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
