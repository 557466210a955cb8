"""The settings of a comparison."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, ModelChoice
from workbench.core.messages import msg
from workbench.core.settings import as_list
from workbench.evaluation import scores
from workbench.figures.headings import HEADINGS
from workbench.methods.ensembles.models import LINEAR, MOST_MEMBERS
from workbench.methods.supervised.settings import Model, ProblemSettings, Validation

USUAL: dict[str, list[dict[str, Any]]] = {
    task: [linear, {"method": "decision-tree"}, {"method": "random-forest"}, {"method": "knn"}]
    for task, linear in LINEAR.items()
}
RankingScore = Annotated[
    str,
    Choice(
        msg("Rank by"),
        msg("The score that ranks and tests the models; by default accuracy, or R² for regression."),
        {"auto": msg("Automatic")} | {name: HEADINGS[name] for name in scores.CLASSIFICATION + scores.REGRESSION},
    ),
]


class ComparisonSettings(ProblemSettings):
    validation: Validation = "k-fold"
    models: Annotated[
        Annotated[list[Model], Field(min_length=1, max_length=MOST_MEMBERS)] | None,
        BeforeValidator(lambda value: [value] if isinstance(value, dict) else as_list(value)),
        ModelChoice(
            msg("Models"),
            msg(
                "Any models, each with its own settings. By default a linear model, a tree, a forest and nearest "
                "neighbours, whose place gradient boosting takes above 100,000 rows."
            ),
            usual=USUAL,
        ),
    ] = None
    score: RankingScore = "auto"
