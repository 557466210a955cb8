"""The settings of k-means."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, Slider, Toggle, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Seed
from workbench.methods.columns import Missing, Scaling
from workbench.methods.inputs import InputSettings


class KMeansSettings(InputSettings):
    n_clusters: Annotated[
        int, Field(ge=1, le=1000), Slider(msg("Cluster count"), msg("How many groups to find."), 1, 12)
    ] = 3
    init: Annotated[
        str,
        Choice(
            msg("Starts"),
            msg("Where the centres begin. k-means++ spreads them out; with Clicked, click them on the picture."),
            {"k-means++": "k-means++", "random": msg("Random rows"), "clicked": msg("Clicked")},
        ),
    ] = "k-means++"
    starts: Annotated[
        list[list[float]] | None,
        Typed(
            msg("Start points"),
            msg("The first centres in the data's units, such as 1, 2; 3, 4. Any that are lacking come from k-means++."),
            blank=msg("click the picture"),
            when={"init": ["clicked"]},
        ),
    ] = None
    n_init: Annotated[
        int,
        Field(ge=1, le=1000),
        Slider(
            msg("Restarts"),
            msg("Run this many times and keep the best."),
            1,
            30,
            when={"init": ["k-means++", "random"]},
        ),
    ] = 10
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True)] = 300
    tol: Annotated[
        float,
        Field(ge=0),
        Typed(msg("Tolerance"), msg("Stop when the centres move less than this share of the variance."), rare=True),
    ] = 1e-4
    elbow: Annotated[
        bool,
        Toggle(
            msg("Elbow table"),
            msg("Add inertia and silhouette by number of clusters to the result's tables."),
            rare=True,
        ),
    ] = False
    missing: Missing = "auto"
    scaling: Scaling = "auto"
    seed: Seed = 0
