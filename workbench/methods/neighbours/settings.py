"""The settings of k nearest neighbours."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, Section, Slider, Toggle, Typed
from workbench.core.messages import msg
from workbench.core.settings import Names
from workbench.methods.supervised.settings import SupervisedSettings

MOST_NEIGHBOURS = 1000


class KnnSettings(SupervisedSettings):
    n_neighbors: Annotated[
        int,
        Field(ge=1, le=MOST_NEIGHBOURS),
        Slider(msg("Neighbours k"), msg("How many rows vote. More give a smoother model."), 1, 50),
    ] = 5
    weights: Annotated[
        str,
        Choice(
            msg("Votes"),
            msg("By distance, a neighbour that is twice as far counts half as much."),
            {"uniform": msg("Equally"), "distance": msg("By distance")},
        ),
    ] = "uniform"
    metric: Annotated[
        str,
        Choice(
            msg("Distance"),
            msg("How the differences in the features add up. Cosine compares directions alone."),
            {
                "euclidean": msg("Euclidean"),
                "manhattan": msg("Manhattan"),
                "chebyshev": msg("Chebyshev"),
                "minkowski": msg("Minkowski"),
                "cosine": msg("Cosine"),
            },
        ),
    ] = "euclidean"
    p: Annotated[
        float,
        Field(ge=1, le=100),
        Slider(
            msg("Power p"),
            msg("1 is Manhattan, 2 is Euclidean, and a large one is nearly Chebyshev."),
            1,
            10,
            when={"metric": ["minkowski"]},
        ),
    ] = 2.0
    row: Annotated[
        int | None,
        Typed(msg("Query row"), msg("The number of a row whose neighbours are shown."), rare=True),
    ] = None
    point: Annotated[
        Names | None,
        Typed(
            msg("Query point"),
            msg("A point whose neighbours are shown, such as age=30, sex=male. Other features take typical values."),
            blank=msg("click the picture"),
            rare=True,
        ),
    ] = None
    score_all: Annotated[
        bool,
        Toggle(
            msg("Score every row"),
            msg("Otherwise a large table is scored on a sample, since each row takes a search."),
            section=Section.VALIDATION,
            rare=True,
        ),
    ] = False
