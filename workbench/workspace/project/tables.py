"""A project's tables. A column that an edit left alone is stored once."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from workbench.data.table import Table


def as_records(tables: Iterable[Table]) -> Iterator[dict[str, Any]]:
    owners: dict[int, int] = {}
    for number, table in enumerate(tables):
        holders = [owners.setdefault(id(column), number) for column in table.columns.values()]
        yield {
            "title": table.title,
            "notes": table.notes,
            "reading": table.reading and table.reading._replace(source=None, sheets=(), questions=()),
            "kinds": table.frame.attrs.get("kinds", {}),
            "columns": list(table.columns),
            "held_by": holders,
            "frame": table.frame.loc[:, [holder == number for holder in holders]],
        }


def from_records(records: Iterable[dict[str, Any]]) -> list[Table]:
    tables: list[Table] = []
    for record in records:
        frame, names = record["frame"], record["columns"]
        holders = {name: tables[at] for name, at in zip(names, record["held_by"], strict=True) if at != len(tables)}
        if holders:
            frame = pd.DataFrame(
                {name: (holders[name].frame if name in holders else frame)[name] for name in names}, copy=False
            )
        frame.attrs = {"kinds": record["kinds"]}
        shared = [holder.columns[name] for name, holder in holders.items()]
        tables.append(Table(frame, record["title"], record["notes"], record["reading"], shared))
    return tables
