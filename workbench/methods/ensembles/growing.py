"""Ensembles that add one like member at a time: their score as they grow, and any one member."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.core.arrays import Floats, Ints
from workbench.core.controls import Toggle
from workbench.core.messages import Message, Text, msg
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.staged import staged_scores
from workbench.evaluation.training import Fitted
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Figure, Picker
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, INK, MUTED, class_colours
from workbench.figures.view import Choices, Content, Panel, Tab
from workbench.methods.ensembles import pictures
from workbench.methods.ensembles.runner import Ensemble
from workbench.methods.supervised.runner import OwnSettings
from workbench.methods.trees.pictures import selected_region, tree_diagram

Size = Annotated[int, Field(ge=1, le=10_000)]
Replacement = Annotated[
    bool, Toggle(msg("With replacement"), msg("Whether a row can be drawn more than once."), rare=True)
]
MEASURES = HEADINGS | {"error": msg("Error rate"), "recall": msg("Minority recall")}
LINES = {
    "train": (msg("training"), MUTED),
    "out_of_bag": (msg("out of bag"), class_colours(3)[2]),
    "validation": (msg("early stopping"), class_colours(3)[2]),
    "test": (msg("held out"), ACCENT),
}


@dataclass
class Course:
    """The largest snapshot so far, so that a curve can run on past the step in view."""

    largest: Any = None
    curve: pd.DataFrame | None = None


class Growing(Ensemble[OwnSettings]):
    live_widths = (4, 3)
    plural: ClassVar[Message] = msg("members")
    members_title: ClassVar[Message] = msg("Members")
    member_label: ClassVar[Message] = msg("Member")
    numbered: ClassVar[Message] = msg("Member {number}")

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        self._course = Course()

    @property
    def largest(self) -> Any:
        return self._course.largest

    @abstractmethod
    def size(self, model: Any) -> int: ...

    def member(self, model: Any, number: int) -> Any:
        """Members count from 1."""
        return model.members[number - 1]

    def measure(self) -> str:
        return "error" if self.problem.n_classes else "rmse"

    def measured_rows(self, rows: Ints) -> Ints:
        return rows

    def own_curves(self, model: Any) -> Mapping[str, Sequence[float] | Floats]:
        """The measure on rows that the fit itself set aside, by its name in `LINES`."""
        return {}

    def row_weights(self, fitted: Fitted, number: int) -> Floats | None:
        """How much each example counted for a member."""
        return None

    def member_title(self, number: int) -> Text:
        return replace(self.numbered, arguments={"number": number})

    def record(self, model: Any) -> tuple[Mapping[str, float], int]:
        course, size = self._course, self.size(model)
        if course.largest is None or size > self.size(course.largest):
            course.largest = model
        return {}, getattr(model, "n_bytes", 24 * size)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"curve": self.curve(fitted).head(self.size(fitted.model))}

    def curve(self, fitted: Fitted) -> pd.DataFrame:
        model, curve = self.largest, self._course.curve
        if curve is None or len(curve) < self.size(model):
            size, parts = self.size(model), {"train": self.plan.train, "test": self.plan.test}
            lines = {
                name: staged_scores(fitted._replace(model=model), rows, self.measure())
                for name, part in parts.items()
                if len(rows := self.measured_rows(part))
            }
            own = {name: values[:size] for name, values in self.own_curves(model).items() if len(values)}
            curve = self._course.curve = pd.DataFrame({"members": np.arange(1, size + 1), **lines, **own})
        return curve

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        curve = Panel("curve", MEASURES[self.measure()], lambda _: self._curve_figure(fitted))
        size = self.size(fitted.model)
        return [boundary, curve, Panel("newest", self.member_title(size), partial(self.newest, fitted, size))]

    def newest(self, fitted: Fitted, number: int, choices: Choices) -> Content:
        return pictures.shrunk(self.member_figure(fitted, number, choices))

    def tree(self, fitted: Fitted, number: int) -> Fitted | None:
        return pictures.as_tree(fitted.training, self.member(fitted.model, number))

    def member_figure(self, fitted: Fitted, number: int, choices: Choices) -> Figure:
        member = fitted._replace(model=self.member(fitted.model, number))
        tree = pictures.as_tree(*member)
        region = tree and partial(selected_region, tree, self.boundary)
        figure = pictures.member_figure(self.boundary, member, choices, region)
        return self.sized(figure, fitted, self.row_weights(fitted, number), choices)

    def sized(self, figure: Figure, fitted: Fitted, weights: Floats | None, choices: Choices) -> Figure:
        if weights is None:
            return figure
        return pictures.sized_by(weights, figure, self.boundary, self.boundary.space.plane(choices), fitted.training)

    def picked(self, fitted: Fitted, choices: Choices) -> tuple[int, Picker]:
        """The member that the viewer chose; at a step before it joins, the newest."""
        size, chosen = self.size(fitted.model), choices.get("member", 0)
        known = self.size(self.largest)
        options: dict[int, Text] = {0: msg("newest")} | {number: str(number) for number in range(1, known + 1)}
        picker = Picker("member", self.member_label, options, chosen if chosen in options else 0)
        return min(chosen or size, size), picker

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        def alone(choices: Choices) -> Figure:
            number, picker = self.picked(fitted, choices)
            figure = self.member_figure(fitted, number, choices)
            return replace(figure, pickers=[picker], caption=self.member_caption(number))

        def beside(choices: Choices) -> Content:
            if tree := self.tree(fitted, self.picked(fitted, choices)[0]):
                return tree_diagram(tree, self.boundary, choices)
            return pictures.member_figure(self.boundary, fitted, choices)

        base = dict(self.settings).get("model")
        title = msg("Its tree") if not base or base["method"] == "decision-tree" else msg("All together")
        panels = [Panel("member", msg("One on its own"), alone), Panel("beside", title, beside)]
        return [Tab("members", self.members_title, panels, (5, 6))]

    def member_caption(self, number: int) -> Text:
        return self.member_title(number)

    def curve_caption(self, curve: pd.DataFrame) -> Text:
        return ""

    def _curve_figure(self, fitted: Fitted) -> Figure:
        curve = self.curve(fitted)
        series = [Series(label, curve[name].to_numpy(), ink) for name, (label, ink) in LINES.items() if name in curve]
        figure = curves(curve["members"].to_numpy(float), series, self.plural, "", dotted=len(curve) <= 20)
        cursor = Rule("cursor", self.size(fitted.model), INK)
        caption = self.curve_caption(curve) if len(series) > 1 else msg("On the training rows.")
        return replace(figure, marks=[*figure.marks, cursor], caption=caption)
