"""Painting a tree so that all of it fits: a node is a card where there is room, and a dot where there is not."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats, Ints
from workbench.figures.charts import segments
from workbench.figures.diagram import Diagram, nearest_gaps
from workbench.figures.marks import Line, Points, Symbol
from workbench.ui.pictures.painting import Mapping, paint, pen
from workbench.ui.pictures.tree_card import CARD_HEIGHT, look_of, paint_card

NARROWEST_CARD, ROOMY_CARD, WIDEST_CARD = 58, 76, 190
FULL_LEVEL, TALLEST_LEVEL, FLATTEST_LEVEL = 66, 104, 9
MOST_DOTS = 2500


class Placed(NamedTuple):
    """In pixels, for every node."""

    x: Floats
    y: Floats
    widths: Floats
    """Zero for a dot."""
    visible: Ints


def level_positions(diagram: Diagram, size: QSizeF) -> tuple[Floats, int]:
    """The middle of each level, and how many levels have cards. The deep and crowded ones give way first."""
    nodes, _, room = diagram.layout
    counts, height = np.bincount(diagram.depths[nodes]), size.height()
    n_roomy = np.bincount(diagram.depths[nodes], room[nodes] * size.width() >= ROOMY_CARD)
    has_cards = (counts * ROOMY_CARD <= size.width()) | (3 * n_roomy >= counts)
    n_fitting = (height - FLATTEST_LEVEL * len(counts)) // (FULL_LEVEL - FLATTEST_LEVEL)
    n_full = min(max(int(n_fitting), 2), int(np.append(has_cards, False).argmin()))
    rest = (height - n_full * FULL_LEVEL) / max(len(counts) - n_full, 1)
    if n_full == len(counts) or rest > FULL_LEVEL:
        heights = np.full(len(counts), min(height / len(counts), TALLEST_LEVEL))
    else:
        heights = np.where(np.arange(len(counts)) < n_full, FULL_LEVEL, max(rest, 0.01))
    return np.cumsum(heights) - heights / 2, n_full


def place(diagram: Diagram, sheet: QRectF, window: QRectF) -> Placed:
    """`sheet` is where the whole tree would lie, of which `window` is in view."""
    nodes, x, room = diagram.layout
    levels, n_full = level_positions(diagram, sheet.size())
    x, room = x * sheet.width(), room * sheet.width()
    for level in np.split(nodes, np.cumsum(np.bincount(diagram.depths[nodes])))[:n_full]:
        if (spacing := min(sheet.width() / len(level), 1.5 * ROOMY_CARD)) >= ROOMY_CARD:
            x[level] = _pushed_apart(x[level], spacing, sheet.width())
            room[level] = nearest_gaps(x[level], sheet.width())
    x, y = sheet.left() + x, sheet.top() + levels[np.minimum(diagram.depths, len(levels) - 1)]
    widths = np.minimum(room - 4, WIDEST_CARD)
    widths[(widths < NARROWEST_CARD) | (diagram.depths >= n_full)] = 0
    above, reach = diagram.parents[nodes], window.adjusted(-WIDEST_CARD, -CARD_HEIGHT, WIDEST_CARD, CARD_HEIGHT)
    in_view = (np.maximum(x[nodes], x[above]) > reach.left()) & (np.minimum(x[nodes], x[above]) < reach.right())
    nodes = nodes[in_view & (y[nodes] > reach.top()) & (y[above] < reach.bottom())]
    if len(nodes) > MOST_DOTS:  # nodes that share a few pixels look like one
        cells = np.round(x[nodes] / 3) * 1e5 + np.round(y[nodes] / 3)
        nodes = nodes[np.sort(np.unique(cells, return_index=True)[1])]
    return Placed(x, y, widths, nodes)


def _pushed_apart(x: Floats, spacing: float, width: float) -> Floats:
    """The nearest positions, in the same order, that are at least `spacing` apart."""
    steps = spacing * (np.arange(len(x)) + 0.5)
    slack = (np.maximum.accumulate(x - steps) + np.minimum.accumulate((x - steps)[::-1])[::-1]) / 2
    return np.clip(slack, 0, width - spacing * len(x)) + steps


def paint_tree(painter: QPainter, diagram: Diagram, placed: Placed, window: QRectF) -> None:
    x, y, widths, visible = placed
    pixels = Mapping((window.left(), window.right(), window.bottom(), window.top()), window)
    half = np.where(widths > 0, CARD_HEIGHT / 2, 0)
    cards, dots = visible[widths[visible] > 0], visible[widths[visible] == 0]

    def edges(nodes: Ints, colour: str, width: float) -> None:
        above = diagram.parents[nodes]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(
            Line(
                "",
                segments(x[above], x[nodes]),
                segments(y[above] + half[above], y[nodes] - half[nodes]),
                colour,
                width=width,
            ),
            painter,
            pixels,
        )

    edges(dots, "edge", 1)
    for node in cards[cards > 0]:
        parent = diagram.parents[node]
        painter.setPen(pen("edge", 1 + 5 * diagram.weights[node] / diagram.weights[0]))
        painter.drawLine(QLineF(x[parent], y[parent] + half[parent], x[node], y[node] - half[node]))
    lit = np.intersect1d(np.array(diagram.path, int), diagram.layout.nodes)
    edges(lit[1:], "accent", 2.5)
    size = 9 if len(dots) < 150 else 6
    kinds: dict[Symbol, Ints] = {"ring": dots[diagram.is_split[dots]], "dot": dots[~diagram.is_split[dots]]}
    for symbol, some in kinds.items():
        paint(
            Points("", x[some], y[some], diagram.colours, diagram.colour_index[some], symbol=symbol, size=size),
            painter,
            pixels,
        )
    ringed = [node for node in (*diagram.path[-1:], *diagram.folded) if node in dots]
    paint(Points("", x[ringed], y[ringed], ["accent"], symbol="halo", size=17), painter, pixels)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for node in cards.tolist():
        paint_card(painter, QPointF(x[node], y[node]), look_of(diagram, node, widths[node], painter.fontMetrics()))
