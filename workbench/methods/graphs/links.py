"""From a table with a row for each link to a graph with named nodes."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.algorithms.graphs.graph import Graph
from workbench.algorithms.graphs.numbering import NAMES_PER_CALL, Numbering
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.methods.graphs.settings import PageRankSettings

BYTES_PER_LINK = 80
_USUAL_NAMES = {
    "source": re.compile(r"(?i:(source|src|from|origin|sender|citing)(node)?(\b|_|id))|起点|源"),
    "destination": re.compile(r"(?i:(destination|dest|dst|target|to|receiver|cited)(node)?(\b|_|id))|终点|目标"),
}


def choose_ends(table: Table, settings: PageRankSettings) -> dict[str, str]:
    """By their names, or else the first columns that could hold nodes."""
    chosen = {role: table.column(name, role).name for role in _USUAL_NAMES if (name := getattr(settings, role))}
    if len(set(chosen.values())) < len(chosen):
        raise InputError(msg("Source and destination are the same column. Choose two columns."), "destination")
    for by_name in True, False:
        for role in [role for role in _USUAL_NAMES if role not in chosen]:
            free = [column for column in table if column.name not in (settings.weight, *chosen.values())]
            fitting = (c for c in free if (_USUAL_NAMES[role].match(c.name) if by_name else _could_hold_nodes(c, free)))
            if column := next(fitting, None):
                chosen[role] = column.name
            elif not by_name:
                message = msg("This needs a row for each link, with a column for each end. Choose the two columns.")
                raise InputError(message, role)
    return chosen


def doubts(table: Table, given: PageRankSettings, ends: Mapping[str, str], graph: Graph) -> list[Message]:
    """Almost any table has two columns that could be ends, so a doubtful guess is spelled out."""
    if any(getattr(given, role) or _USUAL_NAMES[role].match(name) for role, name in ends.items()):
        return []
    has_paths = ((graph.n_in > 0) & (graph.n_out > 0)).any()
    note = msg("Each row was read as a link from “{source}” to “{destination}”. Check these columns.", **ends)
    return [] if has_paths and len(table.columns) <= 3 else [note]


def _could_hold_nodes(column: Column, free: list[Column]) -> bool:
    """Not measurements, nor the rows' own numbers when other columns will do."""
    if column.is_numeric:
        some = column.series.iloc[:1000].dropna().to_numpy(float)
        counts_rows = column.is_first and len(free) > 2 and (np.diff(some[np.isfinite(some)]) == 1).all()
        return bool((some == some.round()).all() and not counts_rows)
    return not column.is_time


class Links:
    def __init__(self, table: Table, settings: PageRankSettings) -> None:
        require_memory(BYTES_PER_LINK * len(table), msg("Open a part of the file."))
        ends = [table.columns[str(name)].series for name in (settings.source, settings.destination)]
        self.names, (sources, destinations) = _by_value(ends) or _by_name(ends)
        weights = _weights(table.column(settings.weight, "weight")) if settings.weight else None
        self.notes: list[Message] = []
        usable = (sources >= 0) & (destinations >= 0) & (True if weights is None else ~np.isnan(weights))
        self.n_links = int(np.count_nonzero(usable))
        if not self.n_links:
            raise InputError(msg("Every link lacks an end or a weight. Choose other columns."), "source")
        if n_gaps := len(table) - self.n_links:
            self.notes.append(
                counted(
                    "{n} link that lacks an end or a weight was left out.",
                    "{n} links that lack an end or a weight were left out.",
                    n_gaps,
                )
            )
            sources, destinations, weights = _rows(usable, sources, destinations, weights)
            self.names, (sources, destinations) = _without_unused(self.names, [sources, destinations])
        if not settings.directed:
            back = _rows(sources != destinations, destinations, sources, weights)
            sources, destinations = np.append(sources, back[0]), np.append(destinations, back[1])
            weights = None if weights is None else np.append(weights, back[2])
        self.graph = Graph(len(self.names), sources, destinations, weights)

    def name(self, node: int) -> str:
        return str(self.names[int(node)].as_py())

    def jumps(self, shares: Mapping[str, float] | None) -> Floats:
        if not shares:
            return np.full(self.graph.n, 1 / self.graph.n)
        given, weights = pa.array(list(shares), pa.large_string()), np.array([*shares.values(), 0], float)
        found = np.concatenate(
            each(
                lambda part: pc.index_in(self.names[part].cast(given.type), given).fill_null(-1).to_numpy(),
                blocks(self.graph.n, 1, max(NAMES_PER_CALL, len(shares))),
            )
        )
        if unknown := [list(shares)[one] for one in np.setdiff1d(np.arange(len(shares)), found[found >= 0])[:1]]:
            message = msg("There is no node “{name}”. Give a name from the links' ends.", name=unknown[0])
            raise InputError(message, "personalisation")
        if not weights.sum():
            raise InputError(msg("Every share is 0. Give at least one node a share above 0."), "personalisation")
        return weights[found] / weights.sum()


def _weights(column: Column) -> Floats:
    if not column.has_numbers:
        raise InputError(msg("“{name}” is not numeric. Choose a column of numbers.", name=column.name), "weight")
    if (column.numbers < 0).any():
        raise InputError(msg("“{name}” has negative weights. Correct or filter them.", name=column.name), "weight")
    return column.numbers


def _rows(wanted: Ints, sources: Ints, destinations: Ints, weights: Floats | None) -> list:
    return each(lambda array: None if array is None else array[wanted], [sources, destinations, weights])


def _by_value(ends: list[pd.Series]) -> tuple[pa.Array, list[Ints]] | None:
    """Whole numbers that are not spread too thinly need no hashing."""
    if not all(isinstance(end.dtype, np.dtype) and end.dtype.kind == "i" for end in ends):
        return None
    values = [end.to_numpy().astype(np.int64, copy=False) for end in ends]
    low, high = min(int(one.min()) for one in values), max(int(one.max()) for one in values)
    if high - low > 2 * len(values[0]) + 1000:
        return None
    return _without_unused(pa.array(low + np.arange(high - low + 1)), values, low)


def _without_unused(names: pa.Array, ends: list[Ints], low: int = 0) -> tuple[pa.Array, list[Ints]]:
    is_used, parts = np.zeros(len(names), bool), blocks(len(ends[0]), 1, NAMES_PER_CALL)
    for part in parts:
        checkpoint()
        is_used[ends[0][part] - low] = is_used[ends[1][part] - low] = True
    numbers, renumbered = np.cumsum(is_used, dtype=np.int32) - 1, np.empty((2, len(ends[0])), np.int32)

    def renumber(part: slice) -> None:
        renumbered[:, part] = [numbers.take(end[part] - low) for end in ends]

    each(renumber, parts)
    return names.filter(is_used), list(renumbered)


def _by_name(ends: list[pd.Series]) -> tuple[pa.Array, list[Ints]]:
    """A gap gets -1."""
    (known, sources), (other, destinations) = each(_numbered, ends)
    numbers = np.append(known.absorb(other), np.int32(-1))
    for part in blocks(len(destinations), 1, NAMES_PER_CALL):
        checkpoint()
        destinations[part] = numbers.take(destinations[part])
    names = pa.LargeStringArray.from_buffers(known.n, pa.py_buffer(known.starts), pa.py_buffer(known.text))
    return names, [sources, destinations]


def _numbered(end: pd.Series) -> tuple[Numbering, Ints]:
    numbering, numbers = Numbering(), np.full(len(end), -1, np.int32)
    for part in blocks(len(end), 1, NAMES_PER_CALL / (10 if end.dtype == object else 1)):
        texts = _as_texts(end.iloc[part])
        _, starts, text = (filled := texts.drop_null()).buffers()
        starts = np.frombuffer(starts, np.int64)[filled.offset : filled.offset + len(filled) + 1]
        present = texts.is_valid().to_numpy(zero_copy_only=False) if texts.null_count else slice(None)
        numbers[part][present] = numbering.numbers(np.frombuffer(text or b"", np.uint8), starts)
    return numbering, numbers


def _as_texts(some: pd.Series) -> pa.Array:
    """A number is written the same whether a gap has made its column decimal or not."""
    if isinstance(some.dtype, pd.CategoricalDtype):
        some = pd.Series(some.array.categories.array.take(some.array.codes, allow_fill=True))
    if some.dtype.kind == "f" and (some.dropna().abs() < 2**63).all() and not (some.dropna() % 1).any():
        some = some.astype("Int64")
    texts = pa.array(some if some.dtype.kind in "iuf" else some.astype("str"), from_pandas=True)
    return (texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts).cast(pa.large_string())
