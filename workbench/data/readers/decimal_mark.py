"""One decimal mark for the whole file."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.cancel import checkpoint
from workbench.core.messages import msg
from workbench.data.readers.arrays import glimpse, matches
from workbench.data.readers.cells import mostly
from workbench.data.readers.missing import is_missing
from workbench.data.readers.numbers import PATTERNS, Vote, is_number, vote_on_decimal
from workbench.data.readers.options import DECIMALS, name_of
from workbench.data.readers.task import Task

ENOUGH_CELLS = 5000


def settle_decimal(task: Task, columns: Iterable[pa.ChunkedArray]) -> str:
    """As given, or as the cells show it. If they can all be read both ways, the user is asked."""
    if (settled := task.used.get("decimal", task.options.decimal)) == "auto":
        mark, doubtful = vote_among(columns)
        delimiter = task.used.get("delimiter")
        if not mark:
            mark = "," if delimiter == "semicolon" and "," in doubtful else "."
            is_in_doubt = "," in doubtful or (doubtful and delimiter == "semicolon")
            # A file with another delimiter comes from elsewhere, so its decimal mark may differ too.
            if is_in_doubt and task.habits.get("decimal") in DECIMALS and task.habits.get("delimiter") == delimiter:
                mark = DECIMALS[task.habits["decimal"]]
            elif is_in_doubt:
                task.ask(
                    msg(
                        "Numbers such as {cell} can be read in two ways, and “{mark}” was taken as the decimal mark. "
                        "If it separates thousands, set the decimal mark (--decimal).",
                        cell=doubtful,
                        mark=mark,
                    )
                    if mark in doubtful
                    else msg(
                        "Numbers such as {cell} can be read in two ways, and “,” was taken to separate thousands. "
                        "If it is the decimal mark, say so (--decimal comma).",
                        cell=doubtful,
                    )
                )
        settled = name_of(mark, DECIMALS)
    task.used["decimal"] = settled
    return DECIMALS[settled]


def vote_among(columns: Iterable[pa.ChunkedArray]) -> Vote:
    """Only columns of numbers have a say. They are searched in full if a glimpse settles nothing."""
    numeric, cells = [], list[str]()
    for column in columns:
        checkpoint()
        if mostly(is_number, sample := [cell for cell in glimpse(column) if not is_missing(cell)]):
            numeric.append(column)
            cells += [cell for cell in sample if "." in cell or "," in cell]
        if len(cells) > ENOUGH_CELLS and vote_on_decimal(cells).mark:
            break
    if (vote := vote_on_decimal(cells)).mark:
        return vote
    for column in numeric:
        checkpoint()
        if len(marked := column.filter(matches(column, "[.,]"))):
            decisive = pc.xor(*(matches(marked, pattern) for pattern in PATTERNS.values()))
            cells += glimpse(marked.filter(decisive)) + glimpse(marked, 10)
    return vote_on_decimal(cells)
