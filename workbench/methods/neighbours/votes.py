"""A query's neighbours and their votes."""

import numpy as np
import pandas as pd

from workbench.algorithms.neighbours.nearest import Nearest
from workbench.core.messages import Text, msg
from workbench.data.table import Table
from workbench.figures.charts import segments
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.marks import Boxes, Line, Mark, Points
from workbench.figures.palette import INK
from workbench.methods.neighbours.query import Query
from workbench.methods.neighbours.tour import Tour
from workbench.methods.plane import Plane
from workbench.methods.supervised.boundary import Boundary

KEYS = [Key(msg("query"), INK, "cross"), Key(msg("neighbour"), INK, "halo")]


class Ballot:
    """The neighbours that have been found so far."""

    def __init__(self, tour: Tour, query: Query, found: Nearest, table: Table) -> None:
        memory, training = tour.memory, tour.fitted.training
        self.tour, self.query, self.found, self.problem = tour, query, found, training.problem
        self.rows, y = tour.rows(found.rows[0]), memory.y[found.rows[0]]
        self.y = training.classes[y] if memory.n_classes else y
        self.distances = memory.metric.reported(found.distances[0])
        self.say = memory.say(found)[0] if len(y) else np.empty(0)
        self.numbers = [table.row_number(self.problem.positions[row]) if row >= 0 else None for row in self.rows]

    def table(self) -> pd.DataFrame:
        classes = self.problem.classes
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(self.y) + 1),
                "row": pd.array(self.numbers, "Int64"),
                "target": [classes[code] for code in self.y] if classes else self.y,
                "distance": self.distances,
                "weight": self.say,
            }
        )

    def marks(self, plane: Plane) -> list[Mark]:
        rows, (x, y) = self.rows[self.rows >= 0], self.query.place(plane)
        if plane.shows_target and self.query.row is None:
            y = self.tour.fitted.predict(self.query.values[None]).values[0]
        spokes = segments(np.full(len(rows), x), plane.x[rows]), segments(np.full(len(rows), y), plane.y[rows])
        return [
            Line("spokes", *spokes, INK, width=1),
            Points("neighbours", plane.x[rows], plane.y[rows], [INK], symbol="halo", size=13),
            Points("query", np.array([x]), np.array([y]), [INK], symbol="cross", size=12, describe=self._name),
        ]

    def figure(self, boundary: Boundary) -> Figure:
        ranks, k = np.arange(1, len(self.y) + 1), self.tour.memory.k
        x = Axis(
            msg("nearest to {query}", query=self.query.name),
            0.4,
            k + 0.6,
            ["", *map(str, range(1, k + 1))] if k <= 12 else (),
        )
        reach = self.tour.memory.metric.reported(self.tour.moves[-1].found.distances[0, -1:])
        y = axis_over(msg("distance"), 0, self.distances if len(ranks) else reach)
        y = y._replace(low=-0.06 * y.high)  # a stub below zero shows the colour of a row that matches the query
        index = self.y if self.problem.n_classes else np.round(boundary.level(self.y)).astype(int)
        extents = np.column_stack([ranks - 0.4, ranks + 0.4, np.full(len(ranks), y.low), self.distances])
        bars = Boxes("votes", extents, [boundary.colours[place] for place in index], describe=self._describe)
        return Figure([bars], x, y, caption=self._tally())

    def _name(self, _: int) -> Text:
        return self.query.name

    def _describe(self, place: int) -> Text:
        return msg(
            "{row}: {name} = {value}\ndistance {distance}, {share:.0%} of the vote",
            row=msg("synthetic row") if self.numbers[place] is None else msg("row {row}", row=self.numbers[place]),
            name=self.problem.target,
            value=self.problem.labels[self.y[place]] if self.problem.n_classes else self.y[place],
            distance=self.distances[place],
            share=self.say[place],
        )

    def _tally(self) -> Text:
        if not len(self.y):
            return msg("The search has measured no row yet.")
        if not self.problem.n_classes:
            mean = self.say @ self.y
            return msg("They average {value}.", value=mean)
        shares, counts = np.bincount(self.y, self.say), np.bincount(self.y)
        votes = [
            msg("{count} for “{label}” ({share:.0%})", label=self.problem.labels[i], count=counts[i], share=shares[i])
            for i in np.argsort(-shares, kind="stable")
            if counts[i]
        ]
        if np.count_nonzero(shares == shares.max()) > 1:
            return msg("{votes}. A tie goes to the first class.", votes=votes)
        return msg("{votes}.", votes=votes)
