"""The contract of a method."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, Self, TypeVar

import pandas as pd

from workbench.algorithms.parallel import serial_blas
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.request import Offer, Request
from workbench.core.result import Additions, Result
from workbench.core.settings import Settings
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.view import View
from workbench.methods.catalogue import find

OwnSettings = TypeVar("OwnSettings", bound=Settings)


class Analysis(ABC, Generic[OwnSettings]):
    """One method on one table.

    The constructor chooses the columns that were left open, fills them into `settings`, and raises `InputError`
    if the data does not suit. `view` is called on another thread while `steps` is still running.
    """

    Settings: ClassVar[type[Settings]]
    needs_data: ClassVar[bool] = True
    is_kept: ClassVar[bool] = False
    """Whether it fits nothing, and only shows the pictures of a kept run."""

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        if self.needs_data and not (len(table) and table.columns):
            raise InputError(msg("There is no data. Open a table that has rows."))
        self.method, self.table, self.settings = method, table, settings
        self.notes: list[Message] = []

    @abstractmethod
    def steps(self) -> Iterator[Step]: ...

    @abstractmethod
    def result(self, state: Any) -> Result:
        """The result at any step, so that Stop can keep the model so far."""

    @abstractmethod
    def view(self, moment: Moment) -> View: ...

    def adjusted(self, changes: Mapping[str, Any]) -> tuple[Self, Callable[[Any], Any]] | None:
        """If these changes of settings need no new fit: the changed analysis, and what updates a snapshot for it."""
        return None

    def has_final_model(self, state: Any) -> bool:
        """Whether the later steps only assess the model, so that predicting need not wait for them."""
        return False

    def drain(self) -> Result:
        with serial_blas():
            return self.result(deque((step.state for step in self.steps() if step.state is not None), maxlen=1)[0])

    def _result(
        self,
        sentence: Message,
        values: Mapping[str, Any],
        tables: dict[str, pd.DataFrame] | Callable[[], dict[str, pd.DataFrame]],
        notes: Sequence[Message] = (),
        predictor: Callable[[pd.DataFrame], pd.DataFrame] | None = None,
        offers: Sequence[Offer] = (),
        additions: Additions | None = None,
    ) -> Result:
        """Values become plain numbers; one that is not defined for this data is left out."""
        plain = {name: value.item() if hasattr(value, "item") else value for name, value in values.items()}
        defined = {name: value for name, value in plain.items() if not isinstance(value, float) or value == value}
        return Result(
            self.method,
            self.settings.model_dump(),
            sentence,
            defined,
            tables if callable(tables) else tables.copy,
            [*self.notes, *notes, *self._idle_settings()],
            predictor,
            offers,
            additions,
        )

    def rerun(self, label: Message, **changes: Any) -> Offer:
        """The offer of this run with some settings changed."""
        return Offer(label, self.method, self.settings.model_dump() | changes)

    def _idle_settings(self) -> list[Message]:
        values = dict(self.settings)
        idle = [
            name
            for name, one in self.settings.described().items()
            if values[name] != one.default and not one.applies(values)
        ]
        return [msg("With the other settings as they are, these have no effect: {names}.", names=idle)] if idle else []


def start(request: Request, table: Table) -> Analysis:
    """The one way in, for the window, the command line and scripts."""
    kind = find(request.method).load()
    return kind(request.method, table, kind.Settings.parse(request.settings))
