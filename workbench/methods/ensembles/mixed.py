"""Ensembles of unlike members, each named and scored on its own."""

from abc import abstractmethod
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.data.table import Table
from workbench.evaluation.assessment import trial
from workbench.evaluation.scores import score
from workbench.evaluation.training import Fitted
from workbench.figures.charts import ranking
from workbench.figures.figure import Figure, Picker
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Choices, Panel, Sheet
from workbench.methods.ensembles import pictures
from workbench.methods.ensembles.models import held, spelled_out
from workbench.methods.ensembles.runner import Ensemble
from workbench.methods.supervised.runner import OwnSettings

SHOWN = 3
MOST_ROWS_FOR_NEIGHBOURS = 10_000
COLUMNS = {"member": msg("Member"), "weight": msg("Weight"), "out_of_fold": msg("Out of fold")}


class Mixed(Ensemble[OwnSettings]):
    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        n_classes = self.problem.n_classes
        if dict(settings)["members"] is None and len(self.problem.y) > MOST_ROWS_FOR_NEIGHBOURS:
            usual = [model for model in dict(self.settings)["members"] if model["method"] != "knn"]
            self.settings = spelled_out(
                self.settings.filled(members=[*usual, {"method": "gradient-boosting"}]), n_classes
            )
            self.recipe = self.recipe_for(self.settings)
        self.held = held(self.settings, "members", n_classes)
        self.names = [model.name for model in self.held]

    @abstractmethod
    def weights(self, fitted: Fitted) -> Floats: ...

    def caption(self, fitted: Fitted) -> Text:
        return msg("{member} joins", member=self.names[len(fitted.model.members) - 1])

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        """Each member's accuracy or RMSE."""
        members, losses = fitted.model.members, np.array(fitted.model.losses)
        table = pd.DataFrame(
            {
                "member": np.arange(1, len(members) + 1),
                "method": [model.method for model in self.held[: len(members)]],
                "weight": self.weights(fitted),
            }
        )
        if len(losses):
            table["out_of_fold"] = 1 - losses if self.problem.n_classes else np.sqrt(losses)
        for part, rows in ("train", self.plan.train), ("test", self.plan.test):
            if len(rows):
                trials = (trial(fitted._replace(model=member), rows) for member in members)
                table[part] = [score(self.problem, *one)[self._measure] for one in trials]
        return {"members": table}

    def table_panel(self, fitted: Fitted, *columns: str) -> Panel:
        def sheet(_: Choices) -> Sheet:
            table = self.tables(fitted)["members"]
            table = table.assign(member=list(map(str, self.names[: len(table)])))
            return Sheet(table[["member", *(name for name in columns if name in table)]], headings=COLUMNS)

        return Panel("members", msg("{score} of each member", score=HEADINGS[self._measure]), sheet)

    def weights_panel(self, fitted: Fitted, label: Text) -> Panel:
        def bars(_: Choices) -> Figure:
            figure = ranking(self.names, self.weights(fitted), label)
            return replace(figure, y=figure.y._replace(low=figure.y.high - len(self.names)))

        return Panel("weights", msg("Members' weights"), bars)

    def side_by_side(self, fitted: Fitted, boundary: Panel, title: Text) -> list[Panel]:
        """The ensemble and three members. If there are more, the last panel shows any of the rest."""

        def together(choices: Choices) -> Figure:
            figure = pictures.drawn(boundary, choices)
            return replace(pictures.shrunk(pictures.bare(figure)), legend=figure.legend)

        def any_other(choices: Choices) -> Figure:
            options = dict(list(enumerate(self.names))[SHOWN - 1 :])
            newest = max(len(fitted.model.members), SHOWN) - 1
            place = choices["other"] if choices.get("other") in options else newest
            return replace(
                self._alone(fitted, place, choices), pickers=[Picker("other", msg("Member"), options, place)]
            )

        panels = [Panel(f"member {i}", name, partial(self._alone, fitted, i)) for i, name in enumerate(self.names)]
        if len(panels) > SHOWN:
            panels[SHOWN - 1 :] = [Panel("others", msg("Other members"), any_other)]
        return [Panel("together", title, together), *panels]

    @property
    def _measure(self) -> str:
        return "accuracy" if self.problem.n_classes else "rmse"

    def _alone(self, fitted: Fitted, place: int, choices: Choices) -> Figure:
        has_joined = place < len(fitted.model.members)
        member = fitted._replace(model=fitted.model.members[place]) if has_joined else fitted
        figure = pictures.shrunk(pictures.member_figure(self.boundary, member, choices))
        if has_joined:
            return figure
        rows = [mark for mark in figure.marks if mark.key in ("training", "held out")]
        return replace(figure, marks=rows, caption=msg("It has not joined yet."))
