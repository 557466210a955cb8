"""The settings of the Bayes decision rules."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, LevelChoice, LossMatrix, Section, Slider
from workbench.core.messages import msg
from workbench.core.settings import Label, Positive
from workbench.methods.classification.bayes.priors import PriorSettings


class DecisionSettings(PriorSettings):
    rule: Annotated[
        str,
        Choice(
            msg("Rule"),
            msg("Make the fewest mistakes, or the cheapest, or the fewest that keep one class's error under a cap."),
            {
                "min-error": msg("Minimum error"),
                "min-risk": msg("Minimum risk"),
                "neyman-pearson": msg("Neyman–Pearson"),
            },
        ),
    ] = "min-error"
    losses: Annotated[
        list[list[Annotated[float, Field(ge=-1e15, le=1e15)]]] | None,
        LossMatrix(
            msg("Losses"),
            msg("A row per actual class and a column per decision, as in 0,1;5,0. By default a mistake costs 1."),
            "target",
            section=Section.MODEL,
            when={"rule": ["min-risk"]},
        ),
    ] = None
    capped: Annotated[
        Label | None,
        LevelChoice(
            msg("Capped class"),
            msg("The class whose error is capped; by default the positive one."),
            "target",
            section=Section.MODEL,
            when={"rule": ["neyman-pearson"]},
        ),
    ] = None
    max_error: Annotated[
        float,
        Field(ge=0, lt=1),
        Slider(
            msg("Cap"),
            msg("The largest share of that class's training rows that may be missed."),
            0,
            0.5,
            when={"rule": ["neyman-pearson"]},
        ),
    ] = 0.05
    covariance: Annotated[
        str,
        Choice(
            msg("Covariance"),
            msg(
                "Full gives curved borders, shared straight ones, and diagonal ignores correlations. "
                "Automatic is full, unless there are categories or a class is too small or flat for it."
            ),
            {"auto": msg("Automatic"), "full": msg("Full"), "shared": msg("Shared"), "diagonal": msg("Diagonal")},
        ),
    ] = "auto"
    estimate: Annotated[
        str,
        Choice(
            msg("Estimates"),
            msg("Maximum likelihood divides by n, and unbiased by n − 1. MAP draws each class towards the whole data."),
            {"maximum-likelihood": msg("Max likelihood"), "unbiased": msg("Unbiased"), "map": msg("MAP")},
        ),
    ] = "maximum-likelihood"
    prior_rows: Annotated[
        Positive,
        Slider(
            msg("Prior rows"),
            msg("How many rows the prior is worth, in each class."),
            0.1,
            1000,
            log=True,
            when={"estimate": ["map"]},
        ),
    ] = 5.0
