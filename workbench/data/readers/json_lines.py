"""JSON Lines: one object for each row. A JSON array of objects is read too."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.readers import limits
from workbench.data.readers.arrays import batches
from workbench.data.readers.header import COMMENT_MARKS
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.text import TextFile
from workbench.data.readers.values import from_values


def read(task: Task) -> Columns:
    columns: dict[str, list[Any]] = {}
    n_rows = 0
    for batch in batches(islice(_records(task), task.most_rows), 20):
        for name in dict.fromkeys(chain.from_iterable(batch)):
            if name not in columns:
                limits.check_width(task.name, len(columns) + 1)
                columns[name] = [None] * n_rows
        n_rows += len(batch)
        limits.require_room(8 * n_rows * len(columns) / limits.MEMORY_PER_BYTE)
        for name, column in columns.items():
            column += [record.get(name) for record in batch]
    return Columns(list(columns), from_values(task, list(columns.values())))


def _records(task: Task) -> Iterator[dict[str, Any]]:
    lines = TextFile(task).lines()
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\r\n\x1a") or line.startswith(COMMENT_MARKS):
            continue
        is_array = re.match(r"\s*\[\s*($|[{\]])", line)
        try:
            parsed = json.loads(line + "".join(lines)) if is_array else [json.loads(line)]
            records = [dict(_flattened(record)) for record in parsed]
        except (json.JSONDecodeError, RecursionError, AttributeError) as error:
            raise InputError(
                msg(
                    "Line {line} of “{name}” is not a whole JSON object. Write one object on each line.",
                    line=number + (getattr(error, "lineno", 1) - 1 if is_array else 0),
                    name=task.name,
                )
            ) from None
        yield from records


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
