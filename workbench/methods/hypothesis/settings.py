"""The settings that tests share."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, Section, Slider
from workbench.core.messages import msg

Alternative = Annotated[
    str,
    Choice(
        msg("Alternative"),
        msg("What the test looks for: any difference, or one in a given direction."),
        {"two-sided": msg("Two-sided"), "less": msg("First is less"), "greater": msg("First is greater")},
        section=Section.TEST,
    ),
]
Confidence = Annotated[
    float,
    Field(gt=0, lt=1),
    Slider(msg("Confidence"), msg("The level of the interval; α is one minus this."), 0.8, 0.999, section=Section.TEST),
]
