"""What the ensembles of trees have in common."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from workbench.core.controls import Slider
from workbench.core.messages import msg
from workbench.core.settings import Count
from workbench.evaluation.training import Fitted

Depth = Annotated[
    Count | None, Slider(msg("Tree depth"), msg("The most questions on any path."), 1, 20, blank=msg("no limit"))
]
LearningRate = Annotated[
    float,
    Field(gt=0, le=2),
    Slider(
        msg("Learning rate"),
        msg("Shrinks each round's say. A smaller rate needs more rounds, and often predicts better."),
        0.01,
        1,
        log=True,
    ),
]


def gains_table(fitted: Fitted) -> dict[str, pd.DataFrame]:
    names = [feature.name for feature in fitted.training.problem.features]
    return {"gains": pd.DataFrame({"feature": names, "share": fitted.model.importances})}
