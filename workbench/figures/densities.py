"""How a feature is distributed within each class."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.figure import Axis, Figure, Key, axis_of, axis_over
from workbench.figures.marks import Boxes, Line, Mark

MOST_GROUPS = 20


def normal_grid(means: Floats, sds: Floats) -> Floats:
    """Places that resolve each curve, however narrow it is beside the others."""
    return np.unique(means[:, None] + sds[:, None] * np.linspace(-5, 5, max(1200 // len(means), 40) | 1))


def normal_log_densities(x: Floats, means: Floats, sds: Floats) -> Floats:
    """(curves, places)."""
    return -np.square((x - means[:, None]) / sds[:, None]) / 2 - np.log(sds[:, None] * np.sqrt(2 * np.pi))


def normals_over_histograms(
    means: Floats, sds: Floats, values: Floats, classes: Ints, keys: Sequence[Key], label: Text
) -> Figure:
    """A curve with no spread is left out."""
    known = ~np.isnan(values)
    reach = axis_over(label, values, means - 2.5 * sds, means + 2.5 * sds, margin=0.02)
    n_bins = int(np.clip(np.sqrt(known.sum()) * 2, 8, 40))
    edges, marks, tallest = np.linspace(reach.low, reach.high, n_bins + 1), list[Mark](), 0.0
    for code, key in enumerate(keys):
        own = values[known & (classes == code)]
        heights = np.histogram(own, edges)[0] / (max(len(own), 1) * (reach.high - reach.low) / n_bins)
        extents = np.column_stack([edges[:-1], edges[1:], 0 * heights, heights])
        marks.append(Boxes(f"rows {code}", extents, [key.colour] * n_bins, opacities=0.25))
        tallest = max(tallest, heights.max())
        if sds[code] > 0:
            x = normal_grid(means[[code]], sds[[code]])[::6]
            curve = np.exp(normal_log_densities(x, means[[code]], sds[[code]])[0])
            marks.append(Line(f"curve {code}", x, curve, key.colour, name=key.label))
            tallest = max(tallest, curve.max())
    caption = msg("The fitted curves, over the training rows.")
    return Figure(marks, reach, Axis(msg("density"), 0, 1.08 * tallest or 1), legend=keys, caption=caption)


def grouped_bars(names: Sequence[Text], shares: Floats, keys: Sequence[Key], x_label: Text, y_label: Text) -> Figure:
    """For each name, a bar per class. `shares` is (classes, names)."""
    shown = np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:MOST_GROUPS])
    code, place = np.indices((len(keys), len(shown))).reshape(2, -1)
    width, heights = 0.8 / len(keys), shares[:, shown].ravel()
    left = place - 0.4 + code * width

    def describe(i: int) -> Text:
        return msg(
            "{name} in {label}: {share:.1%}", name=names[shown[place[i]]], label=keys[code[i]].label, share=heights[i]
        )

    extents = np.column_stack([left, left + 0.94 * width, 0 * left, heights])
    return Figure(
        [Boxes("bars", extents, [keys[one].colour for one in code], describe=describe)],
        axis_of(x_label, [names[one] for one in shown] or [""]),
        Axis(y_label, 0, 1.08 * heights.max(initial=0) or 1),
        legend=keys,
        caption=msg("The largest {shown} of {all}.", shown=len(shown), all=len(names))
        if len(shown) < len(names)
        else "",
    )
