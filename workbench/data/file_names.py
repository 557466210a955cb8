"""What the files of a table are called."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from unicodedata import normalize

from workbench.core.messages import Message, msg
from workbench.data.column import MEDIA, PATH_ROWS, Column, Kind
from workbench.data.table import Table


def file_names(files: Column, listed: Column | None) -> dict[str, str]:
    """By path, the name within the folder, as names repeat from class to class. `listed` is the column `file`."""
    paths, root = files.series.dropna().tolist(), ""
    with suppress(ValueError):  # they are on several drives
        root = os.path.commonpath({path.rpartition(os.sep)[0] for path in paths}) + os.sep
    names = {path: path.removeprefix(root).replace(os.sep, "/") for path in paths}
    if listed and not listed.is_media:  # a project's files are unpacked under other folders than they came from
        pairs = zip(files.series.tolist(), listed.texts.fillna("").tolist(), strict=True)
        names |= {path: name for path, name in pairs if path in names and _gist(name) == _gist(path)}
    return names


def notes_on_listed_files(table: Table) -> list[Message]:
    """How to learn from the pictures or sounds that a column of plain text names. No file is looked for."""
    if any(column.is_media for column in table):
        return []
    return [
        msg(
            "“{name}” seems to name {files}, which are not opened unless you say so. To learn from them, give it the "
            "kind {kind}: in the import preview, with --kind {name}={kind}, or in Python with kinds={kinds}.",
            name=name,
            files=msg("pictures") if kind is Kind.IMAGE else msg("sounds"),
            kind=kind.value,
            kinds=repr({name: kind.value}),
        )
        for name, kind in _listing(table)
    ]


def _listing(table: Table) -> Iterator[tuple[str, Kind]]:
    given = table.reading.given.get("kinds") or {} if table.reading else {}
    for column in table:
        if not column.has_numbers and column.name not in given:
            cells = [cell for cell in column.series.array[:PATH_ROWS].to_numpy() if isinstance(cell, str)]
            for kind, endings in MEDIA.items():
                if cells and all(cell.lower().endswith(endings) for cell in cells):
                    yield column.name, kind


def _gist(path: str) -> str:
    """What is left of a file's own name once a project has made it short and safe."""
    return re.sub(r"[\W_]", "", normalize("NFC", path.replace(os.sep, "/").rpartition("/")[2]))[-20:]
