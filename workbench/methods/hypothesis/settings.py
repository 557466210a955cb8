"""The settings that tests share."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, ColumnChoice, Role, Section, Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import Name
from workbench.data.column import LARGEST_NUMBER

ALTERNATIVE = Choice(
    msg("Alternative"),
    msg("What the test looks for: any difference, or one in a given direction."),
    {"two-sided": msg("Two-sided"), "less": msg("First is less"), "greater": msg("First is greater")},
    section=Section.TEST,
)
Alternative = Annotated[str, ALTERNATIVE]
Direction = Annotated[
    str,
    replace(
        ALTERNATIVE, options={"two-sided": msg("Two-sided"), "less": msg("Less than"), "greater": msg("Greater than")}
    ),
]
Confidence = Annotated[
    float,
    Field(gt=0, lt=1),
    Slider(msg("Confidence"), msg("The level of the interval; α is one minus this."), 0.8, 0.999, section=Section.TEST),
]
Value = Annotated[Name | None, ColumnChoice(msg("Value"), msg("The numbers to compare."), Role.NUMBER)]
Claimed = Annotated[
    float,
    Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER),
    Typed(
        msg("Test value"),
        msg("What the null hypothesis claims: the centre of one column, or of the differences between two."),
        section=Section.TEST,
    ),
]
