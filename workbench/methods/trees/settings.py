"""The limits that a single tree and the ensembles of trees share."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Slider
from workbench.core.messages import msg
from workbench.core.settings import Count

AtLeastTwo = Annotated[Count, Field(ge=2)]
Leaves = Annotated[
    AtLeastTwo | None,
    Slider(
        msg("Leaves"),
        msg("The most leaves; the best splits come first."),
        2,
        500,
        log=True,
        blank=msg("no limit"),
        rare=True,
    ),
]
RowsToSplit = Annotated[
    AtLeastTwo, Slider(msg("Rows to split"), msg("A node with fewer rows stays a leaf."), 2, 500, log=True, rare=True)
]
