"""Stands in for a method while a drawing has too few points for it, so that there is a picture to draw on."""

from collections.abc import Iterator

import numpy as np

from workbench.core.messages import Message, msg
from workbench.core.result import Result
from workbench.core.settings import Settings
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.figure import Figure, Key, axis_over
from workbench.figures.marks import Points
from workbench.figures.palette import ACCENT, class_colours
from workbench.figures.view import Headline, Notice, Panel, Tab, View
from workbench.methods.analysis import Analysis


class Sketch(Analysis[Settings]):
    def __init__(self, method: str, table: Table, reason: Message) -> None:
        self.method, self.table, self.settings, self.notes = method, table, Settings(), []
        self.sentence = reason if len(table) > 1 else msg("Draw on the picture. The model is fitted as you go.")
        if len(table.columns) == 3 and list(table)[2].variety == 1:
            self.sentence = msg("Now pick another class, on the left, and draw that too.")

    def steps(self) -> Iterator[Step]:
        yield Step(self.table, 1.0)

    def result(self, state: Table) -> Result:
        return self._result(self.sentence, {}, {})

    def view(self, moment: Moment) -> View:
        x, y, *classes = self.table.columns.values()
        labels = classes[0].labels if classes else []
        colours = class_colours(len(labels)) or (ACCENT,)
        points = Points("training", x.numbers, y.numbers, colours, np.maximum(classes[0].codes, 0) if classes else None)
        figure = Figure(
            [points], axis_over(x.name, x.numbers), axis_over(y.name, y.numbers), legend=list(map(Key, labels, colours))
        )
        waiting = Panel("waiting", msg("Model"), lambda _: Notice(msg("It appears when there are enough points.")))
        tabs = [Tab("live", msg("Live"), [Panel("boundary", msg("Your points"), lambda _: figure), waiting], (5, 3))]
        return View(self.sentence, [Headline(msg("Rows"), f"{len(self.table):,}")], tabs)
