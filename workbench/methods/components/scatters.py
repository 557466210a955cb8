"""The rows of a PCA: on two components, and as the kept components rebuild them."""

import numpy as np

from workbench.algorithms.decomposition import Decomposition, product
from workbench.core.caching import cached_property
from workbench.core.messages import Text, msg
from workbench.data.column import Column
from workbench.figures.charts import segments
from workbench.figures.figure import Figure, Key, Picker, axis_over
from workbench.figures.marks import Arrows, Labels, Line, Mark, Points
from workbench.figures.palette import ACCENT, INK, MUTED, class_colours
from workbench.figures.view import Choices
from workbench.methods.components.matrix import Matrix
from workbench.methods.components.settings import MOST_STEPS

MOST_ARROWS, MOST_GROUPS, MOST_REBUILT, MOST_OPTIONS = 10, 12, 300, 200


class Scatters:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._last: tuple[object, Points, list[Key]] | None = None

    @cached_property
    def groupings(self) -> dict[str, Column]:
        others = (column for column in self.matrix.table if column.name not in self._used)
        return {c.name: c for c in others if c.looks_like_labels and 1 < c.variety <= MOST_GROUPS}

    def biplot(self, found: Decomposition, newest: int, choices: Choices) -> Figure:
        """Unless the viewer has chosen, the first component against the `newest`."""
        numbers: dict[int, Text] = {place: f"PC{place + 1}" for place in range(min(len(found.values), MOST_STEPS))}
        across = _picker("across", "x", numbers, choices, 0)
        up = _picker("up", "y", numbers, choices, min(max(newest - 1, 1), len(numbers) - 1))
        groups: dict[str, Text] = {name: name for name in self.groupings}
        colour = _picker("colour", msg("colour"), groups | {"": msg("None")}, choices, next(iter(groups), ""))
        pair = [across.value, up.value]
        points, legend = self._points(found, pair, colour.value)
        x, y = (
            axis_over(msg("component {number} ({share:.1%})", number=place + 1, share=found.shares[place]), values)
            for place, values in zip(pair, (points.x, points.y), strict=True)
        )
        ways = found.vectors[pair].T * found.values[pair]
        longest = np.argsort(-np.hypot(*ways.T), kind="stable")[:MOST_ARROWS]
        reach = np.where(ways[longest] < 0, [x.low, y.low], [x.high, y.high])
        tips = ways[longest] * 0.8 / (ways[longest] / reach).max()
        caption = msg("Arrows show how each feature varies with the two components.")
        if len(ways) > MOST_ARROWS:
            caption = msg("Arrows show the {count} features that vary most with the two components.", count=MOST_ARROWS)
        drawn = tips[np.abs(tips).sum(axis=1) > 0]
        marks = [
            points,
            Arrows("arrows", np.hstack([0 * drawn, drawn]), INK, widths=1.2, opacity=0.75),
            Labels("names", tips[:, 0], tips[:, 1], [self.matrix.names[one] for one in longest]),
        ]
        return Figure(marks, x, y, legend=legend, caption=caption, pickers=[across, up, *[colour] * bool(groups)])

    def rebuilt(self, found: Decomposition, rank: int, choices: Choices) -> Figure:
        matrix, vectors = self.matrix, found.vectors[:rank]
        leading = np.argsort(-np.abs(found.vectors[0]), kind="stable")[:MOST_OPTIONS]
        names: dict[int, Text] = {int(place): matrix.names[place] for place in np.sort(leading)}
        second = np.abs(found.vectors[:2][-1][leading[1:]])
        across = _picker("feature across", "x", names, choices, int(leading[0]))
        up = _picker("feature up", "y", names, choices, int(leading[1 + second.argmax()] if len(second) else 0))
        pair, rows = [across.value, up.value], np.arange(0, len(matrix.X), -(-len(matrix.X) // MOST_REBUILT))
        some = matrix.X[rows]
        given, made = matrix.undo(some[:, pair], pair).T, matrix.undo(some @ vectors.T @ vectors[:, pair], pair).T
        marks: list[Mark] = [
            Line("errors", segments(given[0], made[0]), segments(given[1], made[1]), MUTED, width=0.7),
            Points("given", given[0], given[1], [MUTED], symbol="ring", size=7, describe=lambda i: self._row(rows[i])),
            Points("made", made[0], made[1], size=6, describe=lambda i: self._row(rows[i])),
        ]
        x, y = (axis_over(names[place], *values) for place, *values in zip(pair, given, made, strict=True))
        caption = msg("A sample of {rows} rows.", rows=len(rows)) if len(rows) < len(matrix.X) else ""
        legend = [Key(msg("data"), MUTED, "ring"), Key(msg("rebuilt"), ACCENT)]
        return Figure(marks, x, y, legend=legend, caption=caption, pickers=[across, up])

    @cached_property
    def _used(self) -> set[str]:
        return set(self.matrix.names)

    def _row(self, row: int) -> Text:
        return msg("row {row}", row=self.matrix.number(row))

    def _points(self, found: Decomposition, pair: list[int], grouping: str) -> tuple[Points, list[Key]]:
        """The same mark for the same choices, so that its raster is kept."""
        if (last := self._last) is None or last[0] != (pair, grouping):
            x, y = product(self.matrix.X, found.vectors[pair].T).T
            colours, index, legend = [ACCENT], None, list[Key]()
            if column := self.groupings.get(grouping):
                colours = [*class_colours(len(column.labels)), MUTED]
                index, legend = (
                    column.codes[self.matrix.positions] % len(colours),
                    list(map(Key, column.labels, colours)),
                )
            points = Points("rows", x, y, colours, index, size=7, describe=self._row)
            self._last = last = (pair, grouping), points, legend
        return last[1:]


def _picker(key: str, label: Text, options: dict, choices: Choices, usual: object) -> Picker:
    return Picker(key, label, options, choices[key] if choices.get(key) in options else usual)
