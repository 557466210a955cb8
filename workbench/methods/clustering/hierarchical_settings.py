"""The settings of hierarchical clustering."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, Section, Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Seed
from workbench.methods.columns import Missing, Scaling
from workbench.methods.inputs import InputSettings

LINKAGES = {
    "single": msg("Single"),
    "complete": msg("Complete"),
    "average": msg("Average"),
    "centroid": msg("Centroid"),
    "ward": msg("Ward"),
}


class HierarchicalSettings(InputSettings):
    linkage: Annotated[
        str,
        Choice(
            msg("Linkage"),
            msg("How far apart two clusters are. Automatic is Ward for Euclidean points, and otherwise average."),
            {"auto": msg("Automatic"), **LINKAGES},
        ),
    ] = "auto"
    metric: Annotated[
        str,
        Choice(
            msg("Distance"),
            msg("How far apart two rows are. Automatic is Euclidean, unless the table is a distance matrix."),
            {
                "auto": msg("Automatic"),
                "euclidean": msg("Euclidean"),
                "manhattan": msg("Manhattan"),
                "cosine": msg("Cosine"),
                "precomputed": msg("Distance matrix"),
            },
        ),
    ] = "auto"
    n_clusters: Annotated[
        Count | None,
        Slider(msg("Cluster count"), msg("Where to cut the tree; by default at its clearest gap."), 1, 12),
    ] = None
    distance_threshold: Annotated[
        Annotated[float, Field(ge=0)] | None,
        Typed(msg("Cut height"), msg("Cut at this height, whatever the cluster count."), blank=msg("by count")),
    ] = None
    sample_size: Annotated[
        Annotated[int, Field(ge=2, le=10**9)] | None,
        Typed(
            msg("Sample size"),
            msg("Build the tree on this many random rows. Each other row joins the nearest of them."),
            blank=msg("all rows"),
            section=Section.PREPARATION,
        ),
    ] = None
    missing: Missing = "auto"
    scaling: Scaling = "auto"
    seed: Seed = 0
