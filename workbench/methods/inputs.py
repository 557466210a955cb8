"""What a method with no target works on: some columns, perhaps a column of files, and the rows that have them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.controls import ColumnChoice, Role
from workbench.core.messages import Message, msg
from workbench.core.settings import Names, Settings
from workbench.data.table import Table
from workbench.evaluation.features import Feature, matrix, unknown_values
from workbench.evaluation.media import Media, Pictures
from workbench.methods.columns import choose_features, usable_rows
from workbench.methods.files import Files, ImageSize, choose_media, file_columns


class InputSettings(Settings):
    features: Annotated[
        Names | None,
        ColumnChoice(msg("Features"), msg("The columns to cluster on; by default every numeric one."), Role.NUMBER),
    ] = None
    media: Files = None
    image_size: ImageSize = None


class Chosen(NamedTuple):
    columns: list[Feature]
    notes: Sequence[Message] = ()
    media: Media | None = None

    @property
    def has_only_pixels(self) -> bool:
        """They share a unit, and standardising would let those that seldom vary drown the rest."""
        return isinstance(self.media, Pictures) and not self.columns


def choose_inputs(table: Table, settings: InputSettings, **rules: bool) -> Chosen:
    """`rules` are those of `choose_features`."""
    media = choose_media(table, settings.media, settings.image_size)
    files = file_columns(table, media)
    columns, notes = choose_features(table, settings.features, (), files, optional=bool(media), **rules)
    return Chosen(columns, notes, media)


class Inputs:
    def __init__(self, table: Table, chosen: Chosen, missing: str) -> None:
        """`missing` is drop, impute or keep."""
        self.table, (self.columns, notes, self.media) = table, chosen
        self.has_pixels, self.has_only_pixels = isinstance(self.media, Pictures), chosen.has_only_pixels
        self.features, self.notes, wanted = [*self.columns], [*notes], np.ones(len(table), bool)
        if media := self.media:
            self.features += media.features
            self.notes += [media.description, *media.unreadable(wanted)]
            wanted = media.is_readable
        self.names = [feature.name for feature in self.features]
        self.positions, gaps = usable_rows(table, self.columns, missing, wanted)
        self.notes += gaps

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def settings(self) -> dict[str, list[str]]:
        """The choices that were made."""
        return {"features": self.names[: len(self.columns)], "media": [self.media.column.name] if self.media else []}

    def as_pictures(self, rows: Floats) -> Floats:
        """The pixels among some rows of features."""
        assert self.media
        return rows[:, len(self.columns) :].reshape(-1, *self.media.shape)

    def number(self, row: int) -> int:
        return self.table.row_number(self.positions[row])

    def predict(self, answer: Callable[[Floats], Mapping[str, Floats]], new: pd.DataFrame) -> pd.DataFrame:
        """`answer` makes the columns from raw features. A row whose file cannot be read gets none."""
        raw, media = matrix(table := Table.of(new), self.columns), self.media and self.media.of(table)
        notes = unknown_values(table, self.columns, np.isnan(raw))
        frame = pd.DataFrame(answer(media.beside(raw, np.arange(len(raw))) if media else raw), new.index)
        if media and (unreadable := media.unreadable(np.ones(len(raw), bool))):
            frame[~media.is_readable], notes = None, notes + unreadable
        frame.attrs["notes"] = list(map(str, notes))
        return frame
