"""The Python interface. Imports wait until a call needs them, so that the window opens quickly."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core import language
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.core.result import Result
from workbench.workspace.project.about import is_project

if TYPE_CHECKING:
    import pandas as pd


def load(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a data file, a folder of files, or a project's table. What had to be assumed is in `attrs["notes"]`.

    Each option replaces a guess: `sheet`, `encoding`, `delimiter`, `quote`, `header_row`, `decimal`, `date_order`,
    `missing`, `uneven_rows`, and by column name `kinds` and `column_missing`.
    """
    from workbench.data.files import open_table

    if is_project(Path(path)):
        from workbench.workspace.project.outside import state_in

        table = state_in(Path(path), options).table
        assert table is not None
    else:
        table = open_table(path, options)
    table.frame.attrs["notes"] = [str(note) for note in table.notes]
    return table.frame


def sample(name: str) -> pd.DataFrame:
    """One of the tables on the start page.

    >>> sample("iris").shape
    (150, 5)
    """
    from workbench.data.samples import SAMPLES

    if name not in SAMPLES:
        raise InputError(msg("There is no sample “{name}”. {remedy}", name=name, remedy=suggestion(name, SAMPLES)))
    return SAMPLES[name].make()


def run(method: str, data: pd.DataFrame | None = None, /, **settings: Any) -> Result:
    """Run a method to its end.

    >>> import pandas as pd
    >>> data = pd.DataFrame({"hours": [1, 2, 3, 4, 5, 3.2, 4.2, 5.2, 6.2, 7.2], "drug": list("aaaaabbbbb")})
    >>> round(run("t-test-independent", data, value="hours", group="drug").values["p"], 3)
    0.059
    """
    from workbench.data.table import Table
    from workbench.methods.analysis import start

    return start(Request(method, settings), Table.of(data)).drain()


def open_project(path: str | PathLike[str]) -> dict[str, Result]:
    """The results in a project, by the names of their runs. A model is refitted when first asked to predict."""
    from workbench.workspace.project.outside import runs_in

    return {name: run.result for name, run in runs_in(Path(path)).items()}


def use_language(code: str) -> None:
    """For sentences, notes and errors: "en", which it starts as, "zh_CN" or "system"."""
    if code not in (known := [*language.LANGUAGES, language.SYSTEM]):
        raise InputError(msg("There is no language “{name}”. {remedy}", name=code, remedy=suggestion(str(code), known)))
    language.use(code)


def export_augmented(data: pd.DataFrame, folder: str | PathLike[str], /, **settings: Any) -> None:
    """Write every row and its variants to a new folder. The settings are those of the method `augment`."""
    from workbench.data.table import Table
    from workbench.workspace import augmented

    augmented.export_augmented(Table.of(data), settings, Path(folder).expanduser())
