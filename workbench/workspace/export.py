"""Writing a table to CSV, Excel or Parquet. Text that looks like a formula stays text."""

from collections.abc import Callable, Iterator
from math import inf
from numbers import Real
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.algorithms.parallel import blocks
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.readers.names import distinct_names
from workbench.data.table import Table
from workbench.figures.view import Sheet
from workbench.workspace.saving import replacing

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
_FORMULA_START = r"^(\s*[=+\-@])"

Report = Callable[[float], None]


def export_table(table: Table, path: Path, report: Report = lambda _: None) -> None:
    writers = {".csv": _write_csv, ".xlsx": _write_excel, ".parquet": _write_parquet}
    if path.suffix.lower() not in writers:
        raise InputError(msg("End the name in one of: {endings}.", endings=list(writers)))
    spare_source(table, path)
    with replacing(path) as draft:
        writers[path.suffix.lower()](table.frame, draft, report)


def export_sheet(sheet: Sheet, path: Path, report: Report = lambda _: None) -> None:
    """With the headings that are on screen, and every digit."""
    frame = sheet.cells().set_axis(distinct_names(sheet.column_titles())[0], axis=1)
    keeps_numbers = path.suffix.lower() != ".parquet"  # whose columns have one type each
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        frame[name] = frame[name].map(
            lambda cell: cell if keeps_numbers and isinstance(cell, Real) else str(cell), na_action="ignore"
        )
    export_table(Table(frame), path, report)


def write_file(path: Path, content: bytes) -> None:
    checkpoint()
    with replacing(path) as draft:
        draft.write_bytes(content)


def spare_source(table: Table | None, path: Path) -> None:
    source = table is not None and table.reading and table.reading.source
    if isinstance(source, Path) and source.exists() and path.exists() and path.samefile(source):
        raise InputError(
            msg(
                "“{name}” is the file that the data came from, which is never changed. Choose another name.",
                name=path.name,
            )
        )


def spreadsheet_text(frame: pd.DataFrame, delimiter: str, header: bool = True) -> str:
    """A spreadsheet would run a cell that starts with =, +, - or @, so such text gets an apostrophe in front."""
    frame = frame.set_axis(frame.columns.astype(str).str.replace(_FORMULA_START, r"'\1", regex=True), axis=1)
    for place, dtype in enumerate(frame.dtypes):
        if (dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype).kind == "O":
            frame.isetitem(place, frame.iloc[:, place].astype(str).str.replace(_FORMULA_START, r"'\1", regex=True))
    return str(frame.to_csv(sep=delimiter, header=header, index=False, lineterminator="\r\n"))


def _pieces(frame: pd.DataFrame, report: Report, cells: float = 30_000) -> Iterator[tuple[int, pd.DataFrame]]:
    for rows in blocks(max(len(frame), 1), frame.shape[1], max(cells, 20 * frame.shape[1])):
        checkpoint()
        report(rows.start / max(len(frame), 1))
        yield rows.start, frame.iloc[rows]


def _write_csv(frame: pd.DataFrame, path: Path, report: Report) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles Chinese
        for start, piece in _pieces(frame, report):
            file.write(spreadsheet_text(piece, ",", header=start == 0))


def _write_parquet(frame: pd.DataFrame, path: Path, report: Report) -> None:
    import pyarrow.parquet

    schema = pyarrow.Schema.from_pandas(frame, preserve_index=False)
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        for _, piece in _pieces(frame, report, 1e6):
            file.write_table(pyarrow.Table.from_pandas(piece, schema, preserve_index=False))


def _write_excel(frame: pd.DataFrame, path: Path, report: Report) -> None:
    import xlsxwriter

    if len(frame) > EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS:
        raise InputError(
            msg(
                "An Excel sheet holds {rows} rows and {columns} columns. Export to CSV or Parquet.",
                rows=EXCEL_ROWS,
                columns=EXCEL_COLUMNS,
            )
        )
    options = {"constant_memory": True, "remove_timezone": True, "tmpdir": path.parent}
    book = xlsxwriter.Workbook(path, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"})
    sheet = book.add_worksheet()

    def write_text(_: object, row: int, column: int, text: str, *style: object) -> int:
        if len(text) > EXCEL_CHARACTERS:
            raise InputError(
                msg("Row {row} has more text than an Excel cell holds. Export to CSV or Parquet.", row=row)
            )
        return int(sheet.write_string(row, column, text))

    def write_early_date(_: object, row: int, column: int, date: pd.Timestamp, *style: object) -> int | None:
        return write_text(_, row, column, str(date)) if date.year < 1900 else None  # Excel's calendar starts in 1900

    sheet.add_write_handler(str, write_text)
    sheet.add_write_handler(pd.Timestamp, write_early_date)
    sheet.write_row(0, 0, list(frame.columns))
    for start, piece in _pieces(frame, report, 5000):
        cells = (
            piece.astype(object)
            .where(piece.notna(), None)
            .mask(piece.isin([inf]), "inf")
            .mask(piece.isin([-inf]), "-inf")
        )
        for row, values in enumerate(cells.to_numpy().tolist(), start + 1):
            sheet.write_row(row, 0, values)
    book.close()
