"""What the studies of a single setting share."""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer
from workbench.core.typed import to_text
from workbench.data.table import Table
from workbench.figures.figure import Axis, axis_of, axis_over
from workbench.methods.tuning.settings import OneSettingSettings
from workbench.methods.tuning.space import Dimension
from workbench.methods.tuning.study import Study, failure_notes
from workbench.methods.tuning.usual import telling

OwnSettings = TypeVar("OwnSettings", bound=OneSettingSettings)


class OneSetting(Study[OwnSettings]):
    usual_count: ClassVar[int]

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        name = settings.setting or telling(self.knobs, self.problem)
        self.dimension = self.vary({name: settings.values}, self.usual_count, "setting", "values")[name]
        self.knob, self.values = self.dimension.knob, self.dimension.values
        self.candidates = [{name: value} for value in self.values]
        self.settings = self.settings.filled(setting=name, values=self.dimension.as_given)
        self.axis, self.places = axis_along(self.dimension), places(self.dimension, self.values)

    def at(self, candidate: int) -> Text:
        return self.knob.at(self.values[candidate])

    def use(self, candidate: int) -> Offer:
        return self.adopt(msg("Use {setting}", setting=self.at(candidate)), candidate)

    def column(self, count: int, is_shown: bool) -> list[Any]:
        return cells(self.dimension, self.values[:count], is_shown)

    def failed(self, failures: Sequence[Message | None]) -> list[Message]:
        return failure_notes([(self.at(candidate), why) for candidate, why in enumerate(failures) if why])


def plain(value: Any) -> float | str:
    """For a result's values."""
    return value if type(value) in (int, float) else "none" if value is None else to_text(value)


def cells(dimension: Dimension, values: Sequence[Any], is_shown: bool) -> list[Any]:
    """Numbers if they all are; otherwise text, as typed or as it is shown."""
    if dimension.is_numeric:
        return list(values)
    return [str(dimension.knob.shown(value) if is_shown else plain(value)) for value in values]


def axis_along(dimension: Dimension) -> Axis:
    knob = dimension.knob
    if not dimension.is_numeric:
        return axis_of(knob.label, list(map(knob.shown, dimension.values)))
    return axis_over(knob.label, places(dimension, dimension.values), margin=0.04)._replace(log=dimension.is_log)


def places(dimension: Dimension, values: Sequence[Any]) -> Floats:
    """Along that axis."""
    if not dimension.is_numeric:
        return np.array([dimension.values.index(value) for value in values], float)
    return np.log10(np.array(values, float)) if dimension.is_log else np.array(values, float)
