"""Pictures that serve any clustering."""

from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, hinted, msg
from workbench.core.numbers import format_score
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.marks import Band, Mark, Rule
from workbench.figures.palette import INK, class_colours
from workbench.figures.view import Content, Notice
from workbench.methods.clustering.rows import Silhouettes

MOST_KEYS, MOST_COLOURS = 12, 60


def cluster_keys(k: int) -> list[Key]:
    return [Key(str(number), colour) for number, colour in enumerate(class_colours(k), 1)] if k <= MOST_KEYS else []


def silhouette_plot(silhouettes: Silhouettes, labels: Ints, k: int) -> Content:
    if not len(values := silhouettes.of(labels)):
        return Notice(msg("A silhouette needs at least two clusters."))
    order, colours = np.lexsort((-values, labels)), class_colours(MOST_COLOURS)
    x, heights = (np.arange(2 * len(order)) + 1) // 2, np.repeat(values[order], 2)
    shades = np.repeat(labels[order] % MOST_COLOURS, 2)
    marks: list[Mark] = [
        Band(f"cluster {shade}", x, 0 * x, heights * (shades == shade), colours[shade], 0.8)
        for shade in np.unique(shades)
    ]
    return Figure(
        [*marks, Rule("mean", values.mean(), INK, vertical=False)],
        Axis(msg("rows, by cluster"), 0, len(values)),
        axis_over(msg("silhouette"), values, 0, 1),
        legend=[*cluster_keys(k), Key(msg("mean {mean}", mean=format_score(values.mean())), INK, "line")],
        caption=msg("Near 1, a row sits well in its cluster; below 0, it is closer to another."),
    )


def counts_to_try(chosen: int, n_rows: int) -> range:
    return range(1, min(max(10, chosen + 2), n_rows, 30) + 1)


def by_count(counts: Floats, series: Series, caption: Text, setting: str, chosen: int) -> Figure:
    """A score against the number of clusters, which a click chooses."""
    x = np.asarray(counts, float)
    figure = curves(x, [series], msg("clusters") if setting == "n_clusters" else msg("components"), series.name)
    return replace(
        figure,
        marks=[*figure.marks, Rule("chosen", chosen, INK)],
        caption=hinted(caption, msg("Click to choose.")),
        on_click=lambda at, _: {setting: int(np.clip(round(at), x[0], x[-1]))},
    )


def silhouette_by_count(counts: Floats, means: Floats, chosen: int) -> Figure:
    series = Series(msg("mean silhouette"), np.asarray(means))
    return by_count(counts, series, msg("Higher means better separated."), "n_clusters", chosen)
