"""A fitted model's predictions for a new table."""

import numpy as np
import pandas as pd

from workbench.algorithms.parallel import serial_blas
from workbench.core.arrays import Floats
from workbench.data.table import Table
from workbench.evaluation.features import ready_matrix, unknown_values
from workbench.evaluation.training import Fitted


def predict(fitted: Fitted, new: pd.DataFrame) -> pd.DataFrame:
    problem, preparation = fitted.training.problem, fitted.training.preparation
    # A model that takes codes reads row by row, and would only have to copy a frame's columns itself.
    takes_columns = isinstance(new, pd.DataFrame) and preparation.encoding != "codes"
    if takes_columns and (X := ready_matrix(new, problem.features)) is not None:
        return _answers(fitted, X, new.index, may_have_gaps=False)
    table = Table.of(new)
    X, notes = problem.read(table)
    frame = _answers(fitted, X, new.index)
    if problem.media and not (is_readable := problem.media.of(table).is_readable).all():
        frame[~is_readable] = None
    notes += unknown_values(table, problem.features, preparation.is_unknown(X))
    frame.attrs["notes"] = list(map(str, notes))
    return frame


def _answers(fitted: Fitted, X: Floats, index: pd.Index, may_have_gaps: bool = True) -> pd.DataFrame:
    problem = fitted.training.problem
    with serial_blas():
        values, probabilities, _ = fitted.predict(X, may_have_gaps)
    columns = {"prediction": pd.Series(problem.classes).array.take(values) if problem.n_classes else values}
    if probabilities is not None:
        columns |= {f"p_{label}": one for label, one in zip(problem.labels, np.transpose(probabilities), strict=True)}
    frame = pd.DataFrame(columns, index=index, copy=False)
    frame.attrs["notes"] = []
    return frame
