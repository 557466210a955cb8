"""A project stores no model, so predicting with one of its runs fits the model again."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from workbench.algorithms.parallel import serial_blas
from workbench.core.caching import cached_property
from workbench.core.messages import Message, msg
from workbench.core.request import Request
from workbench.core.result import Result
from workbench.data.table import Table
from workbench.methods.analysis import start
from workbench.workspace.runs import witnesses

TOLERANCE = 1e-5
"""Of a column's largest value. Other processors and releases round differently, so solvers stop a little apart."""


@dataclass(eq=False)
class Refit:
    """A predictor that fits when first called, and says if the model is not the one that was saved."""

    request: Request
    table: Table
    stopped_at: int | None
    fingerprint: pd.DataFrame

    def __call__(self, new: pd.DataFrame) -> pd.DataFrame:
        result, warnings = self._fitted
        predictions = result.predict(new)
        predictions.attrs["notes"] = [*map(str, warnings), *predictions.attrs.get("notes", [])]
        return predictions

    @cached_property
    def _fitted(self) -> tuple[Result, list[Message]]:
        analysis = start(self.request, self.table)
        with serial_blas():
            states = (step.state for step in analysis.steps() if step.state is not None)
            for state in islice(states, self.stopped_at):
                if analysis.has_final_model(state):
                    break
            result = analysis.result(state)
        is_known = self.fingerprint.notna().any(axis=1).to_numpy()  # a file that was missing then tells nothing
        now, then = result.predict(witnesses(self.table))[is_known], self.fingerprint[is_known]
        n_different = int(_differs(now, then).sum()) if len(then) else 0
        warning = msg(
            "The refitted model is not the one that was saved: it differs on {count} of {checked} rows checked. "
            "Run it again to get scores that match its predictions.",
            count=n_different,
            checked=len(then),
        )
        return result, [warning] if n_different else []


def _differs(now: pd.DataFrame, then: pd.DataFrame) -> np.ndarray:
    """By row."""
    differs = np.full(len(then), now.shape != then.shape or list(now) != list(then))
    for name in () if differs.any() else then:
        if now[name].dtype.kind == then[name].dtype.kind == "f":
            differs |= ~np.isclose(now[name], then[name], 0, TOLERANCE * then[name].abs().max(), equal_nan=True)
        else:
            differs |= now[name].map(str).to_numpy() != then[name].map(str).to_numpy()
    return differs
