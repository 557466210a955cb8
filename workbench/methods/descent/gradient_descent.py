"""Gradient descent on squared or log loss, with one optimiser or a race."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.descent.estimators import Descent, Race
from workbench.algorithms.descent.racer import Status
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Floats
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Key
from workbench.figures.marks import Curve, Field, Mark, Surface
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab
from workbench.methods.descent.costs import (
    COLOURS,
    OUTCOMES,
    cost,
    cost_chart,
    cost_chart_with_choice,
    cost_name,
    race_sheet,
    race_table,
)
from workbench.methods.descent.diagnosis import remarks
from workbench.methods.descent.landscape import landscape
from workbench.methods.descent.settings import TITLES, DescentSettings
from workbench.methods.descent.weights import Weights, prepared, sign
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings, Supervised

MOST_WEIGHTS = 20_000
"""In all the racers together. Their paths keep the weights of some 600 steps, which makes about 200 MB."""


class GradientDescent(Supervised[DescentSettings]):
    Settings = DescentSettings
    encoding = "baseline"
    live_widths = (1, 1)

    @staticmethod
    def estimator(settings: DescentSettings, preparation: Preparation, examples: Examples) -> Descent:
        n_classes = examples.n_classes
        n_weights = len(settings.optimiser) * (n_classes if n_classes > 2 else 1) * (examples.X.shape[1] + 1)
        if n_weights > MOST_WEIGHTS:
            message = msg(
                "That makes {n} weights, and the limit is {limit}. Choose fewer features or fewer optimisers.",
                n=n_weights,
                limit=MOST_WEIGHTS,
            )
            raise InputError(message, "features")
        require_memory(examples.X.nbytes, msg("Choose fewer features."))
        start = prepared(settings.start or [], preparation, n_classes)
        if start is not None and _is_far(start, examples):
            raise InputError(msg("The start is too far from any fit. Give smaller numbers, or clear it."), "start")
        names = {"optimiser", "learning_rate", "schedule", "batch_size", "momentum", "decay", "tol", "max_iter"}
        return Descent(**settings.model_dump(include=names), start=start, random_state=settings.seed)

    def __init__(self, method: str, table: Table, settings: DescentSettings) -> None:
        super().__init__(method, table, settings)
        if settings.start:  # it is in log odds of the positive class, and the solver's are of the last
            start = [sign(self.problem) * value for value in settings.start]
            self.recipe = self.recipe._replace(estimator=partial(self.estimator, self.settings.filled(start=start)))

    def record(self, model: Race) -> tuple[Mapping[str, float], int]:
        return {"epoch": model.clock[model.step], "cost": cost(model, model.leader.point.loss)}, 0

    def sentence(self, assessment: Assessment) -> Message:
        race, scores = assessment.fitted.model, super().sentence(assessment)
        match race.leader.status:
            case Status.DIVERGED:
                return msg("The descent diverged, so this model is of no use: the learning rate is too large.")
            case Status.UNFINISHED:
                return msg("It has not converged. {scores}", scores=scores)
            case Status.CONVERGED | Status.SEPARATED if len(race.racers) > 1:
                return msg("{name} got there first. {scores}", name=TITLES[race.ranking[0].name], scores=scores)
        return scores

    def headlines(self, assessment: Assessment) -> list[Headline]:
        race, scores = assessment.fitted.model, super().headlines(assessment)
        label = msg("Epochs · {outcome}", outcome=OUTCOMES[race.leader.status])
        return [*scores[:3], Headline(label, format_number(race.leader.epochs, 2))]

    def caption(self, fitted: Fitted) -> Text:
        race: Race = fitted.model
        leader, name = race.leader, TITLES[race.ranking[0].name]
        height = msg("{cost} {value}", cost=cost_name(race), value=cost(race, leader.point.loss))
        if not race.step:
            return msg("start: {height}", height=height)
        epoch = format_number(race.clock[race.step], 2)
        ended = [
            msg("{name} {outcome}", name=TITLES[racer.name], outcome=OUTCOMES[racer.path[race.step].status])
            for racer in race.racers
            if len(racer.path) > race.step and racer.path[race.step].status is not Status.RUNNING
        ]
        if ended:
            return msg("epoch {epoch}: {events}", epoch=epoch, events=ended)
        if len(race.racers) > 1:
            if leader.status is Status.RUNNING:
                return msg("epoch {epoch}: {name} leads, {height}", epoch=epoch, name=name, height=height)
            running = [TITLES[racer.name] for racer in race.ranking if race.standing(racer).status is Status.RUNNING]
            return msg("epoch {epoch}, still going: {names}", epoch=epoch, names=running)
        return msg("epoch {epoch}, update {update}: {height}", epoch=epoch, update=leader.updates, height=height)

    def findings(self, fitted: Fitted) -> Findings:
        race: Race = fitted.model
        leader, winner = race.leader, race.ranking[0]
        values: dict[str, Any] = {"optimiser": winner.name, "status": leader.status.value, "epochs": leader.epochs}
        values |= {"updates": leader.updates, "cost": cost(race, leader.point.loss)}
        values |= {"condition_number": race.bowl.condition}
        if len(race.racers) == 1:
            values |= {"learning_rate": winner.path[0].rate, "stable_rate": winner.stable_rate}
        found = list(remarks(race, self.settings))
        notes = [remark.note for remark in found]
        offers = {remark.remedy: self.rerun(remark.remedy, **remark.changes) for remark in found if remark.remedy}
        if (
            self.settings.start
            and prepared(self.settings.start, fitted.training.preparation, race.bowl.n_classes) is None
        ):
            notes.append(
                msg("The start was ignored: it needs {n} numbers, one for each weight.", n=leader.point.theta.size)
            )
        defined = {name: value for name, value in values.items() if value is not None}
        return Findings(defined, notes, list(offers.values())[:2])

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"coefficients": Weights(fitted).coefficients(), "race": race_table(fitted.model)}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        """A boundary with pickers needs the whole height, and then the cost is left to the race's tab."""
        panels = [Panel("landscape", msg("Paths on the loss"), partial(landscape, Weights(fitted))), boundary]
        if len(self.problem.features) <= (2 if self.problem.n_classes else 1):
            panels.append(Panel("cost", msg("Cost"), lambda _: cost_chart(fitted.model)))
        return panels

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        """Each racer's own line or boundary, until it joins the model's or flies off."""
        race, marks = fitted.model, list[Mark]()
        for racer in race.racers if len(race.racers) > 1 else ():
            if race.standing(racer).status in (Status.CONVERGED, Status.DIVERGED):
                continue
            alone, colour = fitted._replace(model=race.of(racer)), COLOURS[racer.name]
            if plane.shows_target:
                marks.append(Curve(racer.name, partial(_line, alone, plane), colour))
            elif self.problem.n_classes:
                clear = [None] * self.problem.n_classes
                marks.append(Surface(racer.name, partial(_regions, alone, plane), clear, colour, len(plane.base)))
        return marks, []

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        race, weights = fitted.model, Weights(fitted)
        caption: Text = ""
        if weights.classes:
            caption = msg("Log odds of each class against {baseline}.", baseline=weights.classes[0])
        elif labels := self.problem.labels:
            positive = self.problem.positive
            caption = msg(
                "Log odds of {label} against {baseline}.", label=labels[positive], baseline=labels[1 - positive]
            )
        standings = [
            Panel("race", msg("Standings"), lambda _: race_sheet(race)),
            Panel("costs", msg("Cost"), partial(cost_chart_with_choice, race)),
        ]
        coefficients = Panel(
            "coefficients", msg("Coefficients, in the data's units"), lambda _: Sheet(weights.coefficients(), caption)
        )
        return [
            Tab("race", msg("Race"), standings, (1, 2 if len(race.racers) < 3 else 1), "stacked"),
            Tab("coefficients", msg("Coefficients"), [coefficients]),
        ]


def _is_far(start: Floats, examples: Examples) -> bool:
    """Whether its errors could be large enough to overflow, judging by the first rows."""
    reach = np.append(1, np.abs(examples.X[:1000]).max(axis=0))
    return bool((np.abs(start) @ reach).max() > 1e15 * max(np.abs(examples.y).max(), 1e-300))


def _line(fitted: Fitted, plane: Plane, x: Floats) -> Floats:
    return fitted.predict(plane.lift(x, x)).values


def _regions(fitted: Fitted, plane: Plane, x: Floats, y: Floats) -> Field:
    values, probabilities, _ = fitted.predict(plane.lift(x, y))
    assert probabilities is not None
    second, best = np.sort(probabilities, axis=1)[:, -2:].T
    return Field(values, best - second)
