"""Choosing the column of pictures or sounds that a method works on."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import ColumnChoice, Role, Section, Slider
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.settings import Names
from workbench.data.column import Kind
from workbench.data.table import Table
from workbench.evaluation.media import Media, media_in

Files = Annotated[
    Annotated[Names, Field(max_length=1)] | None,
    ColumnChoice(
        msg("Files"),
        msg("The column of pictures or sounds to learn from; by default the first."),
        Role.MEDIA,
        needs=Role.MEDIA,
    ),
]
ImageSize = Annotated[
    int | None,
    Field(ge=2, le=256),
    Slider(
        msg("Picture size"),
        msg("Pictures shrink to this many pixels along their longer side; by default 16, or 32 in a deep network."),
        4,
        64,
        section=Section.PREPARATION,
        needs=Role.MEDIA,
        rare=True,
    ),
]


def choose_media(table: Table, named: list[str] | None, side: int | None) -> Media | None:
    if not (chosen := table.suiting(Role.MEDIA) if named is None else [table.column(name, "media") for name in named]):
        return None
    if not chosen[0].suits(Role.MEDIA):
        message = msg("“{name}” does not hold pictures or sounds. Open a folder of them.", name=chosen[0].name)
        raise InputError(message, "media")
    return media_in(chosen[0], side).of(table)


def file_columns(table: Table, media: Media | None) -> list[str]:
    """The files and their names, which need no note that they are not among the other features."""
    return [media.column.name, *(c.name for c in table if c.name == "file" and c.kind is Kind.ID)] if media else []
