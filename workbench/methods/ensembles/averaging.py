"""Ensembles whose members are fitted apart, on samples of the rows, and averaged."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any

import numpy as np

from workbench.algorithms.ensembles.committee import Committee
from workbench.algorithms.ensembles.forest import Forest
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.evaluation.training import Fitted
from workbench.figures.charts import sheaf
from workbench.figures.figure import Key
from workbench.figures.marks import Curve, Mark
from workbench.figures.palette import INK, MUTED
from workbench.figures.view import Choices
from workbench.methods.ensembles.growing import Growing
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings, OwnSettings

MOST_TRACED = 15


class Averaging(Growing[OwnSettings]):
    """Its model is a `Forest` or a `Committee`."""

    def size(self, model: Forest | Committee) -> int:
        return model.n_trees if isinstance(model, Forest) else len(model.members)

    def member(self, model: Forest | Committee, number: int) -> Any:
        return (model.trees if isinstance(model, Forest) else model.members)[number - 1]

    def out_of_bag(self, model: Forest | Committee) -> Sequence[float]:
        """The error rate or mean squared error as each member joined; NaN while no row has been left out."""
        return model.oob_errors[: model.n_trees] if isinstance(model, Forest) else model.losses

    def own_curves(self, model: Any) -> Mapping[str, Floats]:
        losses = np.array(self.out_of_bag(model))
        return {} if np.isnan(losses).all() else {"out_of_bag": losses if self.problem.n_classes else np.sqrt(losses)}

    def caption(self, fitted: Fitted) -> Text:
        title, loss = self.member_title(self.size(fitted.model)), self.out_of_bag(fitted.model)[-1]
        if isnan(loss):
            return msg("{member} joins", member=title)
        if self.problem.n_classes:
            return msg("{member} joins, out-of-bag error {error:.1%}", member=title, error=loss)
        return msg("{member} joins, out-of-bag RMSE {error}", member=title, error=loss**0.5)

    def findings(self, fitted: Fitted) -> Findings:
        loss, y = self.out_of_bag(fitted.model)[-1], fitted.training.examples.y
        score = 1 - loss / (1 if self.problem.n_classes else y.var() or np.nan)
        notes = []
        if isnan(loss):
            notes.append(msg("No row has been left out of a sample, so there is no out-of-bag score."))
        elif self.settings.balance != "none" and self.problem.n_classes:
            notes.append(msg("The out-of-bag score is from the balanced rows. Judge by the held-out scores."))
        return Findings({"n_estimators": self.size(fitted.model), "oob_score": score}, notes)

    def relevance(self, fitted: Fitted) -> Floats | None:
        return self.largest.importances if isinstance(self.largest, Forest) else None

    def row_weights(self, fitted: Fitted, number: int) -> Floats:
        if isinstance(fitted.model, Forest):
            trees: Any = fitted.model.trees
            return trees.grown(number - 1, trees.grower())[1]
        preparation, examples = fitted.training.preparation, fitted.training.examples
        bag: Any = self.estimator(self.settings, preparation, examples)
        return bag.counts(examples, number - 1)

    def member_caption(self, number: int) -> Text:
        return msg(
            "{member}. Larger rows were drawn more often, and grey ones are out of its bag.",
            member=self.member_title(number),
        )

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        """The latest members' curves, behind their average."""
        if not plane.shows_target:
            return [], []
        x = np.linspace(plane.x_axis.low, plane.x_axis.high, 300)
        X = fitted.training.preparation.apply(plane.lift(x, x))
        totals = [number * stage.values for number, stage in enumerate(fitted.model.staged(X), 1)]
        lines = sheaf("members", x, np.diff(totals, axis=0, prepend=0)[-MOST_TRACED:].T, 0.4)
        average = Curve("average", lambda x: fitted.predict(plane.lift(x, x)).values, INK)  # again, to lie on top
        return [lines, average], [Key(self.plural, MUTED, "line")]
