"""Making a generated sample anew."""

from inspect import signature
from typing import Annotated, Any

from pydantic import Field

from workbench.core.controls import Implied, Slider
from workbench.core.messages import Message, msg
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.workspace.edits.edit import Edit


class Generate(Edit):
    is_live = True

    sample: Annotated[str, Implied()]
    rows: Annotated[
        int, Field(ge=8, le=10_000_000), Slider(msg("Rows"), msg("How many points."), 20, 20_000, log=True)
    ] = 300
    noise: Annotated[
        float, Field(ge=0, le=100), Slider(msg("Noise"), msg("How far points stray from the shape."), 0, 1)
    ] = 0.2
    imbalance: Annotated[
        float, Field(ge=0, lt=1), Slider(msg("Imbalance"), msg("0 gives classes of equal size."), 0, 0.95)
    ] = 0.0

    @staticmethod
    def usual(sample: str) -> dict[str, Any]:
        """The settings that this sample takes, at their defaults."""
        parameters = signature(SAMPLES[sample].maker).parameters
        return {name: parameter.default for name, parameter in parameters.items() if name in Generate.model_fields}

    def apply(self, table: Table) -> Table:
        return Table(SAMPLES[self.sample].maker(**self.model_dump(include=set(self.usual(self.sample)))), table.title)

    def cost(self, table: Table) -> int:
        return 2 * self.rows

    def describe(self) -> Message:
        return msg("Generate {rows} rows", rows=self.rows)
