"""What a run gives back."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.core.caching import cached_property
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.request import Offer

if TYPE_CHECKING:
    import pandas as pd


class Additions(NamedTuple):
    """Columns that can be added to the dataset. Whole numbers among them are labels."""

    table: str
    """One of the result's tables, on the dataset's index."""
    columns: Sequence[str]


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    method: str
    settings: dict[str, Any]
    """Every setting, with the columns that the method chose filled in."""
    sentence: Message
    values: dict[str, Any]
    make_tables: Callable[[], dict[str, pd.DataFrame]]
    messages: list[Message] = field(default_factory=list)
    predictor: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    offers: Sequence[Offer] = ()
    additions: Additions | None = None

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Made on first use: on a small table they cost as much as the fit, and the window makes its own."""
        return self.make_tables()

    @property
    def notes(self) -> list[str]:
        """What the user should know: rows left out, no convergence."""
        return [str(message) for message in self.messages]

    def predict(self, new: pd.DataFrame) -> pd.DataFrame:
        """`prediction`, and `p_<class>` for each class, on `new`'s index. Remarks are in its `attrs["notes"]`."""
        if self.predictor is None:
            raise InputError(msg("{method} makes no predictions. Fit a model instead.", method=self.method))
        return self.predictor(new)

    def to_json(self, timed: bool = True) -> str:
        """Tables' `seconds` columns are all that differs when a run is repeated, and `timed=False` leaves them out."""
        tables = {
            name: table.astype(object)
            .where(table.notna(), None)
            .drop(columns=[] if timed else ["seconds"], errors="ignore")
            .to_dict("records")
            for name, table in self.tables.items()
        }
        parts = {"method": self.method, "settings": self.settings, "values": self.values, "tables": tables}
        # JSON has no infinity, so a second pass turns it into null.
        plain = json.loads(json.dumps(parts | {"notes": self.notes}, default=str), parse_constant=lambda _: None)
        return json.dumps(plain, ensure_ascii=False)

    def __repr__(self) -> str:
        return f"<Result of {self.method}: {self.sentence}>"
