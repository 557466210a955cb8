"""Weka's ARFF, dense or sparse. SciPy's reader takes neither strings nor sparse rows, and cannot be interrupted."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.column import Kind
from workbench.data.readers import limits
from workbench.data.readers.arrays import text_columns
from workbench.data.readers.cells import Conventions, interpret
from workbench.data.readers.missing import categories
from workbench.data.readers.remarks import notes_on, questions_on
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.text import TextFile

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|numeric|real|integer|string|date)", re.I)
_CELL = re.compile(rf"(?:^|[,\t])\s*((?:\d+\s+)?(?:{_QUOTED})|[^,\t]*)")
_KINDS = {"numeric": Kind.NUMBER, "real": Kind.NUMBER, "integer": Kind.NUMBER, "date": Kind.DATE}


class _Attribute(NamedTuple):
    name: str
    type: str
    levels: list[str]


def read(task: Task) -> Columns:
    numbered = enumerate(map(str.strip, TextFile(task).lines()), 1)
    lines = ((number, line) for number, line in numbered if line and not line.startswith("%"))
    attributes = list(_attributes(task, lines))
    limits.check_width(task.name, len(attributes))
    rows = (_row(task, attributes, *line) for line in islice(lines, task.most_rows))
    columns, meanings = text_columns(rows, len(attributes)), {}
    for index, (name, kind, levels) in enumerate(attributes):
        if levels:  # a value that the header does not list is still data
            present = columns[index].unique().drop_null().to_pylist()
            columns[index] = categories(columns[index], pa.array(list(dict.fromkeys(levels + present))))
        elif kind in _KINDS:
            meanings[name] = interpret(columns[index], Conventions(date_order=task.options.date_order), _KINDS[kind])
            columns[index] = meanings[name].values
    task.notes += notes_on(meanings)
    for question in questions_on(meanings):
        task.ask(question)
        task.used["date_order"] = "auto"
    return Columns([attribute.name for attribute in attributes], columns, typed=True)


def _attributes(task: Task, lines: Iterator[tuple[int, str]]) -> Iterator[_Attribute]:
    for number, line in lines:
        if line.lower().startswith("@data"):
            return
        if found := _ATTRIBUTE.match(line):
            levels = _CELL.findall(found[2][1:-1]) if found[2].startswith("{") else []
            yield _Attribute(_unquoted(found[1]), found[2].lower(), [_unquoted(level) for level in levels])
        elif not line.lower().startswith("@relation"):
            raise _invalid(task, number, line)


def _row(task: Task, attributes: list[_Attribute], number: int, line: str) -> list[str | None]:
    if line.startswith("{") and line.endswith("}"):
        given = dict(cell.partition(" ")[::2] for cell in map(str.strip, _CELL.findall(line[1:-1])) if cell)
        cells = [given.pop(str(index), (levels or ["0"])[0]) for index, (_, _, levels) in enumerate(attributes)]
        cells += given
    else:
        cells = _CELL.findall(line)
    if len(cells) != len(attributes):
        raise _invalid(task, number, line)
    return [None if cell.strip() in ("?", "") else _unquoted(cell) for cell in cells]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) < 2 or cell[0] != cell[-1] or cell[0] not in "'\"":
        return cell
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t", "r": "\r"}.get(escape[1], escape[1]), cell[1:-1])


def _invalid(task: Task, number: int, line: str) -> InputError:
    return InputError(
        msg(
            "Line {line} of “{name}” is neither an ARFF attribute nor a row with a value for each: “{text}”. "
            "Correct or remove that line.",
            line=number,
            name=task.name,
            text=line[:80],
        )
    )
