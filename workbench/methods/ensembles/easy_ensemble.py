"""EasyEnsemble."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.algorithms.ensembles.bagging import EasyEnsembleClassifier
from workbench.algorithms.ensembles.committee import Committee
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Ints
from workbench.core.caching import cached_property
from workbench.core.controls import ModelChoice, Slider
from workbench.core.messages import Message, Text, counted, msg
from workbench.core.numbers import format_score
from workbench.core.result import Result
from workbench.evaluation import scores
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import Series, curves, unit_axis
from workbench.figures.figure import Figure
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline, Panel, Tab
from workbench.methods.ensembles.growing import Growing, Replacement, Size
from workbench.methods.ensembles.models import held
from workbench.methods.supervised import report
from workbench.methods.supervised.runner import Findings, State
from workbench.methods.supervised.settings import ClassTarget, Model, SupervisedSettings

BOOSTED_STUMPS = {"method": "adaboost"}


class EasySettings(SupervisedSettings):
    target: ClassTarget = None
    n_estimators: Annotated[
        Size, Slider(msg("Subsets"), msg("How many balanced subsets to draw, each for one model."), 1, 50)
    ] = 10
    replacement: Replacement = False
    model: Annotated[Model, ModelChoice(msg("Base model"), msg("The model that is fitted to each subset."))] = (
        BOOSTED_STUMPS
    )


class EasyEnsemble(Growing[EasySettings]):
    Settings = EasySettings
    regresses, balances = False, True
    plural, members_title, member_label = msg("subsets"), msg("Subsets"), msg("Subset")
    numbered = msg("Subset {number}")

    @staticmethod
    def estimator(settings: EasySettings, preparation: Preparation, examples: Examples) -> EasyEnsembleClassifier:
        base = held(settings, "model", examples.n_classes)[0].estimator(preparation.features)
        return EasyEnsembleClassifier(
            base, settings.n_estimators, bootstrap=settings.replacement, random_state=settings.seed
        )

    @cached_property
    def minority(self) -> int:
        """The smallest class among the training rows; of equals, the last."""
        sizes = np.bincount(self.problem.y[self.plan.train])
        return int(np.flatnonzero(sizes == sizes[sizes > 0].min())[-1])

    def size(self, model: Committee) -> int:
        return len(model.members)

    def measure(self) -> str:
        return "recall"

    def measured_rows(self, rows: Ints) -> Ints:
        return rows[self.problem.y[rows] == self.minority]

    def row_weights(self, fitted: Fitted, number: int) -> Ints:
        preparation, examples = fitted.training.preparation, fitted.training.examples
        return self.estimator(self.settings, preparation, examples).counts(examples, number - 1)

    def caption(self, fitted: Fitted) -> Text:
        return counted(
            "subset {number}: {n} row of each class",
            "subset {number}: {n} rows of each class",
            _class_size(fitted),
            number=len(fitted.model.members),
        )

    def member_caption(self, number: int) -> Text:
        return msg("Subset {number} and its model. Grey rows are not in it.", number=number)

    def sentence(self, assessment: Assessment) -> Message:
        precision, recall = self._on_minority(assessment)
        if np.isnan(recall + precision):
            return super().sentence(assessment)
        return msg(
            "Among {rows} it finds {recall:.1%} of “{label}”, and {precision:.1%} of those it picks out are right.",
            rows=report.which_rows(assessment),
            recall=recall,
            label=self.problem.labels[self.minority],
            precision=precision,
        )

    def headlines(self, assessment: Assessment) -> list[Headline]:
        precision, recall = self._on_minority(assessment)
        return [
            Headline(msg("Minority recall"), format_score(recall)),
            Headline(msg("Minority precision"), format_score(precision)),
            Headline(HEADINGS["balanced_accuracy"], format_score(assessment.main_scores["balanced_accuracy"])),
            super().headlines(assessment)[2],
        ]

    def findings(self, fitted: Fitted) -> Findings:
        values = {"n_estimators": len(fitted.model.members), "minority": self.problem.labels[self.minority]}
        notes, sizes = [], np.bincount(fitted.training.examples.y)
        if sizes.max() < 1.2 * sizes.min():
            notes.append(msg("The training classes are about even, so the subsets hardly differ."))
        elif sizes.min() < 10:
            notes.append(
                counted(
                    "The smallest class allows only {n} row of each class in a subset. Merge rare classes.",
                    "The smallest class allows only {n} rows of each class in a subset. Merge rare classes.",
                    int(sizes.min()),
                )
            )
        return Findings(values | {"subset_rows": _class_size(fitted) * len(sizes)}, notes)

    def result(self, state: State) -> Result:
        found = zip(("minority_precision", "minority_recall"), self._on_minority(self._assess(state)), strict=True)
        result = super().result(state)
        return replace(result, values=result.values | {name: value for name, value in found if value == value})

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        seen, classes = self._seen(fitted), [self.problem.classes[code] for code in fitted.training.classes]
        subsets = {"subset": np.repeat(np.arange(1, len(seen) + 1), len(classes)), "class": classes * len(seen)}
        table = pd.DataFrame(subsets | {"rows": _class_size(fitted), "seen": seen.ravel()})
        return super().tables(fitted) | {"subsets": table}

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        (tab,) = super().own_tabs(fitted)
        coverage = Panel("seen", msg("Rows in some subset so far"), lambda _: self._seen_figure(fitted))
        return [tab._replace(panels=[tab.panels[0], coverage], widths=(4, 3))]

    def _on_minority(self, assessment: Assessment) -> tuple[float, float]:
        """Precision and recall on the rows scored."""
        rows, prediction = assessment.main
        counts, code = scores.confusion(self.problem.y[rows], prediction.values, self.problem.n_classes), self.minority
        precision, recall = (
            counts[code, code] / (total or np.nan) for total in (counts[:, code].sum(), counts[code].sum())
        )
        return float(precision), float(recall)

    def _seen(self, fitted: Fitted) -> np.ndarray:
        """(subsets, classes): the share of each class's examples that has been drawn by then."""
        y = fitted.training.examples.y
        is_seen, shares = np.zeros(len(y), bool), []
        for number in range(1, len(fitted.model.members) + 1):
            is_seen |= self.row_weights(fitted, number) > 0
            shares.append(np.bincount(y, is_seen) / np.bincount(y))
        return np.array(shares)

    def _seen_figure(self, fitted: Fitted) -> Figure:
        seen, labels, colours = self._seen(fitted), self.problem.labels, self.boundary.colours
        series = [Series(labels[code], seen[:, i], colours[code]) for i, code in enumerate(fitted.training.classes)]
        return replace(curves(np.arange(1.0, len(seen) + 1), series, self.plural, ""), y=unit_axis(msg("share")))


def _class_size(fitted: Fitted) -> int:
    return int(np.bincount(fitted.training.examples.y).min())
