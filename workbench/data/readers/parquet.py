"""Parquet."""

import pyarrow as pa
import pyarrow.parquet

from workbench.data.readers import limits
from workbench.data.readers.arrays import batches
from workbench.data.readers.task import Columns, Task

BATCH_CELLS = 2_000_000


def read(task: Task) -> Columns:
    try:
        with task.path.open("rb") as stored, pyarrow.parquet.ParquetFile(stored) as file:
            table = _table(task, file)
    except pa.ArrowException as error:
        raise task.damaged(error) from None
    # pandas stores the row numbers of a filtered table under this name.
    kept = [
        (name, column)
        for name, column in zip(table.column_names, table.columns, strict=True)
        if not (name.startswith("__index_level_") and pa.types.is_integer(column.type))
    ]
    return Columns([name for name, _ in kept], [_conventional(column) for _, column in kept], typed=True)


def _table(task: Task, file: pyarrow.parquet.ParquetFile) -> pa.Table:
    about = file.metadata
    limits.check_width(task.name, about.num_columns)
    if not task.most_rows:
        stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.require_room(max(stored, 8 * about.num_rows * about.num_columns) / 2)
    parts, n_rows = [], 0
    for part in file.iter_batches(task.most_rows or max(BATCH_CELLS // max(about.num_columns, 1), 1)):
        parts.append(part)
        task.advance((n_rows := n_rows + len(part)) / about.num_rows)
        if task.most_rows:
            break
    return pa.Table.from_batches(parts, file.schema_arrow)


def _conventional(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_decimal(kind) or pa.types.is_float16(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64())
    if pa.types.is_large_string(kind) or pa.types.is_string_view(kind) or pa.types.is_time(kind):
        return column.cast(pa.string())
    if pa.types.is_primitive(kind) or pa.types.is_string(kind) or pa.types.is_dictionary(kind):
        return column
    parts = ([str(cell.as_py()) if cell.is_valid else None for cell in batch] for batch in batches(column, 10))
    return pa.chunked_array(list(parts), pa.string())
