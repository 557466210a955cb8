"""A kd-tree and its search, move by move, as in Li Hang's algorithms 3.2 and 3.3."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from workbench.algorithms.neighbours.nearest import Nearest, consider
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint

LEVELS = 5
"""Of splits. A cell below them keeps all its rows, so that the tree stays small enough to follow."""


class Cell(NamedTuple):
    parent: int
    depth: int
    low: Floats
    high: Floats
    size: int
    rows: Ints
    """Those that it holds itself: the median, on which it is split, or all of a leaf's."""
    column: int = -1
    """Negative in a leaf."""
    cut: float = 0.0


class Action(Enum):
    DESCEND = auto()
    MEASURE = auto()
    """A leaf's rows."""
    CROSS = auto()
    """Back at a split, whose other side the ball reaches."""
    PRUNE = auto()
    """Back at a split, whose other side it does not reach."""
    RETURN = auto()
    """Back at a split that has no other side."""


class Move(NamedTuple):
    action: Action
    cell: int
    other: int | None
    """The child that it enters or prunes."""
    found: Nearest
    n_measured: int

    @property
    def radius(self) -> float:
        """Of the ball that holds the nearest so far; infinite until there are enough of them."""
        return float(self.found.distances[0, -1])


class KdTree:
    def __init__(self, points: Floats, levels: int = LEVELS) -> None:
        """Each split is at a median. The cells are listed level by level."""
        self.points, self.cells, everywhere = points, list[Cell](), np.full(points.shape[1], np.inf)
        self.children: dict[int, list[int | None]] = {}
        waiting = [Cell(0, 0, -everywhere, everywhere, len(points), np.arange(len(points)))]
        for number, cell in enumerate(waiting):
            checkpoint()
            if cell.depth < levels and cell.size > 1:
                column, middle = self._column(cell), cell.size // 2
                rows = cell.rows[np.argpartition(points[:, column][cell.rows], middle)]
                cell = cell._replace(rows=rows[[middle]], column=column, cut=float(points[rows[middle], column]))
                low, high = cell.low.copy(), cell.high.copy()
                low[column] = high[column] = cell.cut
                sides = (cell.low, high, rows[:middle]), (low, cell.high, rows[middle + 1 :])
                self.children[number] = [len(waiting), len(waiting) + 1 if middle + 1 < cell.size else None]
                waiting += [Cell(number, cell.depth + 1, a, b, len(own), own) for a, b, own in sides if len(own)]
            self.cells.append(cell)

    def _column(self, cell: Cell) -> int:
        """Two columns take turns. More would never all get one, so the widest spread is taken."""
        if self.points.shape[1] <= 2:
            return cell.depth % self.points.shape[1]
        some = self.points[cell.rows[:: -(-cell.size // 200)]]
        return int(np.abs(some - np.median(some, axis=0)).mean(axis=0).argmax())

    def search(self, query: Floats, p: float, k: int) -> list[Move]:
        found, n_measured = Nearest.empty(1, k), 0

        def move(action: Action, number: int, other: int | None = None) -> Move:
            return Move(action, number, other, Nearest(found.distances.copy(), found.rows.copy()), n_measured)

        def visit(number: int) -> Iterator[Move]:
            nonlocal n_measured
            cell = self.cells[number]
            near = far = None
            if number in self.children:
                near, far = self.children[number][:: 1 if query[cell.column] < cell.cut else -1]
            if near is not None:
                yield move(Action.DESCEND, number, near)
                yield from visit(near)
            for rows in np.split(cell.rows, range(1000, len(cell.rows), 1000)):
                consider(query[None], np.zeros(1, np.intp), self.points, rows[None], p, *found)
            n_measured += len(cell.rows)
            if far is None:
                yield move(Action.RETURN if number in self.children else Action.MEASURE, number)
            elif abs(query[cell.column] - cell.cut) > found.distances[0, -1]:
                yield move(Action.PRUNE, number, far)
            else:
                yield move(Action.CROSS, number, far)
                yield from visit(far)

        return list(visit(0))
