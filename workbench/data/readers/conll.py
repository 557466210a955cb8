"""CoNLL: a token and its label on each line, and an empty line between sequences."""

import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.readers.arrays import text_columns
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.text import TextFile

_is_universal_id = re.compile(r"\d+([-.]\d+)?$").match


def read(task: Task) -> Columns:
    sequence, token, label = text_columns(islice(_tokens(task), task.most_rows), 3)
    columns = {"sequence": sequence.cast(pa.int64()), "token": token}
    if len(label) and label[0].as_py():  # text that is yet to be tagged has none
        columns["label"] = label
    return Columns(list(columns), list(columns.values()), typed=True, kinds={"sequence": "id"})


def _tokens(task: Task) -> Iterator[tuple[str, str, str]]:
    sequence, is_open, has_labels, unlabelled = 0, False, False, None
    for number, line in enumerate(map(str.strip, TextFile(task).lines()), 1):
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        if not line.strip("\x1a") or cells[0] == "-DOCSTART-":
            is_open = False
            continue
        if line.startswith("#") and not is_open and _is_comment(line, cells):
            continue
        has_labels |= len(cells) > 1
        if len(cells) < 2:
            cells.append("")
            unlabelled = unlabelled or msg(
                "Line {line} of “{name}” has a token but no label: “{text}”. Add its label after a tab.",
                line=number,
                name=task.name,
                text=line[:80],
            )
        if has_labels and unlabelled:
            raise InputError(unlabelled)
        if len(cells) == 10 and _is_universal_id(cells[0]):  # CoNLL-U
            if not cells[0].isdecimal():
                continue
            cells = [cells[1], cells[3]]
        sequence, is_open = sequence + (not is_open), True
        yield str(sequence), cells[0], cells[-1]


def _is_comment(line: str, cells: list[str]) -> bool:
    """A leading # is otherwise a token."""
    return "\t" not in line and (" = " in line or len(cells) > 4 or cells[1:] in ([], ["newdoc"], ["newpar"]))
