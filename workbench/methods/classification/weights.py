"""The table of a classifier whose scores are linear."""

from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms.basis import unscaled
from workbench.core.messages import msg
from workbench.evaluation.training import Fitted
from workbench.figures.view import Choices, Panel, Sheet


def by_term(fitted: Fitted, **numbers: np.ndarray) -> pd.DataFrame:
    """A row for each class that has weights, and each term."""
    problem, terms = fitted.training.problem, np.array(["intercept", *fitted.training.preparation.names], object)
    n_free = len(fitted.model.weights)
    labels = np.array(problem.labels, object)[fitted.training.classes[-n_free:]]
    columns = {"class": np.repeat(labels, len(terms)), "term": np.tile(terms, n_free)}
    return pd.DataFrame(columns | {name: column.ravel() for name, column in numbers.items()})


def coefficients(fitted: Fitted) -> pd.DataFrame:
    """In the data's units. With two classes, they score the positive one."""
    problem, units = fitted.training.problem, fitted.training.preparation.units
    estimates = np.array([unscaled(weights[0], weights[1:], *units) for weights in fitted.model.weights])
    if problem.n_classes > 2:
        return by_term(fitted, estimate=estimates)
    return by_term(fitted, estimate=estimates if problem.positive else 0.0 - estimates).drop(columns="class")


def coefficient_panel(fitted: Fitted) -> Panel:
    return Panel("coefficients", msg("Coefficients"), partial(_sheet, fitted))


def _sheet(fitted: Fitted, _: Choices) -> Sheet:
    problem, caption = fitted.training.problem, msg("Each class's score; only differences between classes matter.")
    if problem.n_classes == 2:
        caption = msg("A score above zero predicts {label}.", label=problem.labels[problem.positive])
    return Sheet(coefficients(fitted), caption)
