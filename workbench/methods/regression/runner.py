"""What the linear models of a number share: a numeric target, and terms with coefficients."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.core.arrays import Floats
from workbench.core.controls import Choice, ColumnChoice, Role, Section, Slider
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer
from workbench.core.settings import Name
from workbench.data.column import Kind
from workbench.data.table import Table
from workbench.evaluation.training import Fitted
from workbench.figures.view import Panel, Sheet, Tab
from workbench.methods.catalogue import find
from workbench.methods.supervised.columns import TARGET_NAMES
from workbench.methods.supervised.runner import Supervised
from workbench.methods.supervised.settings import SupervisedSettings
from workbench.methods.supervised.terms import term_names

HEADINGS: dict[str, Text] = {
    "alpha": "α",
    "cooks_distance": msg("Cook's distance"),
    "cv_mse": msg("Cross-validated MSE"),
    "f": "F",
    "actual": msg("Actual"),
    "fitted": msg("Fitted"),
    "leverage": msg("Leverage"),
    "mean_square": msg("Mean square"),
    "residual": msg("Residual"),
    "row": msg("Row"),
    "source": msg("Source"),
    "standardised": msg("Beta"),
    "std_residual": msg("Std. residual"),
    "sum_of_squares": msg("Sum of squares"),
    "vif": "VIF",
    "step": msg("Step"),
    "action": msg("Action"),
    "aic": "AIC",
    "bic": "BIC",
}
FEWEST_VALUES = 6
"""A column with fewer is more likely a code than something measured."""
HIGHEST_DEGREE = 20
Degree = Annotated[
    int,
    Field(ge=1, le=HIGHEST_DEGREE),
    Slider(msg("Degree"), msg("The highest power. With several numeric features, their products count too."), 1, 15),
]


class RegressionSettings(SupervisedSettings):
    target: Annotated[Name | None, ColumnChoice(msg("Target"), msg("The column to predict."), Role.NUMBER)] = None
    task: Annotated[
        str,
        Choice(
            msg("Task"),
            msg("This model predicts numbers only."),
            {"auto": msg("Automatic"), "regression": msg("Regression")},
            section=Section.COLUMNS,
            when={"task": []},
        ),
    ] = "regression"


OwnSettings = TypeVar("OwnSettings", bound=RegressionSettings)


class Regression(Supervised[OwnSettings]):
    encoding = "baseline"
    shows_effects = True

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        target = _likely_target(table, settings) if settings.target is None else settings.target
        if target is not None and not (column := table.column(target, "target")).has_numbers:
            logistic = Offer(
                msg("Use logistic regression"), "logistic-regression", {"target": target, "features": settings.features}
            )
            message = msg("“{name}” is not numeric. Choose a column of numbers as the target.", name=target)
            raise InputError(message, "target", logistic if column.is_category else None)
        super().__init__(method, table, settings.filled(target=target, task="regression"))
        if settings.target is None:
            self.notes.insert(0, msg("“{name}” was taken as the target.", name=target))

    def offer(self, label: Message, method: str, **changes: Any) -> Offer:
        """Another model of the same columns, with the settings that it shares."""
        shared = set(find(method).load().Settings.model_fields)
        return Offer(label, method, self.settings.model_dump(include=shared, exclude_defaults=True) | changes)

    def coefficients_tab(self, fitted: Fitted, table: Callable[[], pd.DataFrame]) -> Tab:
        panel = Panel(
            "terms", msg("Coefficients, in the data's units"), lambda _: sheet(table(), self._baselines(fitted))
        )
        return Tab("coefficients", msg("Coefficients"), [panel])

    def _baselines(self, fitted: Fitted) -> Text:
        """What the coefficients of categories are measured from."""
        preparation = fitted.training.preparation
        firsts = [
            msg("{name} = {value}", name=feature.name, value=feature.levels[first])
            for index, shares in preparation.shares.items()
            if (first := np.argmax(shares > 0)) not in preparation.indicators[index]
            and (feature := preparation.features[index])
        ]
        return msg("Categories are compared with {levels}.", levels=firsts) if firsts else ""


def names_of(fitted: Fitted) -> np.ndarray:
    return term_names(fitted.model.design.terms, fitted.training.preparation.names)


def check_powers(X: Floats, degree: int) -> None:
    """A power, its square, and its coefficient must all be numbers that a computer can hold."""
    if degree > 1:
        sizes = np.maximum(X.max(axis=0), -X.min(axis=0))
        if degree * np.abs(np.log10(sizes[sizes > 0])).max(initial=0) > 140:
            message = msg(
                "Some values are too large or too small to raise to this power. Lower it, or change their units."
            )
            raise InputError(message, "degree")


def sheet(frame: pd.DataFrame, caption: Text = "") -> Sheet:
    return Sheet(frame, caption, headings=HEADINGS)


def _likely_target(table: Table, settings: RegressionSettings) -> str | None:
    """A column named like one; else the table's last or its first, if that is a measurement; else the last one."""
    taken, names = {*(settings.features or ()), *settings.categorical, settings.fold_groups}, list(table.columns)
    usable = [c for c in table if c.is_numeric and c.variety > 1 and c.name not in taken]
    usable = [column for column in usable if column.kind is Kind.NUMBER] or usable
    named = [column.name for column in usable if column.name.casefold() in {*TARGET_NAMES, "y"}]
    measured = [c.name for c in usable if c.variety >= FEWEST_VALUES] or [column.name for column in usable]
    return next(iter([*named, *(name for name in names[-1:] + names[:1] if name in measured), *measured[-1:]]), None)
