"""Writing the originals and their variants to a new folder."""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.parallel import each, serial_blas
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.data.media import open_picture, open_sound
from workbench.data.table import Table
from workbench.evaluation.augmentation import marking
from workbench.evaluation.augmentation.variants import MediaVariants, NumberVariants, TextVariants
from workbench.methods.analysis import start
from workbench.methods.augmentation.augment import Augment
from workbench.workspace.export import Report, export_table

TABLE = "augmented.csv"
FULL_SIZE = 10**6
_UNFIT_FOR_A_NAME = re.compile(r'[<>:"\\|?*\x00-\x1f]|^[. ]|[. ]$')

Writer = Callable[[int, Path], None]
"""Writes a row's original to a path, and its variants beside it."""


def export_augmented(table: Table, settings: Mapping[str, Any], folder: Path, report: Report = lambda _: None) -> None:
    """Every row that `augment` can use. The folder appears only once it is whole."""
    analysis = start(Request("augment", {**settings, "model": None}), table)
    assert isinstance(analysis, Augment)
    require_new(table, folder)
    try:
        with TemporaryDirectory(prefix=".saving-", dir=folder.parent) as draft, serial_blas():
            _write(analysis, made := Path(draft, "made"), report)
            if folder.exists():
                folder.rmdir()  # which fails unless it is still empty
            made.rename(folder)
    except OSError as error:
        raise InputError(
            msg("“{name}” could not be saved: {reason}.", name=folder.name, reason=error.strerror or error)
        ) from None


def require_new(table: Table, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            msg("“{name}” already exists. Name a new folder: nothing is ever written over.", name=folder.name)
        )
    if not folder.parent.is_dir():
        raise InputError(msg("There is no folder “{path}”. Make it first.", path=folder.parent))
    if any(folder.resolve().is_relative_to(source.resolve()) for source in _source_folders(table)):
        raise InputError(
            msg("That is inside the folder of the originals, and would change their set. Choose a place outside it.")
        )


def _source_folders(table: Table) -> Iterator[Path]:
    if table.reading and isinstance(source := table.reading.source, Path) and source.is_dir():
        yield source
    for column in (column for column in table if column.is_media and "file" in table.columns):
        for path, name in zip(column.series[:1], table.columns["file"].texts, strict=False):
            if isinstance(path, str) and Path(path).as_posix().endswith(f"/{name}"):
                yield Path(path).parents[name.count("/")]


def _write(analysis: Augment, folder: Path, report: Report) -> None:
    table, problem = analysis.table, analysis.problem
    variants = analysis.variants_of(np.arange(len(problem.y)))
    folder.mkdir()
    if isinstance(variants, MediaVariants):
        names, write = variants.media.column.series, _media_writer(variants)
    elif (
        isinstance(variants, TextVariants)
        and set(table.columns) <= {"file", "text", "class"}
        and "file" in table.columns
    ):
        names, write = table.columns["file"].texts, _text_writer(variants)
    else:
        export_table(Table(_frame(analysis, variants)), folder / TABLE, report)
        return
    paths = _paths(analysis, [Path(str(name)).name for name in names.iloc[problem.positions]])

    def write_row(row: int) -> None:
        (folder / paths[row]).parent.mkdir(parents=True, exist_ok=True)
        write(row, folder / paths[row])
        report(row / len(paths))

    each(write_row, range(len(paths)))
    if analysis.has_target and not problem.n_classes:
        export_table(Table(pd.DataFrame({"file": list(map(str, paths)), problem.target: problem.y})), folder / TABLE)


def _paths(analysis: Augment, names: list[str]) -> list[Path]:
    """In a subfolder for each class. No two differ only in case or ending, and none leaves the folder."""
    problem, paths, taken = analysis.problem, list[Path](), set()
    for name, y in zip(names, problem.y, strict=True):
        parts = [*problem.labels[y].split("/"), name] if problem.n_classes else [name]
        path = usual = Path(*(_UNFIT_FOR_A_NAME.sub("_", part) or "_" for part in parts))
        while (key := str(path.with_suffix("")).casefold()) in taken:
            path = usual.with_stem(f"{path.stem}-{len(paths) + 1}")
        taken.add(key)
        paths.append(path)
    return paths


def _variant_path(original: Path, copy: int, suffix: str) -> Path:
    return original.with_name(f"{original.stem}{marking.ENDING}{copy + 1}{suffix}")


def _media_writer(variants: MediaVariants) -> Writer:
    is_picture = variants.settings.kind == "image"

    def write(row: int, path: Path) -> None:
        shutil.copyfile(source := variants.path(row), path)
        item = open_picture(source, FULL_SIZE) if is_picture else open_sound(source)
        for copy in range(variants.settings.copies):
            variant = variants.variant(item, row, copy)
            if is_picture:
                is_photograph = path.suffix.lower() in (".jpg", ".jpeg")
                variant.save(_variant_path(path, copy, ".jpg" if is_photograph else ".png"), quality=95)
            else:
                import soundfile

                level = max(np.abs(variant.samples).max(), 1)  # or it would be clipped
                soundfile.write(_variant_path(path, copy, ".wav"), variant.samples / level, variant.rate)

    return write


def _text_writer(variants: TextVariants) -> Writer:
    def write(row: int, path: Path) -> None:
        path.write_bytes(variants.texts["text"][row].encode())
        for copy, text in enumerate(variants.variants("text", row)):
            _variant_path(path, copy, ".txt").write_bytes(text.encode())

    return write


def _frame(analysis: Augment, variants: object) -> pd.DataFrame:
    """The originals, then a first variant of each, and so on. Columns that are not varied are copied."""
    table, problem, n = analysis.table, analysis.problem, 1 + analysis.settings.copies
    frame = table.frame.set_axis(list(table.columns), axis=1).iloc[np.tile(problem.positions, n)].reset_index(drop=True)
    if isinstance(variants, TextVariants):
        frame[list(variants.table.columns)] = variants.table.frame
    else:
        assert isinstance(variants, NumberVariants)
        X, y = variants.examples()
        varied = {problem.features[place].name: X[:, place] for place in variants.numbers.columns}
        for name, values in (varied | ({} if problem.n_classes else {problem.target: y})).items():
            if name in frame and table.columns[name].is_numeric:
                is_whole = frame[name].dtype.kind in "iu" and name != problem.target
                frame[name] = pd.Series(values).astype(frame[name].dtype if is_whole else float)
    numbers = [table.row_number(position) for position in problem.positions]
    return frame.assign(**{marking.NUMBER: np.arange(n).repeat(len(numbers)), marking.ORIGINAL: np.tile(numbers, n)})
