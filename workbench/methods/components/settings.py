"""The settings of PCA and the SVD."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, ColumnChoice, Role, Section, Slider, Toggle
from workbench.core.messages import msg
from workbench.core.settings import Count, Names
from workbench.methods.columns import Missing
from workbench.methods.inputs import InputSettings

MOST_STEPS = 100


class ComponentSettings(InputSettings):
    features: Annotated[
        Names | None,
        ColumnChoice(msg("Features"), msg("The columns to decompose; by default every numeric one."), Role.NUMBER),
    ] = None
    n_components: Annotated[
        Count | None,
        Slider(msg("Components"), msg("How many to keep; by default enough for the share of variance."), 1, 12),
    ] = None
    reconstruction: Annotated[
        bool,
        Toggle(
            msg("Reconstruction table"),
            msg("Add the data, as the kept components rebuild it, to the result's tables."),
            rare=True,
        ),
    ] = False
    missing: Missing = "auto"


class PcaSettings(ComponentSettings):
    variance: Annotated[
        float,
        Field(gt=0, le=1),
        Slider(
            msg("Share of variance"),
            msg("Keep the fewest components that explain this much."),
            0.5,
            1,
            when={"n_components": [None]},
        ),
    ] = 0.9
    scaling: Annotated[
        str,
        Choice(
            msg("Matrix"),
            msg("Correlation standardises the features first. Covariance suits features that share a unit."),
            {"auto": msg("Automatic"), "standard": msg("Correlations"), "none": msg("Covariances")},
            section=Section.MODEL,
        ),
    ] = "auto"


class SvdSettings(ComponentSettings):
    n_components: Annotated[
        Count | None,
        Slider(
            msg("Rank"),
            msg("How many components to keep; by default 30 of a picture, or 90% of a table's sum of squares."),
            1,
            MOST_STEPS,
            log=True,
        ),
    ] = None
