"""A tree as a node-link diagram."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.messages import Text
from workbench.figures.figure import Key, Picker


class Layout(NamedTuple):
    nodes: Ints
    """The nodes that no fold hides, by depth and then from left to right."""
    x: Floats
    """For every node, from 0 to 1."""
    room: Floats
    """For every node, the distance to its nearest neighbour at the same depth."""


class Card(NamedTuple):
    title: Text
    detail: Text
    branch: Text
    """The answer that leads here from the parent."""


@dataclass(frozen=True, eq=False)
class Diagram:
    parents: Ints
    depths: Ints
    layout: Layout
    is_split: Mask
    weights: Floats
    colours: Sequence[str]
    colour_index: Ints
    shares: Floats | None
    """(nodes, colours): the class mix."""
    card: Callable[[int], Card]
    describe: Callable[[int], Text]
    folded: frozenset[int]
    path: Sequence[int]
    """Lit, from the root to the node in focus."""
    legend: Sequence[Key]
    caption: Text
    pickers: Sequence[Picker] = ()


def lay_out(parents: Ints, depths: Ints, folded: Collection[int]) -> Layout:
    """Children share their parent's width. Siblings must be adjacent, after their parent."""
    n = len(parents)
    is_open, shown = np.ones(n, bool), np.ones(n, bool)
    is_open[[node for node in folded if node < n]] = False
    levels = np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths))[:-1])
    for depth, level in enumerate(levels[1:], 1):
        shown[level] = shown[parents[level]] & is_open[parents[level]]
        levels[depth] = level[shown[level]]
    levels = [level for level in levels if len(level)]
    families = [np.flatnonzero(np.diff(parents[level], prepend=-1)) for level in levels]

    leaves, room = np.ones(n), np.ones(n)
    for level, firsts in zip(levels[:0:-1], families[:0:-1], strict=True):
        leaves[parents[level[firsts]]] = np.add.reduceat(leaves[level], firsts)
    # In a large tree, small branches get more than their share, so that the top of it stays readable.
    claim, left, width = leaves ** (1 if leaves[0] <= 6 else 0.6), np.zeros(n), np.ones(n)
    for level, firsts in zip(levels[1:], families[1:], strict=True):
        sizes = np.diff(firsts, append=len(level))
        before, total = np.cumsum(claim[level]) - claim[level], np.add.reduceat(claim[level], firsts)
        unit = width[parents[level]] / np.repeat(total, sizes)
        left[level] = left[parents[level]] + (before - np.repeat(before[firsts], sizes)) * unit
        width[level] = claim[level] * unit
    x = left + width / 2
    for depth, level in enumerate(levels):
        levels[depth] = level = level[np.argsort(x[level])]
        room[level] = nearest_gaps(x[level], 1)
    return Layout(np.concatenate(levels), x, room)


def nearest_gaps(x: Floats, width: float) -> Floats:
    """For positions in order, the distance to the nearer neighbour, or twice that to the edge."""
    gaps = np.diff(np.concatenate([-x[:1], x, 2 * width - x[-1:]]))
    return np.minimum(gaps[:-1], gaps[1:])
