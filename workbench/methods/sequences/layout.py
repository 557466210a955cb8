"""How the rows of a long table make up sequences."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Ints
from workbench.core.controls import ColumnChoice, Role, Section, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import Name
from workbench.data.column import Column
from workbench.data.table import Table

SEQUENCE_NAMES = re.compile(
    r"(?i)(sequence|seq|sentence|sent|session|subject|序列|句子)([\W_]?(id|no|number|#|编?号))?\W*"
)
TOKEN_NAMES = re.compile(r"(?i)observation|obs|token|word|form|symbol|观测|词语?|字")
LABEL_NAMES = re.compile(r"(?i)state|label|tag|u?pos|状态|标签|标记|词性")

SequenceColumn = Annotated[
    Name | None,
    ColumnChoice(
        msg("Sequence"),
        msg("Rows with the same value form one sequence, in the table's order. By default a column named like that."),
        Role.ANY,
        optional=True,
    ),
]
Joined = Annotated[
    bool,
    Toggle(
        msg("All rows are one sequence"),
        msg("Ignore any column that would divide the rows into sequences."),
        section=Section.COLUMNS,
        rare=True,
    ),
]


def pick(
    table: Table,
    setting: str,
    given: str | None,
    taken: Collection[str | None],
    names: re.Pattern[str],
    otherwise: Iterable[Column] = (),
) -> Column | None:
    """The column that was given; else one with such a name; else the first of the others. None that is `taken`."""
    if given is not None:
        if given in taken:
            raise InputError(msg("“{name}” is chosen for two roles. Choose another column.", name=given), setting)
        return table.column(given, setting)
    named = (column for column in table if names.fullmatch(column.name))
    return next((column for some in (named, otherwise) for column in some if column.name not in taken), None)


def sequence_column(table: Table, given: str | None, joined: bool, taken: Collection[str | None]) -> str | None:
    column = None if joined else pick(table, "sequence", given, taken, SEQUENCE_NAMES)
    return column.name if column and (given or not column.series.is_unique) else None


class Layout:
    """`order` lists the rows sequence by sequence. Arrays in that order are said to be by position."""

    def __init__(self, table: Table, sequence: str | None) -> None:
        self.table, self.notes = table, list[Message]()
        if sequence is not None and sequence not in table.columns:
            self.notes.append(msg("There is no column “{name}”, so the rows are one sequence.", name=sequence))
        column, numbers = table.columns.get(sequence or ""), np.zeros(len(table), int)
        if column is not None:
            codes, gaps = column.codes, column.codes < 0
            if gaps.any():
                codes = codes[np.maximum.accumulate(np.where(gaps, 0, np.arange(len(codes))))]
                self.notes.append(
                    counted(
                        "{n} row with no “{name}” continues the sequence above it.",
                        "{n} rows with no “{name}” continue the sequence above them.",
                        int(gaps.sum()),
                        name=sequence,
                    )
                )
            numbers = pd.factorize(codes)[0]
        self.order = np.argsort(numbers, kind="stable")
        self.numbers = numbers[self.order]
        """Each position's sequence, from 0."""
        self.opens = np.diff(self.numbers, prepend=-1) > 0
        self.bounds = np.append(np.flatnonzero(self.opens), len(table))
        self.n_sequences = len(self.bounds) - 1

    def span(self, sequence: int) -> slice:
        return slice(*self.bounds[sequence : sequence + 2].tolist())

    def places(self) -> dict[str, Ints]:
        return {"sequence": self.numbers + 1, "position": np.arange(len(self.order)) - self.bounds[self.numbers] + 1}

    def frame(self, by_position: Mapping[str, Any]) -> pd.DataFrame:
        """In the table's own order, and on its index."""
        rows = np.argsort(self.order, kind="stable")
        return pd.DataFrame({name: values[rows] for name, values in by_position.items()}, self.table.frame.index)

    def cells(self, name: str) -> Any:
        return self.table.columns[name].series.array[self.order]

    def predictions(self, labels: Sequence[Any], path: Ints, shares: Floats, notes: list[Message]) -> pd.DataFrame:
        frame = self.frame({"prediction": named(labels, path), **by_label(labels, shares)})
        frame.attrs["notes"] = [str(note) for note in (*self.notes, *notes)]
        return frame


def named(labels: Sequence[Any], codes: Ints) -> Any:
    return pd.Series(labels).array[codes]


def by_label(labels: Sequence[Any], shares: Floats) -> dict[str, Floats]:
    return {f"p_{label}": column for label, column in zip(labels, shares.T, strict=True)}


def pairs(down: str, rows: Sequence[Any], across: str, columns: Sequence[Any], /, **matrices: Floats) -> pd.DataFrame:
    """Matrices as a long table."""
    row, column = np.divmod(np.arange(len(rows) * len(columns)), len(columns))
    cells = {name: matrix.ravel() for name, matrix in matrices.items()}
    return pd.DataFrame({down: named(rows, row), across: named(columns, column), **cells})


def typed_number(text: str, most: int) -> int:
    """From 1 to `most`, whatever was typed."""
    digits = "".join(filter(str.isdecimal, text))[:12]
    return min(max(int(digits or 1), 1), most)
