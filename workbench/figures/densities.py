"""How a feature is distributed within each class."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.figure import Axis, Figure, Key, Picker, axis_of, axis_over
from workbench.figures.marks import Band, Boxes, Line, Mark, Rule
from workbench.figures.palette import INK
from workbench.figures.spread import bin_edges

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
    edges = bin_edges(values[known] if known.any() else means, known.sum())
    reach, marks, tallest = (
        axis_over(label, edges, means - 2.5 * sds, means + 2.5 * sds, margin=0.02),
        list[Mark](),
        0.0,
    )
    for code, key in enumerate(keys):
        own = values[known & (classes == code)]
        heights = np.histogram(own, edges)[0] / (max(len(own), 1) * np.diff(edges))
        extents = np.column_stack([edges[:-1], edges[1:], 0 * heights, heights])
        marks.append(Boxes(f"rows {code}", extents, [key.colour] * len(heights), opacities=0.25))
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


def error_areas(
    x: Floats,
    heights: Floats,
    decided: Ints,
    keys: Sequence[Key],
    label: Text,
    caption: Text,
    pickers: Sequence[Picker],
) -> Figure:
    """Each class's curve, shaded wherever another class is decided on. `heights` is (classes, places)."""
    marks, legend, widths = list[Mark](), [], np.gradient(x)
    for code, (key, height) in enumerate(zip(keys, heights, strict=True)):
        wrong = height * (decided != code)
        marks.append(Band(f"error {code}", x, 0 * x, wrong, key.colour, 0.5))
        marks.append(Line(f"curve {code}", x, height, key.colour, name=key.label))
        legend.append(
            key._replace(
                label=msg("{error:.1%} of “{label}” missed", label=key.label, error=wrong @ widths / (height @ widths))
            )
        )
    is_visible = (heights > 2e-3 * heights.max(axis=1, keepdims=True)).any(axis=0)
    borders = np.flatnonzero(np.diff(decided))
    marks += [Rule(f"border {number}", x[place : place + 2].mean(), INK) for number, place in enumerate(borders)]
    across, up = axis_over(label, x[is_visible], margin=0.02), Axis(msg("prior × density"), 0, 1.08 * heights.max())
    return Figure(marks, across, up, legend=legend, caption=caption, pickers=pickers)
