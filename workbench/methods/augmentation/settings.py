"""The settings of `augment`."""

from typing import Annotated, Any, ClassVar

from workbench.core.controls import ModelChoice
from workbench.core.messages import msg
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.methods.supervised.settings import Model, ProblemSettings, Validation
from workbench.methods.tuning.comparison.settings import RankingScore


class AugmentSettings(Augmentation, ProblemSettings):
    augment: ClassVar[Any] = None  # type: ignore[misc]
    """Here its parts are settings of their own."""
    validation: Validation = "k-fold"
    model: Annotated[
        Model | None,
        ModelChoice(
            msg("Compare on"),
            msg("A model to score with and without the variants, on the same held-out rows."),
            blank=msg("No model"),
        ),
    ] = None
    score: RankingScore = "auto"

    @property
    def augmentation(self) -> Augmentation:
        return Augmentation(**self.model_dump(include=set(Augmentation.model_fields)))
