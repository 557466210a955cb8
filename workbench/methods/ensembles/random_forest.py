"""Random forest."""

from typing import Annotated, Literal

import pandas as pd
from pydantic import Field

from workbench.algorithms.ensembles import forest
from workbench.algorithms.estimator import Examples
from workbench.core.controls import Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.methods.ensembles.averaging import Averaging
from workbench.methods.ensembles.growing import Replacement, Size
from workbench.methods.ensembles.models import SHARED
from workbench.methods.ensembles.trees import Depth, gains_table
from workbench.methods.supervised.settings import SupervisedSettings
from workbench.methods.trees.settings import Leaves, RowsToSplit

Share = Annotated[float, Field(gt=0, le=1)]


class ForestSettings(SupervisedSettings):
    n_estimators: Annotated[Size, Slider(msg("Trees"), msg("How many trees to average."), 1, 500, log=True)] = 100
    max_features: Annotated[
        Count | Share | Literal["auto", "sqrt", "log2", "log2+1", "all"] | None,
        Typed(
            msg("Features tried"),
            msg(
                "How many features, drawn at random, each node tries: a count, a share, sqrt, log2, log2+1 or all. "
                "With auto it is sqrt for classes and all for numbers."
            ),
            blank=msg("all"),
        ),
    ] = "auto"
    max_depth: Depth = None
    min_samples_leaf: Annotated[
        Count, Slider(msg("Rows per leaf"), msg("The fewest rows in a leaf."), 1, 200, log=True)
    ] = 1
    min_samples_split: RowsToSplit = 2
    max_leaf_nodes: Leaves = None
    max_samples: Annotated[
        Count | Share | None,
        Typed(
            msg("Sample size"),
            msg("The draws for each tree: a count, or a share of the training rows."),
            blank=msg("all"),
            rare=True,
        ),
    ] = None
    bootstrap: Replacement = True


class RandomForest(Averaging[ForestSettings]):
    Settings = ForestSettings
    plural, members_title, member_label = msg("trees"), msg("Trees"), msg("Tree")
    numbered = msg("Tree {number}")

    def __init__(self, method: str, table: Table, settings: ForestSettings) -> None:
        super().__init__(method, table, settings)
        self.settings = self.settings.filled(max_features=_tried(settings, self.problem.n_classes))

    @staticmethod
    def estimator(settings: ForestSettings, preparation: Preparation, examples: Examples) -> forest.RandomForest:
        tried = _tried(settings, examples.n_classes)
        own = settings.filled(max_features=None if tried == "all" else tried).model_dump(exclude=SHARED)
        return forest.RandomForest(**own, categorical_features=preparation.category_columns, random_state=settings.seed)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return super().tables(fitted) | gains_table(fitted)


def _tried(settings: ForestSettings, n_classes: int) -> float | str:
    if settings.max_features == "auto":
        return "sqrt" if n_classes else "all"
    return settings.max_features or "all"
