"""The timeline: a kd-tree built split by split, then searched for one query."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.neighbours.estimators import Memory
from workbench.algorithms.neighbours.kd_tree import Action, KdTree, Move
from workbench.algorithms.neighbours.nearest import NO_ROW, Nearest
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number
from workbench.evaluation.training import Fitted
from workbench.methods.neighbours.query import Query


class Stage(NamedTuple):
    """How far the tour has come."""

    n_splits: int
    moves: list[Move]
    is_over: bool

    @property
    def found(self) -> Nearest:
        found = self.moves[-1].found if self.moves else Nearest.empty(1, 0)
        return found.first(int(np.count_nonzero(found.rows != NO_ROW)))

    @property
    def pruned(self) -> list[int]:
        return [move.other for move in self.moves if move.action is Action.PRUNE and move.other is not None]

    @property
    def visited(self) -> set[int]:
        entered = (move.other for move in self.moves if move.action is not Action.PRUNE and move.other is not None)
        return {0, *entered} if self.moves else set()


class Tour:
    def __init__(self, fitted: Fitted, query: Query) -> None:
        self.fitted, self.query, self.preparation = fitted, query, fitted.training.preparation
        self.memory: Memory = fitted.model
        self.tree = KdTree(self.memory.points)
        self.splits = list(self.tree.children)
        self.point = self.point_of(query)
        self.moves = self.tree.search(self.point, self.memory.metric.p, self.memory.k)

    def __len__(self) -> int:
        return len(self.splits) + len(self.moves) + 1

    def point_of(self, query: Query) -> Floats:
        return self.memory.metric.points(self.preparation.apply(query.values[None]))[0]

    def stage(self, number: int) -> Stage:
        n_splits = min(number, len(self.splits))
        return Stage(n_splits, self.moves[: number - n_splits], number >= len(self))

    def focus(self, stage: Stage) -> int | None:
        """The cell that the step is about."""
        if stage.is_over:
            return None
        if not stage.moves:
            return self.splits[stage.n_splits - 1]
        move = stage.moves[-1]
        return move.other if move.action in (Action.DESCEND, Action.CROSS) else move.cell

    def rows(self, points: Ints) -> Ints:
        """The problem's rows behind some of the tree's points; negative for those that SMOTE made."""
        return self.fitted.training.rows[self.memory.examples[points]]

    def raw(self, column: int, values: Floats) -> Floats:
        """Along a numeric column, in the data's units."""
        preparation = self.preparation
        numbers = np.zeros((len(values), len(preparation.numeric)))
        place = np.searchsorted(preparation.numeric, preparation.owners[column])
        numbers[:, place] = values
        with np.errstate(all="ignore"):  # far out, a Box-Cox scale has no inverse
            return preparation.undo(numbers)[:, place]

    def cut(self, number: int) -> str:
        """Where a cell is split, as "age = 30"."""
        cell, preparation = self.tree.cells[number], self.preparation
        name, value = [*preparation.names, "0"][cell.column], cell.cut
        if (
            not self.memory.metric.is_cosine
            and not (one := preparation.features[preparation.owners[cell.column]]).levels
        ):
            name, value = one.name, self.raw(cell.column, np.array([value]))[0]
        return f"{name} = {format_number(round(value, 12), 3)}"

    def caption(self, stage: Stage) -> Message:
        if stage.is_over:
            return msg(
                "found the nearest {k}, measuring {measured} of {rows} rows",
                k=self.memory.k,
                measured=self.moves[-1].n_measured,
                rows=len(self.memory.points),
            )
        if not stage.moves:
            number = self.splits[stage.n_splits - 1]
            return msg("split {rows} rows at {cut}", rows=self.tree.cells[number].size, cut=self.cut(number))
        move = stage.moves[-1]
        if move.action is Action.DESCEND:
            if move.other == self.tree.children[move.cell][0]:
                return msg("descend to the lower side of {cut}", cut=self.cut(move.cell))
            return msg("descend to the upper side of {cut}", cut=self.cut(move.cell))
        radius = self.memory.metric.reported(move.found.distances)[0, -1]
        ball = (
            msg("radius {radius:.3g}", radius=radius)
            if np.isfinite(radius)
            else msg("{found} of {k} found", found=move.n_measured, k=self.memory.k)
        )
        if move.action is Action.MEASURE:
            size = self.tree.cells[move.cell].size
            return counted("measure the cell's {n} row; {ball}", "measure the cell's {n} rows; {ball}", size, ball=ball)
        cut = self.cut(move.cell)
        if move.other is None:
            return msg("back at {cut}; {ball}", cut=cut, ball=ball)
        if move.action is Action.CROSS:
            return msg("back at {cut}; {ball}: cross over", cut=cut, ball=ball)
        size = self.tree.cells[move.other].size
        return counted(
            "back at {cut}; {ball}: prune {n} row", "back at {cut}; {ball}: prune {n} rows", size, cut=cut, ball=ball
        )
