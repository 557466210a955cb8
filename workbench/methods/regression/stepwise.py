"""Stepwise regression."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.estimator import Examples
from workbench.algorithms.linear.stepwise import Move, StepwiseModel, StepwiseRegression
from workbench.core.controls import Choice, Slider, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import p_clause
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import MOST_BARS, ranking, trace
from workbench.figures.figure import Figure, Key, axis_of
from workbench.figures.marks import Boxes
from workbench.figures.palette import ACCENT, DANGER
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.regression.least_squares import MOST_TERMS, Advice, LeastSquares, LeastSquaresSettings
from workbench.methods.regression.runner import names_of, sheet
from workbench.methods.supervised import report
from workbench.methods.supervised.runner import Findings
from workbench.methods.supervised.terms import check_size, repeated_terms

MOST_CANDIDATES = 50_000
ACTIONS = {"start": msg("begins"), "add": msg("enters"), "remove": msg("leaves the model")}
Level = Annotated[float, Field(gt=0, lt=1)]
_BY_F = {"criterion": ["f-test"]}


class StepwiseSettings(LeastSquaresSettings):
    direction: Annotated[
        str,
        Choice(
            msg("Direction"),
            msg(
                "Forward adds features to an empty model, backward removes them from the full one, "
                "and both may undo a move."
            ),
            {"both": msg("Both"), "forward": msg("Forward"), "backward": msg("Backward")},
        ),
    ] = "both"
    criterion: Annotated[
        str,
        Choice(
            msg("Criterion"),
            msg("What a move must improve. BIC keeps fewer features than AIC."),
            {"aic": "AIC", "bic": "BIC", "f-test": msg("F test")},
        ),
    ] = "aic"
    start_full: Annotated[
        bool,
        Toggle(msg("Start with every feature"), msg("Otherwise it starts with none."), when={"direction": ["both"]}),
    ] = False
    p_enter: Annotated[
        Level,
        Slider(msg("p to enter"), msg("A feature enters if its p is below this."), 0.001, 0.5, log=True, when=_BY_F),
    ] = 0.05
    p_remove: Annotated[
        Level,
        Slider(msg("p to leave"), msg("A feature leaves if its p is above this."), 0.001, 0.5, log=True, when=_BY_F),
    ] = 0.1


class Stepwise(LeastSquares[StepwiseSettings]):
    Settings = StepwiseSettings
    live_widths = (1, 1)

    def __init__(self, method: str, table: Table, settings: StepwiseSettings) -> None:
        super().__init__(method, table, settings)
        if (settings.criterion, settings.direction) == ("f-test", "both") and settings.p_enter > settings.p_remove:
            raise InputError(msg("A feature would enter only to leave again. Make p to leave the larger."), "p_remove")
        self.names = [feature.name for feature in self.problem.features]
        self.criterion = "bic" if settings.criterion == "bic" else "aic"

    @staticmethod
    def estimator(settings: StepwiseSettings, preparation: Preparation, examples: Examples) -> StepwiseRegression:
        n_rows, n_terms = len(examples.y), 1 + examples.X.shape[1]
        check_size(n_terms, MOST_TERMS if n_rows > MOST_TERMS else MOST_CANDIDATES, "features")
        own = settings.model_dump(include={"direction", "criterion", "start_full", "p_enter", "p_remove"})
        return StepwiseRegression(**own, starts=preparation.starts.tolist())

    def record(self, model: StepwiseModel) -> tuple[Mapping[str, float], int]:
        scalars = {"step": len(model.moves), "criterion": model.moves[-1].criterion}
        return scalars, 16 * len(model.weights) * (model.solution.rank + 4)

    def caption(self, fitted: Fitted) -> Text:
        move: Move = fitted.model.moves[-1]
        if move.group is None:
            return msg("start with every feature") if move.chosen.any() else msg("start with no feature")
        reason = f"{self.criterion.upper()} {move.criterion:,.1f}"
        reason = p_clause(move.p) if self.settings.criterion == "f-test" else reason
        if move.chosen[move.group]:
            return msg("{name} enters, {reason}", name=self.names[move.group], reason=reason)
        return msg("{name} leaves, {reason}", name=self.names[move.group], reason=reason)

    def sentence(self, assessment: Assessment) -> Message:
        if not (chosen := self._chosen(assessment.fitted)):
            return msg("No feature is in the model, so it predicts the mean of {target}.", target=self.problem.target)
        return msg(
            "It keeps {kept} of {all} features ({names}), which explain {share:.1%} of the variation in {target} "
            "and miss it by {rmse} on {rows}.",
            kept=len(chosen),
            all=len(self.names),
            names=chosen,
            share=self.coefficients(assessment.fitted).inference.r2,
            target=self.problem.target,
            rmse=assessment.main_scores["rmse"],
            rows=report.which_rows(assessment),
        )

    def findings(self, fitted: Fitted) -> Findings:
        found = super().findings(fitted)
        return found._replace(values={**found.values, "n_selected": len(self._chosen(fitted))})

    def advice(self, fitted: Fitted) -> Iterator[Advice]:
        model: StepwiseModel = fitted.model
        n_rows = len(fitted.training.rows)
        if model.moves[0].chosen.any() and model.moves[0].r2 == 1 and len(model.weights) >= n_rows:
            note = msg(
                "The full model has no error to judge a removal by, as there are too few rows. Go forward instead."
            )
            yield note, self.rerun(msg("Go forward"), direction="forward")
        elif len(model.repeated):
            yield repeated_terms(names_of(fitted)[model.repeated]), None
        if len(model.weights) > n_rows / 2 and model.solution.rank > n_rows / 3:
            note = msg(
                "With so many features for {rows} rows, some are chosen by chance. The lasso is safer.", rows=n_rows
            )
            yield note, self.offer(msg("Use the lasso"), "lasso")
        yield from super().advice(fitted)
        if self._chosen(fitted) and len(self.names) > 1 and self.settings.augment is None:
            yield (
                msg("The features were chosen on these rows, so their p-values and R² look better than they are."),
                None,
            )

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return super().tables(fitted) | {"steps": self._steps(fitted)}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        name = self.criterion.upper()
        return [
            Panel("history", msg("Features in the model"), lambda _: self._history(fitted.model.moves)),
            Panel("criterion", name, lambda _: trace(moment, "criterion", name, "step", msg("step"))),
            Panel("options", msg("The next move"), partial(self._options, fitted.model)),
        ]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        def steps(_: Choices) -> Content:
            table = self._steps(fitted)
            return sheet(table.assign(action=[ACTIONS[action] for action in table["action"]]))

        coefficients, *others = super().own_tabs(fitted)
        panels = [*coefficients.panels, Panel("steps", msg("Steps"), steps)]
        return [coefficients._replace(panels=panels, arrangement="stacked"), *others]

    def _chosen(self, fitted: Fitted) -> list[str]:
        return [self.names[group] for group in np.flatnonzero(fitted.model.moves[-1].chosen)]

    def _steps(self, fitted: Fitted) -> pd.DataFrame:
        def row(move: Move) -> tuple[str, str]:
            if move.group is None:
                return "start", ""
            return "add" if move.chosen[move.group] else "remove", self.names[move.group]

        rows = [
            (step, *row(move), move.criterion, move.r2, move.f, move.p)
            for step, move in enumerate(fitted.model.moves, 1)
        ]
        table = pd.DataFrame(rows, columns=["step", "action", "term", self.criterion, "r2", "f", "p"])
        return table if self.settings.augment is None else table.drop(columns=["f", "p"])

    def _history(self, moves: tuple[Move, ...]) -> Figure:
        """A bar for each stretch of steps that a feature spends in the model, and a mark where it leaves."""
        moved = [move.group for move in moves if move.group is not None]
        shown = list(dict.fromkeys([*list(dict.fromkeys(moved))[-MOST_BARS:], *range(len(self.names))]))[:MOST_BARS]
        chosen, boxes, colours = np.array([move.chosen[shown] for move in moves]), [], []
        for level, column in enumerate(chosen.T[::-1]):
            edges = np.flatnonzero(np.diff(column, prepend=False, append=False))
            for first, end in edges.reshape(-1, 2):
                boxes += [(first + 0.5, end + 0.5, level - 0.3, level + 0.3)]
                colours += [ACCENT]
                if end < len(moves):
                    boxes += [(end + 0.5, end + 0.8, level - 0.3, level + 0.3)]
                    colours += [DANGER]
        names = [self.names[group] for group in shown[::-1]]
        bars = Boxes("stays", np.reshape(boxes, (-1, 4)), colours, describe=lambda i: names[round(boxes[i][2] + 0.3)])
        steps = axis_of(msg("step"), ["", *map(str, range(1, max(len(moves), min(len(shown), 8)) + 1))])
        legend = [Key(msg("in the model"), ACCENT, "box"), Key(ACTIONS["remove"], DANGER, "box")]
        return Figure([bars], steps._replace(low=0.5), axis_of("", names), legend=legend)

    def _options(self, model: StepwiseModel, _: Choices) -> Content:
        chosen, direction = model.moves[-1].chosen, self.settings.direction
        by_f = self.settings.criterion == "f-test"
        merits = model.options.f if by_f else -model.options.change
        merits = np.where(np.where(chosen, direction != "forward", direction != "backward"), merits, np.nan)
        best = np.argsort(-np.where(by_f & chosen, -merits, merits), kind="stable")[: min(6, np.isfinite(merits).sum())]
        if not len(best):
            return Notice(msg("No move is left."))
        names = [("− " if chosen[group] else "+ ") + self.names[group] for group in best]
        return ranking(names, merits[best], "F" if by_f else msg("fall in {name}", name=self.criterion.upper()))
