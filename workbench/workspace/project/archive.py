"""Values as JSON, with their arrays and data frames beside it in a zip. Only the listed types are ever built."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.core.cancel import checkpoint
from workbench.core.messages import Message
from workbench.core.request import Offer
from workbench.core.result import Additions
from workbench.data.source import Reading
from workbench.engine.stills import Drawn, Listed
from workbench.figures import diagram, figure, marks, view

TYPES: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        *(Message, Offer, Additions, Reading, Drawn, Listed),
        *(view.View, view.Headline, view.Tab, view.Panel, view.Sheet, view.Notice, view.Guide),
        *(figure.Figure, figure.Axis, figure.Key, diagram.Diagram, diagram.Layout, diagram.Card),
        *(marks.Points, marks.Line, marks.Band, marks.Boxes, marks.Rule, marks.Image, marks.Arrows, marks.Labels),
    )
}
"""Their names, and those of their fields, are part of the format."""
CELLS_PER_BATCH = 500_000


class Packer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | int | str) or (isinstance(value, float) and isfinite(value)):
            return value
        checkpoint()
        if TYPES.get(name := type(value).__name__) is type(value):
            return {"$": name} | {one: self.pack(getattr(value, one)) for one in _field_names(value)}
        match value:
            case float():
                return {"$": "float", "text": str(value)}
            case Mapping() if all(isinstance(key, str) and key != "$" for key in value):
                return {key: self.pack(item) for key, item in value.items()}
            case Mapping():
                return {"$": "map", "keys": self.pack(list(value)), "values": self.pack(list(value.values()))}
            case tuple() | frozenset() | set():
                return {"$": "tuple" if isinstance(value, tuple) else "set", "items": self.pack(list(value))}
            case np.ndarray() if value.dtype.kind in "biuf":
                with self._archive.open(file := self._next("npy"), "w", force_zip64=True) as entry:
                    np.save(entry, value, allow_pickle=False)
                return {"$": "array", "file": file}
            case pd.DataFrame():
                return self._frame(value)
            case Iterable():
                return list(map(self.pack, value))
        if callable(value) or is_dataclass(value):
            raise TypeError(f"A {name} cannot be saved")
        return None if pd.isna(value) else str(value)  # such as a date in a message, which is only ever shown

    def _frame(self, frame: pd.DataFrame) -> dict[str, Any]:
        """Arrow holds the index and the typed columns, named by their places. Columns of any objects stay in JSON."""
        by_place = frame.set_axis(map(str, range(frame.shape[1])), axis=1)
        by_place.attrs = {}
        mixed = [place for place, dtype in by_place.dtypes.items() if dtype == np.dtype(object)]
        table = pa.Table.from_pandas(by_place.drop(columns=mixed), preserve_index=True, nthreads=1)
        place = ZipInfo(file := self._next("arrows"))
        place.compress_type, options = ZIP_STORED, pa.ipc.IpcWriteOptions(compression="zstd")
        with (
            self._archive.open(place, "w", force_zip64=True) as entry,
            pa.ipc.new_stream(entry, table.schema, options=options) as stream,
        ):
            rows = max(CELLS_PER_BATCH // table.num_columns, 1000)
            for batch in table.to_batches(rows):
                checkpoint()
                stream.write_batch(batch)
        objects = {place: self.pack(by_place[place].tolist()) for place in mixed}
        return {"$": "frame", "file": file, "names": self.pack(list(frame.columns)), "objects": objects}

    def _next(self, suffix: str) -> str:
        return f"parts/{len(self._archive.filelist)}.{suffix}"


class Unpacker:
    """A hook for `json.loads`, which calls it on every object, the inner ones first."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def __call__(self, parts: dict[str, Any]) -> Any:
        checkpoint()
        match kind := parts.pop("$", None):
            case None:
                return parts
            case "float":
                return float(parts["text"])
            case "map":
                return dict(zip(parts["keys"], parts["values"], strict=True))
            case "tuple" | "set":
                return (tuple if kind == "tuple" else frozenset)(parts["items"])
            case "array" | "frame":
                with self._archive.open(parts.pop("file")) as entry:
                    found = np.lib.format.read_array(entry) if kind == "array" else _frame(entry, **parts)
                    entry.read()  # the checksum is compared at the end
                return found
        return TYPES[kind](**parts)


def _frame(entry: IO[bytes], names: list[Any], objects: dict[str, list[Any]]) -> pd.DataFrame:
    stream, pieces = pa.ipc.open_stream(entry), []
    for batch in stream:  # converting them all at once would hold the interpreter lock
        checkpoint()
        batch.validate(full=True)
        pieces.append(batch.to_pandas(split_blocks=True))
    typed = pd.concat(pieces) if pieces else stream.schema.empty_table().to_pandas()
    mixed = {place: pd.Series(values, typed.index, object) for place, values in objects.items()}
    frame = typed.assign(**mixed)[list(map(str, range(len(names))))] if mixed else typed
    return frame.set_axis(names, axis=1)


def _field_names(value: Any) -> Iterable[str]:
    return getattr(value, "_fields", None) or [field.name for field in fields(value)]
