"""The settings of a search."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, SearchSpace, Section, Slider
from workbench.core.messages import msg
from workbench.methods.tuning.settings import Score, Space, StudySettings

USUAL_DRAWS = 30


class TuneSettings(StudySettings):
    search: Annotated[
        str,
        Choice(
            msg("Search"),
            msg(
                "A grid tries every combination. A random search draws from anywhere in the ranges. "
                "Halving tries all on a few rows, and gives more rows to the best."
            ),
            {"grid": msg("Grid"), "random": msg("Random"), "halving": msg("Halving")},
            section=Section.STUDY,
        ),
    ] = "grid"
    space: Annotated[
        Space,
        SearchSpace(
            msg("Settings to search"),
            msg(
                "For each, a list such as 1, 2, 5, or a range such as 0.01..100, or 0.01..100:9 for nine values. "
                "By default, the model's most telling settings."
            ),
            section=Section.STUDY,
            follows=("model",),
        ),
    ] = None
    n_iter: Annotated[
        int | None,
        Field(ge=1, le=10**6),
        Slider(
            msg("Candidates"),
            msg("How many to draw. By default a random search draws 30, and halving takes the whole grid."),
            5,
            500,
            log=True,
            section=Section.STUDY,
            when={"search": ["random", "halving"]},
        ),
    ] = None
    factor: Annotated[
        int,
        Field(ge=2, le=100),
        Slider(
            msg("Factor"),
            msg("One in this many candidates goes on to the next rung, which has this many times the rows."),
            2,
            5,
            section=Section.STUDY,
            when={"search": ["halving"]},
        ),
    ] = 3
    score: Score = "auto"
    cv: Annotated[
        int,
        Field(ge=2, le=1000),
        Slider(
            msg("Search folds"),
            msg("The folds, within the training rows, on which candidates are compared."),
            2,
            10,
            section=Section.VALIDATION,
            when={"validation": ["holdout", "k-fold", "leave-one-out", "none"]},
        ),
    ] = 5
