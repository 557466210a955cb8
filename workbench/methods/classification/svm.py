"""Support vector machine."""

from collections.abc import Iterator, Mapping
from math import comb
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field

from workbench.algorithms.basis import unscaled
from workbench.algorithms.estimator import Examples
from workbench.algorithms.svm.estimators import SupportVectorMachine
from workbench.algorithms.svm.machine import Machine
from workbench.core.controls import Choice, Slider, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.settings import Count, Positive
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import trace
from workbench.figures.figure import Key
from workbench.figures.marks import Line, Mark, Points, Ribbon
from workbench.figures.palette import DANGER, INK, MUTED
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import SupervisedSettings

MOST_RINGED = 1500


class SvmSettings(SupervisedSettings):
    kernel: Annotated[
        str,
        Choice(
            msg("Kernel"),
            msg("The shape that the boundary may take."),
            {"rbf": msg("RBF"), "linear": msg("Linear"), "poly": msg("Polynomial")},
        ),
    ] = "rbf"
    C: Annotated[
        Positive | None,
        Slider(
            "C",
            msg(
                "The cost of a row inside the margin; larger fits the training rows more closely. "
                "By default 1, or for regression the target's standard deviation."
            ),
            0.001,
            1000,
            log=True,
        ),
    ] = None
    gamma: Annotated[
        Positive | None,
        BeforeValidator(lambda value: None if value == "scale" else value),
        Slider(
            msg("Gamma"),
            msg("How quickly a row's influence fades; larger bends more. By default 1 / (features × variance)."),
            0.001,
            100,
            log=True,
            when={"kernel": ["rbf", "poly"]},
        ),
    ] = None
    degree: Annotated[
        int, Field(ge=1, le=15), Slider(msg("Degree"), msg("The polynomial's degree."), 1, 8, when={"kernel": ["poly"]})
    ] = 3
    coef0: Annotated[
        float, Slider(msg("Constant"), msg("Above zero, lower powers count too."), 0, 5, when={"kernel": ["poly"]})
    ] = 0.0
    epsilon: Annotated[
        float | None,
        Field(ge=0),
        Slider(
            msg("Tube ε"),
            msg("Errors this small cost nothing. By default a tenth of the target's standard deviation."),
            0.001,
            100,
            log=True,
            when={"task": ["regression"]},
        ),
    ] = None
    tol: Annotated[
        float, Field(ge=1e-8, le=1), Typed(msg("Tolerance"), msg("How nearly optimal the solution must be."), rare=True)
    ] = 1e-3
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True)] = 10_000_000


class _Explained(SupportVectorMachine):
    def steps(self, examples: Examples) -> Iterator[Machine]:
        try:
            yield from super().steps(examples)
        except OverflowError:
            raise InputError(
                msg("The kernel's values overflow. Scale the features, or lower gamma or the degree."), "scaling"
            ) from None


class Svm(Supervised[SvmSettings]):
    Settings = SvmSettings

    @staticmethod
    def estimator(settings: SvmSettings, preparation: Preparation, examples: Examples) -> SupportVectorMachine:
        names = {"kernel", "C", "gamma", "degree", "coef0", "epsilon", "tol", "max_iter"}
        return _Explained(**settings.model_dump(include=names), random_state=settings.seed)

    def record(self, model: Machine) -> tuple[Mapping[str, float], int]:
        dual, n_duels = sum(duel.dual for duel in model.duels), comb(model.n_classes, 2) or 1
        hinge = (sum(duel.hinge for duel in model.duels) + n_duels - len(model.duels)) / n_duels  # 1 before it starts
        size = 16 * len(model.duels[-1].support) + 8 * (len(model.duels) + model.X.shape[1])
        return {"iteration": model.iterations, "dual": dual, "hinge": hinge}, size

    def caption(self, fitted: Fitted) -> Text:
        machine, rows = fitted.model, self._rows(fitted, fitted.model.pair)
        caption = msg("iteration {number}", number=machine.iterations)
        if len(rows) == 2:
            first, second = map(self.table.row_number, self.problem.positions[rows])
            caption = msg(
                "iteration {number}: rows {first} and {second} moved",
                number=machine.iterations,
                first=first,
                second=second,
            )
        elif machine.duels[-1].converged:
            caption = msg("converged at iteration {number}", number=machine.iterations)
        if machine.n_classes <= 2:
            return caption
        first, second = (self.problem.labels[fitted.training.classes[code]] for code in machine.duels[-1][:2])
        return msg("{first} against {second}, {step}", first=first, second=second, step=caption)

    def findings(self, fitted: Fitted) -> Findings:
        machine: Machine = fitted.model
        values = {"n_support": len(machine.support), "iterations": machine.iterations, "C": machine.cost}
        values |= {"dual_objective": sum(duel.dual for duel in machine.duels)}
        values |= {} if machine.n_classes else {"epsilon": machine.epsilon}
        notes = []
        if not all(duel.converged for duel in machine.duels):
            notes.append(msg("The solver has not converged. Scaling the features or lowering C makes that easier."))
        return Findings(
            values | ({} if self.settings.kernel == "linear" else {"gamma": machine.similarity.gamma}), notes
        )

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"coefficients": self._coefficients(fitted)} if self.settings.kernel == "linear" else {}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        loss = msg("Hinge loss") if self.problem.n_classes else msg("Loss outside the tube")
        return [
            boundary,
            Panel("dual", msg("Dual objective"), lambda _: trace(moment, "dual", msg("objective"))),
            Panel("hinge", loss, lambda _: trace(moment, "hinge", msg("mean loss"))),
        ]

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        support, pair = self._rows(fitted, fitted.model.support), self._rows(fitted, fitted.model.pair)
        marks: list[Mark] = []
        keys = [Key(msg("margin"), MUTED, "dashes")] if self.problem.n_classes else []
        if plane.shows_target:
            reach = np.array([[-1], [1]]) * fitted.model.epsilon
            marks.append(Ribbon("tube", lambda x: tuple(fitted.predict(plane.lift(x, x)).values + reach)))
            keys.append(Key(msg("tube"), MUTED, "box"))
        if len(support) <= MOST_RINGED:
            marks.append(Points("support", plane.x[support], plane.y[support], [INK], symbol="halo", size=12))
            keys.append(Key(msg("support vector"), INK, "halo"))
        marks.append(Line("pair", plane.x[pair], plane.y[pair], DANGER))
        marks.append(Points("pair ends", plane.x[pair], plane.y[pair], [DANGER], symbol="halo", size=18))
        return marks, [*keys, Key(msg("working pair"), DANGER, "line")]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        if self.settings.kernel != "linear":
            return []
        panel = Panel(
            "coefficients", msg("Coefficients, in the data's units"), lambda _: Sheet(self._coefficients(fitted))
        )
        return [Tab("coefficients", msg("Coefficients"), [panel])]

    def _coefficients(self, fitted: Fitted) -> pd.DataFrame:
        machine, preparation, parts = fitted.model, fitted.training.preparation, []
        for duel in machine.duels:
            estimates = unscaled(duel.intercept - duel.w @ machine.similarity.centre, duel.w, *preparation.units)
            pair = (
                [self.problem.labels[code] for code in fitted.training.classes[list(duel[:2])]]
                if machine.n_classes > 2
                else []
            )
            columns = dict(zip(("first", "second"), pair, strict=False))
            parts.append(pd.DataFrame(columns | {"term": ["intercept", *preparation.names], "estimate": estimates}))
        return pd.concat(parts, ignore_index=True)

    @staticmethod
    def _rows(fitted: Fitted, examples: np.ndarray | tuple[int, ...]) -> np.ndarray:
        rows = fitted.training.rows[np.asarray(examples, np.intp)]
        return rows[rows >= 0]
