"""Clusters of pictures or sounds, shown by their members."""

from collections.abc import Callable

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, msg, sentences
from workbench.figures.figure import Figure
from workbench.figures.gallery import coloured, gallery
from workbench.figures.view import Panel, Tab
from workbench.methods.clustering.rows import Rows

MOST_CLUSTERS = 12
SHOWN: dict[Text, float] = {msg("nearest"): 0, "25%": 0.25, "50%": 0.5, "75%": 0.75, msg("farthest"): 1}
"""Members, by the share of their cluster that is nearer its mean."""


def portrait_tabs(rows: Rows, labels: Callable[[], Ints]) -> list[Tab]:
    """None, unless the rows are files."""
    panel = Panel("portraits", msg("Members"), lambda _: _portraits(rows, labels()))
    return [Tab("portraits", msg("Members"), [panel])] if rows.media else []


def _portraits(rows: Rows, labels: Ints) -> Figure:
    assert rows.media
    media, sizes = rows.media if rows.has_pixels else rows.media.in_detail(), np.bincount(labels)
    clusters = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_CLUSTERS, np.count_nonzero(sizes))])

    def line(cluster: int) -> list[Floats]:
        checkpoint()
        members = media.beside(np.empty((sizes[cluster], 0)), rows.positions[labels == cluster])
        order = np.argsort(np.square(members - (mean := members.mean(axis=0))).sum(axis=1), kind="stable")
        tiles = np.reshape(
            [mean, *members[order[[round(at * (len(order) - 1)) for at in SHOWN.values()]]]], (-1, *media.shape)
        )
        return [tile if rows.has_pixels else coloured(tile[:, :, 0]) for tile in tiles]

    remarks = [msg("Each cluster, with its size: its mean, and then members that are ever farther from it.")]
    if not rows.has_pixels:
        remarks.append(msg("Time runs to the right, and pitch upwards."))
    if len(clusters) < np.count_nonzero(sizes):
        remarks.append(msg("These are the {count} largest.", count=len(clusters)))
    names, parts = [f"{cluster + 1} ({sizes[cluster]:,})" for cluster in clusters], [msg("mean"), *SHOWN]
    tiles, caption = list(map(line, clusters)), sentences(*remarks)
    if len(names) < len(parts):  # the longer side runs across, as the panel's does
        return gallery(tiles, names, parts, caption=caption)
    return gallery(list(zip(*tiles, strict=True)), parts, names, caption=caption)
