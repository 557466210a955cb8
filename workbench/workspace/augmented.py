"""Writing the originals and their variants to a new folder."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.parallel import each, serial_blas
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.data.media import open_picture, open_sound
from workbench.data.source import AUGMENTED
from workbench.data.table import Table
from workbench.data.whereabouts import located
from workbench.evaluation.augmentation import marking
from workbench.evaluation.augmentation.variants import MediaVariants, NumberVariants, TextVariants
from workbench.methods.analysis import start
from workbench.methods.augmentation.augment import Augment
from workbench.workspace.export import Report, export_table
from workbench.workspace.saving import drafting, require_parent, safe_name

FULL_SIZE = 10**6

Writer = Callable[[int, Path], Iterator[Path]]
"""Writes a row's original to a path, and its variants beside it, and yields each one's path."""


def export_augmented(table: Table, settings: Mapping[str, Any], folder: Path, report: Report = lambda _: None) -> None:
    """Every row that `augment` can use. The folder appears only once it is whole."""
    analysis = start(Request("augment", {**settings, "model": None, "validation": "k-fold"}), table)
    assert isinstance(analysis, Augment)
    require_new(table, folder)
    with drafting(folder) as (draft, real), serial_blas():
        _write(analysis, draft, report)
        if real.exists():
            real.rmdir()  # which fails unless it is still empty
        draft.rename(real)


def require_new(table: Table, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            msg("“{name}” already exists. Name a new folder: nothing is ever written over.", name=folder.name)
        )
    require_parent(folder)
    if any(folder.resolve().is_relative_to(source.resolve()) for source in _source_folders(table)):
        raise InputError(
            msg("That is inside the folder of the originals, and would change their set. Choose a place outside it.")
        )


def _source_folders(table: Table) -> Iterator[Path]:
    if table.reading and isinstance(source := table.reading.source, Path) and source.is_dir():
        yield source
    for column in (column for column in table if column.is_media and "file" in table.columns):
        for path, name in zip(column.series[:1], table.columns["file"].texts, strict=False):
            if isinstance(path, str) and (place := Path(located(path))).as_posix().endswith(f"/{name}"):
                yield place.parents[name.count("/")]


def _write(analysis: Augment, folder: Path, report: Report) -> None:
    table, problem = analysis.table, analysis.problem
    variants = analysis.variants_of(np.arange(len(problem.y)))
    folder.mkdir()
    write: Writer
    if isinstance(variants, MediaVariants):
        names, write = (
            variants.media.column.series,
            partial(_picture_writer if variants.settings.kind == "image" else _sound_writer, variants),
        )
    elif (
        isinstance(variants, TextVariants)
        and set(table.columns) <= {"file", "text", "class"}
        and "file" in table.columns
    ):
        names, write = table.columns["file"].texts, partial(_text_writer, variants)
    else:
        export_table(Table(_frame(analysis, variants)), folder / AUGMENTED, report)
        return
    paths = _paths(analysis, [Path(str(name)).name for name in names.iloc[problem.positions]])

    def write_row(row: int) -> list[str]:
        (folder / paths[row]).parent.mkdir(parents=True, exist_ok=True)
        report(row / len(paths))
        return [path.name for path in write(row, folder / paths[row])]

    written = each(write_row, range(len(paths)))
    if analysis.has_target and not problem.n_classes:
        labels = pd.DataFrame({"file": written, problem.target: problem.y}).explode("file")
        export_table(Table(labels), folder / AUGMENTED)


def _paths(analysis: Augment, names: list[str]) -> list[Path]:
    """In a subfolder for each class. No two differ only in case or ending, and none leaves the folder."""
    problem, paths, taken = analysis.problem, list[Path](), set()
    for name, y in zip(names, problem.y, strict=True):
        parts = [*problem.labels[y].split("/"), name] if problem.n_classes else [name]
        path = usual = Path(*map(safe_name, parts))
        while (key := str(path.with_suffix("")).casefold()) in taken:
            path = usual.with_stem(f"{path.stem}-{len(paths) + 1}")
        taken.add(key)
        paths.append(path)
    return paths


def _variant_path(original: Path, copy: int, suffix: str) -> Path:
    return original.with_name(f"{original.stem}{marking.ENDING}{copy + 1}{suffix}")


def _picture_writer(variants: MediaVariants, row: int, path: Path) -> Iterator[Path]:
    yield shutil.copyfile(located(variants.path(row)), path)
    picture, suffix = open_picture(str(path), FULL_SIZE), ".jpg" if path.suffix.lower() in (".jpg", ".jpeg") else ".png"
    for copy in range(variants.settings.copies):
        variants.variant(picture, row, copy).save(beside := _variant_path(path, copy, suffix), quality=95)
        yield beside


def _sound_writer(variants: MediaVariants, row: int, path: Path) -> Iterator[Path]:
    import soundfile

    yield shutil.copyfile(located(variants.path(row)), path)
    sound = open_sound(str(path))
    for copy in range(variants.settings.copies):
        samples, rate = variants.variant(sound, row, copy)
        unclipped = samples / max(np.abs(samples).max(), 1)
        soundfile.write(beside := _variant_path(path, copy, ".wav"), unclipped, rate)
        yield beside


def _text_writer(variants: TextVariants, row: int, path: Path) -> Iterator[Path]:
    texts = variants.texts["text"][row], *variants.variants("text", row)
    for number, text in enumerate(texts):
        (beside := _variant_path(path, number - 1, ".txt") if number else path).write_bytes(text.encode())
        yield beside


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
