"""A project's tables. A column that an edit left alone is stored once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd

from workbench.core.controls import Role
from workbench.data.column import MEDIA, Kind
from workbench.data.table import Table


def as_records(tables: Iterable[Table], entry_for: Callable[[str], str]) -> Iterator[dict[str, Any]]:
    """`entry_for` gives what is stored in place of the path of a picture or sound."""
    owners: dict[int, int] = {}
    for number, table in enumerate(tables):
        holders = [owners.setdefault(id(column), number) for column in table.columns.values()]
        own = table.frame.loc[:, [holder == number for holder in holders]]
        kinds = table.frame.attrs.get("kinds", {}) | {one.name: one.kind.value for one in table.suiting(Role.MEDIA)}
        yield {
            "title": table.title,
            "notes": table.notes,
            "reading": table.reading and table.reading._replace(source=None, sheets=(), questions=()),
            "kinds": kinds,
            "columns": list(table.columns),
            "held_by": holders,
            "frame": _with_files(own, kinds, entry_for),
        }


def from_records(records: Iterable[dict[str, Any]], path_for: Callable[[str], str]) -> list[Table]:
    tables: list[Table] = []
    for record in records:
        frame, names = _with_files(record["frame"], record["kinds"], path_for), record["columns"]
        holders = {name: tables[at] for name, at in zip(names, record["held_by"], strict=True) if at != len(tables)}
        if any(_is_media(record["kinds"].get(name)) != one.columns[name].is_media for name, one in holders.items()):
            raise ValueError("Text would be taken for the paths of files")
        if holders:
            frame = pd.DataFrame(
                {name: (holders[name].frame if name in holders else frame)[name] for name in names}, copy=False
            )
        frame.attrs = {"kinds": record["kinds"]}
        shared = [holder.columns[name] for name, holder in holders.items()]
        tables.append(Table(frame, record["title"], record["notes"], record["reading"], shared).as_declared())
    return tables


def _with_files(frame: pd.DataFrame, kinds: dict[str, str], swap: Callable[[str], str]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for place, name in enumerate(frame.columns):
        if _is_media(kinds.get(str(name))):
            frame.isetitem(place, frame.iloc[:, place].astype("str").map(swap, na_action="ignore").astype("str"))
    return frame


def _is_media(kind: str | None) -> bool:
    return kind is not None and Kind(kind) in MEDIA
