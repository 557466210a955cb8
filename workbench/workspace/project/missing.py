"""Pictures and sounds that a project is about to be saved without, and finding them in their folder's new place."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from workbench.core.cancel import checkpoint
from workbench.core.controls import Role
from workbench.core.errors import InputError
from workbench.core.messages import counted
from workbench.data.file_names import file_names
from workbench.data.table import Table
from workbench.data.whereabouts import located, moved

Excused = Callable[[str], bool]
"""Whether the user knows that the file at a path will be left out."""


class MissingFiles(InputError):
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` are by path."""
        super().__init__(
            counted(
                "Nothing was saved, as {n} file is missing or cannot be read: {names}.",
                "Nothing was saved, as {n} files are missing or cannot be read: {names}.",
                len(names),
                names=list(names.values()),
            )
        )
        self.names = names

    def find_in(self, folder: Path) -> None:
        """Every table and run then reads from there those that it has."""
        from workbench.evaluation.media import forget_features

        for path, name in self.names.items():
            checkpoint()
            for parts in _routes(path, name):
                if moved(path, str(folder.absolute().joinpath(*parts))):
                    break
        forget_features()


def require_files(tables: Collection[Table], excused: Excused, suspects: Iterable[str] | None = None) -> None:
    """The `suspects` are known to be missing; by default every file is looked for."""
    if lacking := [path for path in (_absent(tables) if suspects is None else suspects) if not excused(path)]:
        raise MissingFiles(named(tables, lacking))


def named(tables: Iterable[Table], paths: Iterable[str]) -> dict[str, str]:
    """By path. The earliest table names a file, as it has had the fewest edits."""
    names: dict[str, str] = {}
    for table in tables:
        for column in table.suiting(Role.MEDIA):
            checkpoint()
            names = file_names(column, table.columns.get("file")) | names
    return {path: names[path] for path in paths}


def _absent(tables: Iterable[Table]) -> Iterator[str]:
    columns = dict.fromkeys(column for table in tables for column in table.suiting(Role.MEDIA))
    for path in dict.fromkeys(path for column in columns for path in column.series.dropna().tolist()):
        checkpoint()
        if not os.path.isfile(located(path)):  # noqa: PTH113 - several times as fast as a Path
            yield path


def _routes(path: str, name: str) -> Iterator[tuple[str, ...]]:
    """From the folder itself, or from one above it. Less than the name could lead to another class's file."""
    parts, own = Path(path).parts[1:], PurePosixPath(name).parts
    if own and all(part != ".." and Path(part).name == part for part in own):  # it cannot lead out of the folder
        yield own
    yield from (parts[-depth:] for depth in range(len(own) + 1, len(parts) + 1))
